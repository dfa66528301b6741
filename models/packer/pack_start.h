// The way of most PACRs through the first stage. It is here so that the packer can inline it.
#pragma once

#include "models/packer/pack_flow.h"
#include "models/packer/pack_pipeline.h"
#include "models/state/pinned.h"

namespace tilesim {

constexpr uint32_t kAllInterfaces = 0b1111;
constexpr uint32_t kAllColumns = 0xffff;

// The baseline instruction set counts bits only through a library call.
constexpr std::array<uint8_t, kAllInterfaces + 1> kRowsOf = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

[[gnu::always_inline]] inline void finish_start(const op::Pacr& op, const PackSettings& settings,
                                                AddressCounters& counters, PackJob& job) {
    job.holds_output = settings.holds_wide_output && job.rows >= 3 && !job.ends_tile;
    settings.steps[op.addr_mod][0].apply(counters[0]);
    settings.steps[op.addr_mod][1].apply(counters[1]);
}

[[gnu::always_inline]] inline void PackPipeline::choose_rows(const op::Pacr& op, const PackSettings& settings,
                                                             const AddressChannel& in, PackJob& job) const {
    const Issue& issue = job.issue;
    const DstTarget target(settings.dst_target.in(state_.config));
    job.interfaces = op.interfaces == 0 ? kAllInterfaces : op.interfaces;
    job.rows = kRowsOf[job.interfaces];
    job.first_row = (settings.in_strides.address_of(in) >> settings.in_datum_shift) / kColumns + target.row;
    job.dst_half = DstHalves::half_of(job.first_row % Dst::kRows, settings.formats.reads_wide_rows);
    job.first_mask_row = (target.row >> settings.dst_offset_shift) << 2 | settings.first_mask_row;
    job.first_mask_face = target.face;

    const unsigned step_shift = op.strided == 0 ? 0 : settings.dst_layout.remap ? 4 : 3;
    job.row_step = 1U << step_shift;
    if (job.interfaces << (job.first_row >> step_shift) % kReadInterfaces > kAllInterfaces &&
        !settings.formats.reads_l1) {
        state_.events.report(issue.cycle, issue, Rule::PackInterfaces);
    }
    if (op.strided != 0 && settings.formats.reads_wide_rows && !settings.dst_layout.swizzle) {
        state_.events.report(issue.cycle, issue, Rule::PackStridedLayout);
    }
}

// A short way for most PACRs, which only add whole rows to a tile that is under way.
[[gnu::always_inline]] inline bool PackPipeline::continue_tile(const Issue& issue, PackJob& job) {
    constexpr uint32_t kFreeBits = op::Pacr{.strided = 1, .addr_mod = 3, .interfaces = kAllInterfaces}.encode();
    if ((issue.word | (kFreeBits ^ op::Pacr{}.encode())) != kFreeBits || !started_.is_open) {
        return false;
    }
    const PackSettings& settings = pinned(settings_[0].of(issue.thread, state_.timing, 0U));
    AddressCounters& counters = pinned(state_.adc[issue.thread][kPackerCounters]);
    if (settings.is_unusual || started_.datums < settings.settling_datums || counters[0].x.value != 0 ||
        counters[1].x.value != kColumns - 1 || (context_counters_[0] | context_counters_[1]) != 0) {
        return false;
    }
    const auto op = op::Pacr::decode(issue.word, issue.arch);
    choose_rows(op, settings, counters[0], job);
    job.is_plain = true;
    job.columns = kAllColumns;
    job.row_datums = kColumns;
    job.cycles = settings.row_rate.cycles_for(job.rows);
    started_.datums += job.rows * kColumns;
    started_.rows += job.rows;
    finish_start(op, settings, counters, job);
    return true;
}

inline void PackPipeline::start(const Issue& issue, PackJob& job) {
    copy_issue(issue, job.issue);
    job.context = job.zero_datums = job.zero_blocks = 0;
    job.opens_tile = job.ends_tile = job.holds_output = job.hangs = false;
    job.unusual = {};
    if (!continue_tile(issue, job)) [[unlikely]] {
        start_unusual(issue, job);
    }
    if (pack_flow::wanted(state_)) {
        pack_flow::started(state_, job, state_.adc[issue.thread][kPackerCounters][0]);
    }
}

}  // namespace tilesim

#include "models/events/unmodelled.h"
#include "models/formats/layout.h"
#include "models/isa/tensix.h"
#include "models/packer/pack_pipeline.h"

namespace tilesim {
namespace {

constexpr uint32_t kAllInterfaces = 0b1111;
constexpr uint32_t kOnlyResetContextCounter = 0b10;
constexpr uint32_t kPadRunningCount = 0b100;  // the other kind of padding adds nothing to whole rows

// The baseline instruction set counts bits only through a library call.
constexpr std::array<uint8_t, kAllInterfaces + 1> kRowsOf = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

void check_modelled(const Issue& issue, const op::Pacr& op) {
    if (opcode_of(issue.word) != Opcode::Pacr) {
        unmodelled(issue);
    }
    if (op.config_context != 0 || (op.context_control & 1) != 0) {
        unmodelled(issue, "a configuration context other than 0");
    }
    if (op.row_pad > kPadRunningCount) {
        unmodelled(issue, "padding to a running count");
    }
    if (op.override_thread != 0 && op.counter_context >= kThreadCount) {
        unmodelled(issue, "the counters of a fourth thread");
    }
}

uint32_t tile_word(const Config& config, unsigned thread, const PackSettings& settings, const AddressChannel& out) {
    const uint32_t word = config.get(thread, cfg::THCON_SEC_REG1_L1_Dest_addr[0]) + settings.header_words +
                          settings.out_strides.address_of(out) / kL1WordBytes;
    return word > settings.last_word ? word - settings.wrap_words : word;
}

}  // namespace

void PackPipeline::start(const Issue& issue, PackJob& job) {
    const auto op = op::Pacr::decode(issue.word);
    check_modelled(issue, op);
    const PackSettings& settings = settings_for(issue);
    AddressCounters& counters =
        state_.adc[op.override_thread != 0 ? op.counter_context : issue.thread][kPackerCounters];

    copy_issue(issue, job.issue);
    job.rows = job.zero_rows = 0;
    job.ends_tile = (op.last | op.flush) != 0 && op.context_control != kOnlyResetContextCounter;
    if (op.flush != 0 && has_run_) {
        state_.events.report(issue.cycle, issue, Rule::PackFlush);
    }
    if (op.flush == 0 && op.context_control != kOnlyResetContextCounter) {
        choose_rows(op, settings, counters, job);
    }
    has_run_ = true;
    job.opens_tile = !tile_started_;
    if (job.opens_tile) {
        job.tile_word = tile_word(state_.config, issue.thread, settings, counters[1]);
    }
    tile_started_ = !job.ends_tile && (tile_started_ || job.rows + job.zero_rows != 0);

    job.cycles = settings.row_rate.cycles_for(job.rows + job.zero_rows);
    job.holds_output = settings.holds_wide_output && job.rows >= 3 && !job.ends_tile;
    settings.steps[op.addr_mod][0].apply(counters[0]);
    settings.steps[op.addr_mod][1].apply(counters[1]);
}

inline void PackPipeline::choose_rows(const op::Pacr& op, const PackSettings& settings, const AddressCounters& counters,
                                      PackJob& job) const {
    const Issue& issue = job.issue;
    const uint32_t x_end = counters[1].x.value + 1;
    const uint32_t datum = settings.in_strides.address_of(counters[0]) >> settings.in_datum_shift;
    if (counters[0].x.value != 0 || x_end % kColumns != 0 ||
        datum % kColumns >= (kL1WordBytes >> settings.in_datum_shift)) {
        unmodelled(issue, "packing part of a row");
    }
    if (op.zero_write != 0) {
        job.zero_rows = op.interfaces == 0 ? x_end / kColumns : kRowsOf[op.interfaces];
        return;
    }

    const uint32_t dst_offset = state_.config.get(issue.thread, cfg::DEST_TARGET_REG_CFG_PACK_SEC_Offset[0]);
    job.interfaces = op.interfaces == 0 ? kAllInterfaces : op.interfaces;
    job.rows = kRowsOf[job.interfaces];
    job.first_row = datum / kColumns + dst_offset;
    job.first_mask_row = (dst_offset >> settings.dst_offset_shift) << 2 | settings.first_mask_row;
    job.first_mask_face = state_.config.get(issue.thread, cfg::DEST_TARGET_REG_CFG_PACK_SEC_ZOffset[0]);

    const unsigned step_shift = op.strided == 0 ? 0 : settings.dst_layout.remap ? 4 : 3;
    job.row_step = 1U << step_shift;
    if (job.interfaces << (job.first_row >> step_shift) % kReadInterfaces > kAllInterfaces) {
        state_.events.report(issue.cycle, issue, Rule::PackInterfaces);
    }
    if (op.strided != 0 && settings.reads_wide_rows && !settings.dst_layout.swizzle) {
        state_.events.report(issue.cycle, issue, Rule::PackStridedLayout);
    }
}

}  // namespace tilesim

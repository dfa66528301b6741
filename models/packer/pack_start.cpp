#include "models/packer/pack_start.h"

#include <bit>

#include "models/events/unmodelled.h"
#include "models/formats/layout.h"
#include "models/isa/tensix.h"
#include "models/state/pinned.h"

namespace tilesim {
namespace {

constexpr uint32_t kUseContextCounter = 0b01;
constexpr uint32_t kOnlyResetContextCounter = 0b10;
constexpr uint32_t kPadRunningCount = 0b100;

bool pads(const op::Pacr& op) {
    enum When : uint8_t { kNot, kAlways, kAtRowEnd, kAtTileEnd };
    const uint32_t when = op.row_pad % 4;
    return when != kNot && (when == kAlways || op.last != 0 || (when == kAtRowEnd && op.concat % 2 == 0));
}

void add_zeros(uint32_t datums, PackJob& job) {
    job.zero_datums += datums;
    job.zero_blocks += rows_holding(datums);
}

}  // namespace

[[gnu::flatten]] void PackPipeline::start_unusual(const Issue& issue, PackJob& job) {
    job.rows = 0;
    opcode_of(issue.word) == Opcode::Pacr ? start_pacr(issue, job) : start_register_write(job);
    job.is_plain = job.rows != 0 && job.columns == kAllColumns && !job.unusual.any() && job.zero_blocks == 0;
}

inline void PackPipeline::start_pacr(const Issue& issue, PackJob& job) {
    const auto op = op::Pacr::decode(issue.word, issue.arch);
    if (op.override_thread != 0 && op.counter_context >= kThreadCount) {
        unmodelled(issue, "the counters of a fourth thread");
    }
    uint8_t& context_counter = context_counters_[state_.config.state_of(issue.thread)];
    const bool counts = (op.context_control & kUseContextCounter) != 0;
    job.context = counts ? context_counter : op.config_context;
    const PackSettings& settings = pinned(settings_for(job));
    context_counter = counts ? (context_counter + (settings.counts_contexts ? op.last : 0)) % kPackContexts : 0;
    AddressCounters& counters =
        state_.adc[op.override_thread != 0 ? op.counter_context : issue.thread][kPackerCounters];

    const bool packs = op.context_control != kOnlyResetContextCounter;
    job.opens_tile = !started_.is_open;
    job.ends_tile = (op.last | op.flush) != 0 && packs && !settings.formats.hangs;
    if (settings.is_unusual && packs) [[unlikely]] {
        settings.formats.check(state_.events, issue, job.opens_tile);
        job.unusual.datums = settings.needs_steps();
        job.hangs = settings.formats.hangs;
    }
    if (op.flush != 0 && has_run_) {
        state_.events.report(issue.cycle, issue, Rule::PackFlush);
    }
    has_run_ = true;
    if (op.flush == 0 && packs && !job.hangs) {
        choose_datums(op, settings, counters, job);
    }
    job.cycles = settings.row_rate.cycles_for(job.rows + job.zero_blocks);
    follow_tile(settings, counters[1], job);
    finish_start(op, settings, counters, job);
}

inline void PackPipeline::choose_datums(const op::Pacr& op, const PackSettings& settings,
                                        const AddressCounters& counters, PackJob& job) {
    const uint32_t x_start = counters[0].x.value % kColumns;
    const uint32_t x_end = counters[1].x.value % kColumns;
    job.columns = (settings.downsampling << x_start) & ((2U << x_end) - 1);
    job.row_datums = kColumns;
    if (job.columns != kAllColumns) {
        if (x_start > x_end) {
            unmodelled(job.issue, "an X range that ends before it starts");
        }
        job.row_datums = pads(op) && op.row_pad < kPadRunningCount ? kColumns : std::popcount(job.columns);
        job.unusual.datums = true;
        if (job.row_datums != kColumns && settings.formats.encoding.shares_exponents()) {
            if (job.row_datums * settings.formats.encoding.datum_bits % 8 != 0) {
                unmodelled(job.issue, "rows that end within a byte");
            }
            state_.events.report(job.issue.cycle, job.issue, Rule::PackUndescribed, "the exponent of part of a row");
        }
    }
    if (op.zero_write == 0) {
        op::Pacr limited = op;
        if (settings.rows_per_plane != 0) {
            const uint32_t left = settings.rows_per_plane - started_.rows % settings.rows_per_plane;
            limited.interfaces = left < kReadInterfaces ? (1U << left) - 1 : op.interfaces;
        }
        choose_rows(limited, settings, counters[0], job);
        job.source_address = settings.source_address(settings.in_strides.address_of(counters[0]) & ~(kL1WordBytes - 1));
    } else if (op.interfaces != 0) {
        job.zero_blocks = kRowsOf[op.interfaces];
        job.zero_datums = job.zero_blocks * job.row_datums;
    } else if (job.columns == kAllColumns) {
        add_zeros(counters[1].x.value + 1, job);
    } else {
        unmodelled(job.issue, "ZeroWrite of part of a row without read interfaces");
    }
    running_count_ += job.rows * job.row_datums + job.zero_datums;
    if (op.row_pad > kPadRunningCount || job.row_datums == 0) {
        pad(op, settings, job);
    }
}

// Pads to the running count. A Last that finds nothing to add after a full group adds another group.
void PackPipeline::pad(const op::Pacr& op, const PackSettings& settings, PackJob& job) {
    const bool pads_count = op.row_pad > kPadRunningCount && pads(op);
    const uint32_t zeros = pads_count ? -running_count_ % kColumns : 0;
    const uint32_t group = datums_per_group(settings.formats.in);
    const bool is_full = (started_.datums + job.rows * job.row_datums + job.zero_datums) % group == 0;
    add_zeros(zeros == 0 && op.last != 0 && is_full ? group : zeros, job);
    running_count_ += zeros;
}

inline void PackPipeline::follow_tile(const PackSettings& settings, const AddressChannel& out, PackJob& job) {
    const Issue& issue = job.issue;
    const bool is_unsettled = started_.datums < settings.settling_datums;
    if (job.opens_tile || is_unsettled) {
        const uint32_t offset = settings.out_strides.address_of(out) / kL1WordBytes;
        const uint32_t word = settings.address.in(state_.config) + settings.header_words + offset;
        job.tile_word = settings.wrapped(word);
        if (!job.opens_tile && offset != started_.offset) {
            job.unusual.moves_tile = true;
            state_.events.report(issue.cycle, issue, Rule::PackMovedTile);
        }
        started_.offset = offset;
    }
    started_.datums += job.rows * job.row_datums + job.zero_datums;
    started_.rows += job.rows;
    if (job.ends_tile || (settings.rows_per_tile != 0 && started_.rows >= settings.rows_per_tile)) {
        job.ends_tile = true;
        job.end = settings.end_of_tile(started_.rows, std::max(settings.tile_end_cycles, job.cycles));
        add_zeros(settings.compresses ? 0 : settings.formats.zeros_after(started_.datums), job);
        started_ = {};
        return;
    }
    started_.is_open = started_.is_open || job.rows + job.zero_blocks != 0;
    job.unusual.may_move = started_.datums < settings.settling_datums && job.rows + job.zero_blocks != 0;
}

}  // namespace tilesim

#include "models/unpacker/unpack_plan.h"

#include <cstring>

#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"

namespace tilesim {
namespace {

enum NopMode : uint32_t { kClear = 1, kDelay = 2 };
enum ClearValue : uint32_t { kToOne = 2, kToRegister = 3 };
constexpr uint32_t kOnlyHandOver = 3;  // in the place of the format of a one

constexpr ThreadField kContextOffset[] = {cfg::UNPACK_MISC_CFG_CfgContextOffset_0,
                                          cfg::UNPACK_MISC_CFG_CfgContextOffset_1};
constexpr unsigned kHardwareContexts = 8;

// Each context's address is one word on from the last one's.
uint32_t tile_address(const Config& config, unsigned thread, unsigned unpacker, unsigned context) {
    const unsigned state = config.state_of(thread);
    const uint32_t base = config.word(state, cfg::THCON_SEC_REG3_Base_address[unpacker].word + context);
    const uint16_t offset = config.word(state, cfg::THCON_SEC_REG7_Offset_address[unpacker].word + context % 4);
    return (base + offset) * kL1WordBytes;
}

}  // namespace

void UnpackPlanner::plan(const Issue& issue, UnpackJob& job) {
    copy_issue(issue, job.issue);
    job.src = static_cast<Src>(unpacker_);
    job.action = UnpackJob::Action::Nothing;
    job.needs = UnpackJob::Needs::NoBank;
    job.hands_over = false;
    job.cycles = 1;
    const UnpackSettings& settings = settings_.of(issue.thread, unpacker_, state_.timing);
    if (opcode_of(issue.word) == Opcode::UnpacrNop) {
        plan_nop(op::UnpacrNop::decode(issue.word), settings, job);
    } else if (const auto op = op::Unpacr::decode(issue.word); op.increment_context != 0) {
        count_past(src_.context_counter[issue.thread], settings, issue.thread);
    } else if (op.flush_cache == 0) {  // the model has no cache of row starts to flush
        plan_move(op, settings, job);
    }
}

inline void UnpackPlanner::plan_nop(const op::UnpacrNop& op, const UnpackSettings& settings, UnpackJob& job) const {
    if (op.mode == kDelay) {
        return;
    }
    if (op.mode != kClear) {
        unmodelled(job.issue, "freeing space in a NoC overlay stream");
    }
    if (op.clear_value == kToRegister) {
        unmodelled(job.issue, "clearing to a register's value, whose layout is not documented");
    }
    job.needs = op.wait_mode != 0 ? UnpackJob::Needs::OwnBank : UnpackJob::Needs::MatrixBank;
    job.tag = settings.cleared_tag;
    if (op.clear_value == kToOne && op.one_format == kOnlyHandOver) {
        job.hands_over = true;
        return;
    }
    job.action = UnpackJob::Action::Clear;
    job.filler = static_cast<UnpackJob::Filler>(op.clear_value + (op.clear_value == kToOne ? op.one_format : 0));
    job.both_banks = op.both_banks != 0;
    job.hands_over = (op.hand_over & 1) != 0;
}

inline void UnpackPlanner::count_past(unsigned context, const UnpackSettings& settings, unsigned thread) {
    src_.context_counter[thread] = context + 1 < settings.counted_contexts ? context + 1 : 0;
}

inline const UnpackContext& UnpackPlanner::context_for(std::optional<unsigned> index, const UnpackSettings& settings,
                                                       unsigned thread) {
    if (index && *index < UnpackSettings::kContexts) [[likely]] {
        return settings.contexts[*index];
    }
    rare_context_ = UnpackContext::read(ConfigReader(state_.config, thread), unpacker_, index, state_.timing);
    return rare_context_;
}

inline void UnpackPlanner::plan_move(const op::Unpacr& op, const UnpackSettings& settings, UnpackJob& job) {
    const unsigned thread = job.issue.thread;
    if (op.broadcast != 0) {
        unmodelled(job.issue, "the undocumented broadcast to SrcB");
    }
    std::optional<unsigned> index;
    unsigned named = thread;  // whose X and Y counters to use
    if (op.multi_context != 0) {
        const unsigned number = op.use_context_counter != 0 ? src_.context_counter[thread] : op.config_context;
        index = (number + state_.config.get(thread, kContextOffset[unpacker_])) % kHardwareContexts;
        if (op.use_context_counter != 0) {
            count_past(*index, settings, thread);
        }
        if (op.counter_context < kThreadCount) {
            named = op.counter_context;
        } else {
            report(job, Rule::UnpackModes, "no thread has address counters number 3");
        }
    }
    const UnpackContext& context = context_for(index, settings, thread);
    if (!context.missing.empty()) {
        unmodelled(job.issue, context.missing);
    }
    if (context.undefined) {
        report(job, *context.undefined, context.why_undefined);
    }

    Selection selection{.tile = tile_address(state_.config, thread, unpacker_, index.value_or(0))};
    const AddressCounters& own = state_.adc[thread][unpacker_];
    const uint64_t plane = own[0].w.value * context.tile.z_dim + own[0].z.value;
    if (context.modes.compressed) [[unlikely]] {
        select_compressed(op, state_.adc[named][unpacker_], plane, context, job, selection);
    } else {
        select_plain(op, state_.adc[named][unpacker_], plane, context, job, selection);
    }
    const uint32_t output_bytes = context.out_strides.address_of(own[1]);
    if (output_bytes % (1U << context.out_datum_shift) != 0) {
        report(job, Rule::UnpackModes, "the output address lies within a datum");
    }
    const uint32_t output = (output_bytes >> context.out_datum_shift) + context.out_offset;

    job.action = context.to_dst ? UnpackJob::Action::ToDst : UnpackJob::Action::ToSrc;
    job.needs = UnpackJob::Needs::OwnBank;  // even on the way to Dst
    job.hands_over = op.hand_over != 0;
    job.tag = context.out_format;
    job.decoding = op.zero_write != 0 ? Decoding::Zeros : context.decoding;
    job.transpose = context.transpose;
    job.reads_exponents = context.reads_exponents;
    job.forced_exponent = context.forced_exponent;
    job.dst_layout = settings.dst_layout;
    job.datum_bits = context.datum_bits;
    job.gap = context.gap;
    job.datums = selection.outputs;
    job.cycles = context.datum_rate.cycles_for(selection.inputs) + context.extra_cycles;
    job.walks = context.irregular || !locate_rows(selection, output, settings, context, job);
    if (job.walks) [[unlikely]] {
        job.walk = {.modes = context.modes,
                    .datums_base = selection.tile + context.tile.datums_offset,
                    .exponents_base = selection.tile + context.tile.exponents_offset,
                    .first_input = selection.first,
                    .inputs = selection.inputs,
                    .skipped = selection.skipped,
                    .first_output = output,
                    .row_pointer = src_.row_pointer[thread],
                    .wraps_src = settings.address_picks_face,
                    .writes_zeros = op.zero_write != 0};
    }
    check_alignment(selection, output, context, job);
    step_counters(op, settings, thread, named);
}

inline void UnpackPlanner::select_plain(const op::Unpacr& op, const AddressCounters& named, uint64_t plane,
                                        const UnpackContext& context, const UnpackJob& job,
                                        Selection& selection) const {
    const TileShape& tile = context.tile;
    uint32_t y = named[0].y.value & 0xff;
    uint32_t begin = named[0].x.value;
    uint32_t end = named[1].x.value + 1;
    if (op.row_search != 0 && tile.blobs == 0) [[unlikely]] {
        begin = 0;
        end = named[1].x.value;
    } else if (op.row_search != 0) [[unlikely]] {
        // Y names the first blob of the plane, and X the last.
        const auto start_of = [&](unsigned blob) { return (uint64_t{tile.blob_starts} >> 4 * blob & 15) * kColumns; };
        const unsigned after = begin % 8 + 1;
        begin = start_of(y % 8);
        end = after == tile.blobs ? tile.x_dim & 0x1f0 : start_of(after);
        y = 0;
    }
    if (end < begin || end > context.x_limit) {
        return report(job, Rule::UnpackRange);
    }
    selection.first = (plane * tile.y_dim + y) * tile.x_dim + begin;
    selection.inputs = selection.outputs = end - begin;
}

// A table at the head of the tile says at which of the stored datums each row starts.
void UnpackPlanner::select_compressed(const op::Unpacr& op, const AddressCounters& named, uint64_t plane,
                                      const UnpackContext& context, const UnpackJob& job, Selection& selection) const {
    const TileShape& tile = context.tile;
    const bool search = op.row_search != 0;
    const uint32_t x_begin = named[0].x.value;
    const uint32_t x_end = named[1].x.value + 1;
    const uint32_t first_row = named[0].y.value & 0xff;
    const uint32_t end_row = (search ? x_begin & 0xff : first_row) + 1;
    const uint64_t table = selection.tile + tile.row_starts_offset +
                           plane * (search && tile.blobs != 0 ? tile.blobs : tile.y_dim) * sizeof(uint16_t);
    if (!state_.l1.holds(table, (std::max(first_row, end_row) + 1) * sizeof(uint16_t))) {
        return report(job, Rule::UnpackOutsideL1);
    }
    const auto start_of = [&](uint32_t row) {
        uint16_t start = 0;
        std::memcpy(&start, state_.l1.data() + table + row * sizeof(start), sizeof(start));
        return start;
    };
    selection.first = start_of(first_row);
    const bool whole_rows = search || (x_begin == 0 && x_end == tile.x_dim);
    if (whole_rows ? start_of(end_row) < selection.first : x_end < x_begin || x_end > context.x_limit) {
        return report(job, Rule::UnpackRange);
    }
    selection.inputs = whole_rows ? start_of(end_row) - selection.first : x_end;
    selection.skipped = whole_rows ? 0 : x_begin;
    selection.outputs = whole_rows ? selection.inputs * kColumns : x_end - x_begin;  // a datum brings 15 zeros at most
}

// Returns false unless the datums are rows both in L1 and in the register file.
inline bool UnpackPlanner::locate_rows(const Selection& selection, uint32_t output, const UnpackSettings& settings,
                                       const UnpackContext& context, UnpackJob& job) const {
    const uint32_t rows_before = job.src == Src::A ? kRowsBeforeFirst : 0;
    const uint64_t address = selection.tile + context.tile.datums_offset + selection.first * job.datum_bits / 8;
    // Exponents lie before their datums, so one check covers both.
    const uint64_t bytes = job.gap >= 0 ? job.offset_of(std::max(job.rows(), 1U) - 1) + 2 * job.datum_bits
                                        : uint64_t{job.rows()} * 2 * job.datum_bits;
    if (output % kColumns != 0 || output / kColumns < rows_before || !state_.l1.holds(address, bytes) ||
        (shares_exponents(context.decoding) && selection.first % kColumns != 0)) {
        return false;
    }
    job.datums_address = address;
    job.exponents_address = selection.tile + context.tile.exponents_offset + selection.first / kColumns;
    job.first_row = output / kColumns - rows_before;
    if (context.to_dst || settings.address_picks_face) {
        job.first_row %= context.to_dst ? Dst::kRows : SrcBank::kRows;
        return true;
    }
    const bool leaves_face = job.src == Src::A && job.first_row + job.rows() > kFaceRows;
    job.first_row += src_.row_pointer[job.issue.thread];
    return !leaves_face && job.first_row + job.rows() <= SrcBank::kRows;
}

inline void UnpackPlanner::check_alignment(const Selection& selection, uint32_t output, const UnpackContext& context,
                                           const UnpackJob& job) const {
    constexpr uint32_t kWordBits = 8 * kL1WordBytes;
    constexpr uint32_t kExponentWordDatums = kColumns * kL1WordBytes;
    if (context.modes.compressed) {
        return;
    }
    const uint32_t off_word = selection.first * job.datum_bits % kWordBits;
    bool misaligned = off_word != 0 && (context.transpose || context.tilize);
    if (context.reads_exponents) {
        const uint32_t in_group = selection.first % kExponentWordDatums;
        misaligned |= off_word != 0 && (in_group % kColumns != 0 || off_word + job.datums * job.datum_bits > kWordBits);
        misaligned |= job.datum_bits == 4 && context.burst_rows == 8 && in_group != 0 &&
                      in_group + job.datums > kExponentWordDatums;
    }
    const uint32_t row_in_face = (output / kColumns - kRowsBeforeFirst) % kFaceRows;
    const bool crosses_face = job.src == Src::A && !context.to_dst && row_in_face + job.rows() > kFaceRows;
    if (misaligned || (crosses_face && off_word != 0)) {
        report(job, Rule::UnpackMisaligned);
    } else if (crosses_face && row_in_face % context.burst_rows != 0) {
        report(job, Rule::UnpackBurstCrossesFace);
    }
}

inline void UnpackPlanner::step_counters(const op::Unpacr& op, const UnpackSettings& settings, unsigned thread,
                                         unsigned named) {
    const auto step = [&](AddressCounters& counters) {
        counters[0].z.add(op.increments & 3);
        counters[0].y.add(op.increments >> 2 & 3);
        counters[1].z.add(op.increments >> 4 & 3);
        counters[1].y.add(op.increments >> 6);
    };
    step(state_.adc[thread][unpacker_]);
    if (named != thread) {
        step(state_.adc[named][unpacker_]);
    }
    uint32_t& row = src_.row_pointer[thread];
    if (op.hand_over != 0) {
        row = settings.first_src_row;
    } else if (settings.advances_src_row) {
        row = (row + kFaceRows + settings.first_src_row) % SrcBank::kRows;
    }
}

}  // namespace tilesim

#include "models/unpacker/unpack_plan.h"

#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"
#include "models/spec/traits/unpacker.h"
#include "models/unpacker/unpack_flow.h"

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
    const uint32_t base =
        config.word(state, cfg::THCON_SEC_REG3_Base_address[unpacker].on(config.arch()).word + context);
    const uint16_t offset =
        config.word(state, cfg::THCON_SEC_REG7_Offset_address[unpacker].on(config.arch()).word + context % 4);
    return (base + offset) * kL1WordBytes;
}

}  // namespace

void UnpackPlanner::plan(const Issue& issue, UnpackJob& job) {
    copy_issue(issue, job.issue);
    job.src = static_cast<Src>(unpacker_);
    job.action = UnpackJob::Action::Nothing;
    job.needs = UnpackJob::Needs::NoBank;
    job.hands_over = false;
    job.load = {};
    const UnpackSettings& settings = settings_.of(issue.thread, unpacker_, state_.timing);
    if (opcode_of(issue.word) == Opcode::UnpacrNop) {
        const auto nop = op::UnpacrNop::decode(issue.word, issue.arch);
        kUnpackerTraits[issue.arch].nop_has_fields ? plan_nop(nop, settings, job) : plan_operation(nop.operation, job);
    } else if (const auto op = op::Unpacr::decode(issue.word); op.increment_context != 0) {
        count_past(src_.context_counter[issue.thread], settings, issue);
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

// The three low bits say what to do, except that a clear has only two.
void UnpackPlanner::plan_operation(uint32_t operation, UnpackJob& job) {
    enum Kind : uint32_t { kPop = 0, kPopStream = 3, kSetRegister = 4, kHandOver = 7 };
    enum ClearBit : uint32_t {
        kMinusInfinity = 1 << 2,
        kBothBanks = 1 << 3,
        kWaitsForOwn = 1 << 4,
        kHandsOver = 1 << 6
    };
    const uint32_t kind = operation % 8;
    if (kind % 4 == kClear) {
        job.action = UnpackJob::Action::Clear;
        job.needs = (operation & kWaitsForOwn) != 0 ? UnpackJob::Needs::OwnBank : UnpackJob::Needs::MatrixBank;
        job.filler = (operation & kMinusInfinity) != 0 && job.src == Src::A ? UnpackJob::Filler::MinusInfinity
                                                                            : UnpackJob::Filler::Zero;
        job.both_banks = (operation & kBothBanks) != 0;
        job.hands_over = (operation & kHandsOver) != 0;
    } else if (kind == kHandOver) {
        job.hands_over = true;
    } else if (kind == kSetRegister) {
        plan_register_write(operation, job);
    } else if (kind == kPop || kind == kPopStream) {
        unmodelled(job.issue, "freeing space in a NoC overlay stream");
    }
    if (job.hands_over) {
        const unsigned thread = src_.unpacking_thread;
        src_.row_pointer[thread] = settings_.of(thread, unpacker_, state_.timing).first_src_row;
    }
}

// No source gives the layout of the base addresses. It is inferred to be the packers', above the clock gates' byte.
void UnpackPlanner::plan_register_write(uint32_t operation, UnpackJob& job) {
    const bool counts = (operation >> 3 & 1) != 0;
    job.register_value = operation >> 4 & 0x7ff;
    if (counts) {
        uint32_t& count = state_.tdma.unpacker_messages[unpacker_];
        if (job.register_value == 0) {
            count = 0;
            return;
        }
        job.register_value = count = (count + job.register_value) & 0x1ffff;
    }
    const TdmaState bases{.pack_register_addresses = state_.tdma.unpack_register_address >> 8};
    job.action = UnpackJob::Action::SetRegister;
    job.register_address =
        RegisterBus::kFirstAddress + bases.pack_register_base(operation >> 22) + ((operation >> 16 & 0x3f) << 12);
}

inline void UnpackPlanner::count_past(unsigned context, const UnpackSettings& settings, const Issue& issue) {
    if (settings.counted_contexts == 0) {
        unmodelled(issue, "a count of contexts that is not a power of two");
    }
    src_.context_counter[issue.thread] = context + 1 < settings.counted_contexts ? context + 1 : 0;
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
            count_past(*index, settings, job.issue);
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
    if (context.undefined && (op.zero_write == 0 || context.undefined != Rule::UnpackConversion)) {  // zeros need none
        report(job, *context.undefined, context.why_undefined);
    }

    const AddressCounters& own = state_.adc[thread][unpacker_];
    const InputRequest request{.tile = tile_address(state_.config, thread, unpacker_, index.value_or(0)),
                               .plane = own[0].w.value * context.tile.z_dim + own[0].z.value,
                               .counters = state_.adc[named][unpacker_],
                               .row_search = op.row_search != 0};
    const Selection selection =
        context.modes.compressed ? select_compressed(request, context, state_.l1) : select_plain(request, context);
    if (selection.fault) {
        report(job, *selection.fault);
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
    job.run_rows = context.run_rows;
    job.datums = selection.outputs;
    job.load = {
        .cycles = context.datum_rate.cycles_for(selection.inputs) + context.extra_cycles,
        .exponent_ticks = context.reads_exponents ? context.exponent_rate.cycles_for(selection.inputs / kColumns) : 0,
        .input_bits = selection.inputs * context.datum_bits,
        .takes_both_ports = context.takes_both_ports};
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
    if (const auto fault = alignment_fault(selection, output, job.src, context)) {
        report(job, *fault);
    }
    if (!settings.wraps_rows && settings.address_picks_face && !context.to_dst &&
        output + selection.outputs > (kRowsBeforeFirst + SrcBank::kRows) * kColumns && !context.modes.compressed &&
        op.zero_write == 0) {
        report(job, Rule::UnpackRange);
    }
    if (unpack_flow::wanted(state_)) {
        job.in_format = unpack_flow::sample(state_, job, index, named);
    }
    step_counters(op, settings, thread, named);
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
    src_.unpacking_thread = thread;
    uint32_t& row = src_.row_pointer[thread];
    if (op.hand_over != 0) {
        row = settings.first_src_row;
    } else if (settings.advances_src_row) {
        row = (row + kFaceRows + settings.first_src_row) % SrcBank::kRows;
    }
}

}  // namespace tilesim

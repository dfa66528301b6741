#include "models/unpacker/unpack_plan.h"

#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"
#include "models/spec/traits/unpacker.h"
#include "models/state/pinned.h"
#include "models/unpacker/unpack_flow.h"

namespace tilesim {
namespace {

enum NopMode : uint32_t { kClear = 1, kDelay = 2 };
enum ClearValue : uint32_t { kToOne = 2, kToRegister = 3 };
constexpr uint32_t kOnlyHandOver = 3;  // in the place of the format of a one

constexpr unsigned kHardwareContexts = 8;

// Most UNPACRs name their context, and have none of these bits.
constexpr uint32_t kOpcodeBits = op::Unpacr{}.encode();
constexpr uint32_t kMultiContext = op::Unpacr{.multi_context = 1}.encode() ^ kOpcodeBits;
constexpr uint32_t kRareBits = op::Unpacr{.increment_context = 1,
                                          .broadcast = 1,
                                          .zero_write = 1,
                                          .use_context_counter = 1,
                                          .row_search = 1,
                                          .flush_cache = 1}
                                   .encode() ^
                               kOpcodeBits;

}  // namespace

void UnpackPlanner::plan(const Issue& issue, UnpackJob& job) {
    copy_issue(issue, job.issue);
    job.src = static_cast<Src>(unpacker_);
    job.action = UnpackJob::Action::Nothing;
    job.needs = UnpackJob::Needs::NoBank;
    job.hands_over = false;
    job.load = {};
    if (opcode_of(issue.word) == Opcode::UnpacrNop) {
        plan_nop(job);
    } else if ((issue.word & (kRareBits | kMultiContext)) == kMultiContext) [[likely]] {
        plan_usual_unpack(job);
    } else {
        plan_any_unpack(job);
    }
}

[[gnu::noinline, gnu::flatten]] void UnpackPlanner::plan_nop(UnpackJob& job) {
    const auto op = op::UnpacrNop::decode(job.issue.word, job.issue.arch);
    kUnpackerTraits[job.issue.arch].nop_has_fields ? plan_fields(op, job) : plan_operation(op.operation, job);
}

inline void UnpackPlanner::plan_fields(const op::UnpacrNop& op, UnpackJob& job) {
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
    job.out_format = settings_of(job.issue.thread).cleared_tag;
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
inline void UnpackPlanner::plan_operation(uint32_t operation, UnpackJob& job) {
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
        src_.row_pointer[thread] = settings_of(thread).first_src_row;
    }
}

// No source gives the layout of the base addresses. It is inferred to be the packers', above the clock gates' byte.
[[gnu::noinline]] void UnpackPlanner::plan_register_write(uint32_t operation, UnpackJob& job) {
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

[[gnu::always_inline]] inline UnpackPlanner::Choice UnpackPlanner::choose_context(const op::Unpacr& op,
                                                                                  const UnpackSettings& settings,
                                                                                  const UnpackJob& job) {
    const unsigned thread = job.issue.thread;
    if (op.multi_context == 0) {
        return {std::nullopt, thread};
    }
    const unsigned number = op.use_context_counter != 0 ? src_.context_counter[thread] : op.config_context;
    const unsigned offset = unpacker_ == 0 ? state_.config.get(thread, cfg::UNPACK_MISC_CFG_CfgContextOffset_0)
                                           : state_.config.get(thread, cfg::UNPACK_MISC_CFG_CfgContextOffset_1);
    const unsigned index = (number + offset) % kHardwareContexts;
    if (op.use_context_counter != 0) {
        count_past(index, settings, job.issue);
    }
    return {index, op.counter_context};
}

// The same steps as below, from which the compiler drops what only the rare bits and unusual contexts need.
[[gnu::noinline]] void UnpackPlanner::plan_usual_unpack(UnpackJob& job) {
    const UnpackSettings& settings = pinned(settings_of(job.issue.thread));
    const auto op = op::Unpacr::decode((job.issue.word & ~kRareBits) | kMultiContext);
    const Choice choice = choose_context(op, settings, job);
    if (*choice.index >= UnpackSettings::kContexts || choice.named >= kThreadCount ||
        settings.contexts[*choice.index].is_unusual) [[unlikely]] {
        return plan_any_unpack(job);
    }
    plan_move<true>(op, settings, pinned(settings.contexts[*choice.index]), choice, job);
}

[[gnu::noinline]] void UnpackPlanner::plan_any_unpack(UnpackJob& job) {
    const unsigned thread = job.issue.thread;
    const UnpackSettings& settings = settings_of(thread);
    const auto op = op::Unpacr::decode(job.issue.word);
    if (op.increment_context != 0) {
        return count_past(src_.context_counter[thread], settings, job.issue);
    }
    if (op.flush_cache != 0) {  // the model has no cache of row starts to flush
        return;
    }
    if (op.broadcast != 0) {
        unmodelled(job.issue, "the undocumented broadcast to SrcB");
    }
    Choice choice = choose_context(op, settings, job);
    if (choice.named >= kThreadCount) {
        report(job, Rule::UnpackModes, "no thread has address counters number 3");
        choice.named = thread;
    }
    const UnpackContext& context = choice.index && *choice.index < UnpackSettings::kContexts
                                       ? settings.contexts[*choice.index]
                                       : rare_context_ = UnpackContext::read(ConfigReader(state_.config, thread),
                                                                             unpacker_, choice.index, state_.timing);
    if (!context.missing.empty()) {
        unmodelled(job.issue, context.missing);
    }
    plan_move<false>(op, settings, context, choice, job);
}

template <bool Usual>
inline void UnpackPlanner::plan_move(const op::Unpacr& op, const UnpackSettings& settings, const UnpackContext& context,
                                     Choice choice, UnpackJob& job) {
    static_cast<UnpackStyle&>(job) = context;
    if (op.zero_write != 0) {
        job.decoding = Decoding::Zeros;
    }
    job.action = context.to_dst ? UnpackJob::Action::ToDst : UnpackJob::Action::ToSrc;
    job.needs = UnpackJob::Needs::OwnBank;  // even on the way to Dst
    job.hands_over = op.hand_over != 0;
    if (!Usual && context.undefined) {
        report(job, *context.undefined, context.why_undefined);
    }

    const unsigned thread = job.issue.thread;
    const AddressCounters& own = pinned(state_.adc[thread][unpacker_]);
    const uint16_t tile_offset = context.offset_address.in(state_.config);
    const InputRequest request{.tile = (context.base_address.in(state_.config) + tile_offset) * kL1WordBytes,
                               .plane = own[0].w.value * context.tile.z_dim + own[0].z.value,
                               .counters = choice.named == thread ? own : state_.adc[choice.named][unpacker_],
                               .row_search = op.row_search != 0};
    const bool is_compressed = !Usual && context.modes.compressed;
    const Selection selection =
        is_compressed ? select_compressed(request, context, state_.l1) : select_plain(request, context);
    if (selection.fault) [[unlikely]] {  // it leaves nothing to write, not even zeros
        state_.events.report(job.issue.cycle, job.issue, *selection.fault);
    }
    const uint32_t output_bytes = context.out_strides.address_of(own[1]);
    if (output_bytes % (1U << context.out_datum_shift) != 0) {
        report(job, Rule::UnpackModes, "the output address lies within a datum");
    }
    const uint32_t output = (output_bytes >> context.out_datum_shift) + context.out_offset;

    job.datums = selection.outputs;
    job.load = {
        .cycles = context.datum_rate.cycles_for(selection.inputs) + context.extra_cycles,
        .exponent_ticks = context.reads_exponents ? context.exponent_rate.cycles_for(selection.inputs / kColumns) : 0,
        .input_bits = selection.inputs * context.datum_bits,
        .takes_both_ports = context.takes_both_ports};
    job.walks = (!Usual && context.irregular) || !locate_rows(selection, output, settings, context, job);
    if (job.walks) [[unlikely]] {
        job.walk = {.modes = context.modes,
                    .datums_base = selection.tile + context.tile.datums_offset,
                    .exponents_base = selection.tile + context.tile.exponents_offset,
                    .first_input = selection.first,
                    .inputs = selection.inputs,
                    .skipped = selection.skipped,
                    .first_output = output,
                    .row_pointer = src_.row_pointer[thread],
                    .wraps_src = settings.address_picks_face};
    }
    if (const auto fault = alignment_fault(selection, output, job.src, context)) {
        report(job, *fault);
    }
    if (output + selection.outputs > (kRowsBeforeFirst + SrcBank::kRows) * kColumns && !settings.wraps_rows &&
        settings.address_picks_face && !context.to_dst && !is_compressed) {
        report(job, Rule::UnpackRange);
    }
    if (unpack_flow::wanted(state_)) {
        job.in_format = unpack_flow::sample(state_, job, choice.index, choice.named);
    }
    step_counters(op, settings, thread, choice.named);
}

// Returns false unless the datums are rows both in L1 and in the register file.
[[gnu::always_inline]] inline bool UnpackPlanner::locate_rows(const Selection& selection, uint32_t output,
                                                              const UnpackSettings& settings,
                                                              const UnpackContext& context, UnpackJob& job) const {
    const uint32_t rows_before = job.src == Src::A ? kRowsBeforeFirst : 0;
    const uint64_t address = selection.tile + context.tile.datums_offset + selection.first * job.datum_bits / 8;
    // Exponents lie before their datums, so one check covers both.
    const uint64_t bytes = job.gap < 0 ? uint64_t{job.rows()} * 2 * job.datum_bits
                                       : job.offset_of(std::max(job.rows(), 1U) - 1) + 2 * job.datum_bits;
    if (output % kColumns != 0 || output / kColumns < rows_before || !state_.l1.holds(address, bytes) ||
        (selection.first % kColumns != 0 && shares_exponents(context.decoding))) {
        return false;
    }
    job.datums_address = address;
    job.exponents_address = selection.tile + context.tile.exponents_offset + selection.first / kColumns;
    job.first_row = output / kColumns - rows_before;
    if (context.to_dst || settings.address_picks_face) {
        job.first_row = context.to_dst ? job.first_row % Dst::kRows : job.first_row % SrcBank::kRows;
        return true;
    }
    const bool leaves_face = job.src == Src::A && job.first_row + job.rows() > kFaceRows;
    job.first_row += src_.row_pointer[job.issue.thread];
    return !leaves_face && job.first_row + job.rows() <= SrcBank::kRows;
}

[[gnu::always_inline]] inline void UnpackPlanner::step_counters(const op::Unpacr& op, const UnpackSettings& settings,
                                                                unsigned thread, unsigned named) {
    const auto step_channel = [](AddressChannel& channel, uint32_t steps) {
        if (steps != 0) {
            channel.z.add(steps & 3);
            channel.y.add(steps >> 2);
        }
    };
    const auto step = [&](AddressCounters& counters) {
        step_channel(counters[0], op.increments & 15);
        step_channel(counters[1], op.increments >> 4);
    };
    step(state_.adc[thread][unpacker_]);
    if (named != thread) [[unlikely]] {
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

#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"
#include "models/unpacker/unpack_job.h"

namespace tilesim {
namespace {

constexpr uint32_t kMaxRunBytes = 8192;
constexpr uint32_t kRowsBeforeFirst = 4;  // unpacker 0 counts rows from four before SrcA and Dst

enum NopMode : uint32_t { kClear = 1, kDelay = 2 };

constexpr ThreadField kContextOffset[] = {cfg::UNPACK_MISC_CFG_CfgContextOffset_0,
                                          cfg::UNPACK_MISC_CFG_CfgContextOffset_1};
constexpr unsigned kHardwareContexts = 8;

// Each context's address is one word on from the last one's.
uint32_t tile_address(const Config& config, unsigned thread, unsigned unpacker, unsigned context) {
    const unsigned state = config.state_of(thread);
    const uint32_t base = config.word(state, cfg::THCON_SEC_REG3_Base_address[unpacker].word + context);
    const uint16_t offset = config.word(state, cfg::THCON_SEC_REG7_Offset_address[unpacker].word + context);
    return (base + offset) * kL1WordBytes;
}

bool is_misaligned(const UnpackJob& job, const UnpackContext& context) {
    const bool off_word = job.datums_address % kL1WordBytes != 0;
    if (off_word && (job.transpose || job.decoding == Decoding::Bfp8)) {
        return true;
    }
    // SrcA takes several rows at once, and loses the part of a burst that runs into the next face.
    if (job.src == Src::B || context.to_dst || job.first_row % kFaceRows + job.rows() <= kFaceRows) {
        return false;
    }
    return off_word || job.first_row % context.burst_rows != 0;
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
    } else if (const auto op = op::Unpacr::decode(issue.word); op.flush_cache == 0) {
        plan_move(op, settings, job);  // the cache serves compressed input alone, so a flush has nothing to do
    }
}

inline void UnpackPlanner::plan_nop(const op::UnpacrNop& op, const UnpackSettings& settings, UnpackJob& job) const {
    if (op.mode == kDelay && op.hand_over == 0) {
        return;
    }
    if (op.mode != kClear || op.stream != 0 || op.messages != 0 || op.hand_over > 1) {
        unmodelled(job.issue, "a mode other than clearing or delay");
    }
    if (op.both_banks != 0) {
        unmodelled(job.issue, "clearing both banks");
    }
    if (op.one_format != 0 || op.clear_value > (job.src == Src::A ? 1 : 0)) {
        unmodelled(job.issue, "this clear value");
    }
    job.action = op.clear_value == 0 ? UnpackJob::Action::ClearToZero : UnpackJob::Action::ClearToMinusInfinity;
    job.needs = op.wait_mode != 0 ? UnpackJob::Needs::OwnBank : UnpackJob::Needs::MatrixBank;
    job.hands_over = op.hand_over != 0;
    job.tag = settings.cleared_tag;
}

inline void UnpackPlanner::plan_move(const op::Unpacr& op, const UnpackSettings& settings, UnpackJob& job) {
    const Issue& issue = job.issue;
    if ((op.increment_context | op.use_context_counter) != 0) {
        unmodelled(issue, "the context counter");
    }
    if ((op.row_search | op.broadcast) != 0) {
        unmodelled(issue, "row search or broadcast");
    }
    const unsigned index =
        (op.config_context + state_.config.get(issue.thread, kContextOffset[unpacker_])) % kHardwareContexts;
    if (op.multi_context == 0 || index >= UnpackSettings::kContexts || op.counter_context >= kThreadCount) {
        unmodelled(issue, "a context other than 0 or 1 of multi-context mode");
    }
    const UnpackContext& context = settings.contexts[index];
    if (!context.missing.empty()) {
        unmodelled(issue, context.missing);
    }
    if (context.undefined) {
        report(job, *context.undefined);
    }
    if (context.to_dst && op.hand_over != 0) {
        report(job, Rule::UnpackToDstMode);
    }

    job.action = context.to_dst ? UnpackJob::Action::ToDst : UnpackJob::Action::ToSrc;
    job.needs = UnpackJob::Needs::OwnBank;  // even on the way to Dst
    job.hands_over = op.hand_over != 0;
    job.tag = context.out_format;
    job.decoding = context.decoding;
    job.transpose = context.transpose;
    job.dst_layout = settings.dst_layout;
    job.row_bytes = context.in_datum_bytes * kColumns;
    locate_input(op, index, context, job);
    locate_output(settings, context, job);
    if (is_misaligned(job, context)) {
        report(job, Rule::UnpackMisaligned);
    }
    if (op.zero_write != 0) {
        job.decoding = Decoding::Zeros;
    }
    job.cycles = context.datum_rate.cycles_for(job.datums) + context.extra_cycles;
    step_counters(op, settings, issue.thread);
}

inline void UnpackPlanner::locate_input(const op::Unpacr& op, unsigned index, const UnpackContext& context,
                                        UnpackJob& job) const {
    // X and Y come from the thread that the instruction names, and Z and W from its own.
    const AddressCounters& named = state_.adc[op.counter_context][unpacker_];
    const AddressChannel& own = state_.adc[job.issue.thread][unpacker_][0];
    job.datums = job.datums_address = job.exponents_address = 0;
    const uint32_t x_begin = named[0].x.value;
    const uint32_t x_end = named[1].x.value + 1;
    if (x_end < x_begin || x_end * context.in_datum_bytes > kMaxRunBytes) {
        return report(job, Rule::UnpackRange);
    }
    job.datums = x_end - x_begin;

    const uint64_t plane = own.w.value * context.z_dim + own.z.value;
    const uint64_t first = (plane * context.y_dim + (named[0].y.value & 0xff)) * context.x_dim + x_begin;
    const uint64_t tile = tile_address(state_.config, job.issue.thread, unpacker_, index);
    const uint64_t address = tile + context.datums_offset + first * context.in_datum_bytes;
    // A row's exponent lies before its datums, so one check covers both.
    if (!state_.l1.holds(address, job.rows() * job.row_bytes)) {
        job.decoding = Decoding::Zeros;
        return report(job, Rule::UnpackOutsideL1);
    }
    job.datums_address = address;
    job.exponents_address = tile + context.exponents_offset + first / kColumns;
}

inline void UnpackPlanner::locate_output(const UnpackSettings& settings, const UnpackContext& context,
                                         UnpackJob& job) const {
    const unsigned thread = job.issue.thread;
    const uint32_t bytes = context.out_strides.address_of(state_.adc[thread][unpacker_][1]);
    const uint32_t datum = (bytes >> context.out_datum_shift) + context.out_offset;
    const uint32_t skipped = job.src == Src::A ? kRowsBeforeFirst : 0;
    if (bytes % (1U << context.out_datum_shift) != 0 || datum % kColumns != 0 || datum / kColumns < skipped) {
        unmodelled(job.issue, "output that does not start at a row of the register file");
    }
    job.first_row = datum / kColumns - skipped;
    if (context.to_dst || settings.address_picks_face) {
        job.first_row %= context.to_dst ? Dst::kRows : SrcBank::kRows;
        return;
    }
    const bool leaves_face = job.src == Src::A && job.first_row + job.rows() > kFaceRows;
    job.first_row += src_row_[thread];
    if (leaves_face || job.first_row + job.rows() > SrcBank::kRows) {
        report(job, Rule::UnpackRange);
        job.first_row = job.datums = 0;
    }
}

inline void UnpackPlanner::step_counters(const op::Unpacr& op, const UnpackSettings& settings, unsigned thread) {
    const auto step = [&](AddressCounters& counters) {
        counters[0].z.add(op.increments & 3);
        counters[0].y.add(op.increments >> 2 & 3);
        counters[1].z.add(op.increments >> 4 & 3);
        counters[1].y.add(op.increments >> 6);
    };
    step(state_.adc[thread][unpacker_]);
    if (op.counter_context != thread) {
        step(state_.adc[op.counter_context][unpacker_]);
    }
    if (op.hand_over != 0) {
        src_row_[thread] = settings.first_src_row;
    } else if (settings.advances_src_row) {
        src_row_[thread] = (src_row_[thread] + kFaceRows + settings.first_src_row) % SrcBank::kRows;
    }
}

}  // namespace tilesim

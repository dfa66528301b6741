#include "models/packer/pack_runs.h"

#include <bit>

#include "models/events/unmodelled.h"
#include "models/formats/layout.h"
#include "models/isa/tensix.h"
#include "models/packer/pack_flow.h"
#include "models/state/pinned.h"

namespace tilesim {
namespace {

constexpr uint32_t kDstDatums = Dst::kRows * kColumns;
// A larger count comes from counters that run backwards, or that nothing has set.
constexpr uint32_t kLongestRun = 1U << 18;

bool work_together(uint32_t packers) {
    return (packers & (packers - 1)) == 0 || packers == 0b0011 || packers == 0b1100 || packers == 0b1111;
}

}  // namespace

[[gnu::flatten]] PackRuns::Load PackRuns::start(const Issue& issue) {
    copy_issue(issue, issue_);
    run_count_ = next_run_ = 0;
    Load load;
    if (opcode_of(issue.word) == Opcode::Pacr) [[likely]] {
        start_pacr(op::Pacr::decode(issue.word, issue.arch), load);
    } else if (opcode_of(issue.word) == Opcode::PacrSetreg) {
        start_register_write(op::PacrSetreg::decode(issue.word, issue.arch));
    } else {
        unmodelled(issue);
    }
    return load;
}

inline PackRuns::Run& PackRuns::add_run(unsigned packer, const PackSettings& settings) {
    Run& run = pinned(runs_[run_count_++]);
    run.settings = &settings;
    run.packer = packer;
    run.source = Source::Zeros;
    run.next = run.left = 0;
    run.kept = settings.downsampling;
    return run;
}

[[gnu::always_inline]] inline void PackRuns::start_pacr(const op::Pacr& op, Load& load) {
    const unsigned thread = issue_.thread;
    if (!work_together(op.packers)) {
        state_.events.report(issue_.cycle, issue_, Rule::PackerMask);
    }
    is_last_ = op.last != 0;
    closes_ = is_last_ || op.flush != 0;
    const PackSettings* settings = nullptr;
    unsigned counters_used = 0;
    for (uint32_t left = std::max(op.packers, 1U); left != 0; left &= left - 1) {
        const unsigned packer = std::countr_zero(left);
        settings = &pinned(pinned(settings_[packer]).of(thread, state_.timing, unsigned{packer}));
        const unsigned owner = op.override_thread != 0 ? settings->counter_thread : thread;
        counters_used |= 1U << owner;
        if (op.flush != 0 && !is_last_ && !streams_[packer].is_open) {
            continue;  // kernels flush idle packers before every tile
        }
        const AddressCounters& counters = state_.adc[owner][kPackerCounters];
        Run& run = add_run(packer, *settings);
        if (op.flush == 0) {
            choose_datums(op, counters, run);
        }
        if (!streams_[packer].is_open) {
            open_tile(counters[1], run);
        }
        add_load(run, load);
        if (pack_flow::wanted(state_)) {
            describe_run(run, counters[0]);
        }
    }
    for (; counters_used != 0; counters_used &= counters_used - 1) {
        AddressCounters& counters = state_.adc[std::countr_zero(counters_used)][kPackerCounters];
        settings->steps[op.addr_mod][0].apply(counters[0]);
        settings->steps[op.addr_mod][1].apply(counters[1]);
    }
}

[[gnu::cold, gnu::noinline]] void PackRuns::describe_run(const Run& run, const AddressChannel& in) const {
    const Stream& stream = streams_[run.packer];
    pack_flow::started_run(state_, issue_,
                           {.packer = run.packer,
                            .in = in,
                            .first_row = run.next / kColumns,
                            .mask_row = stream.position.place.row,
                            .has_datums = run.left != 0,
                            .is_wide = run.settings->formats.reads_wide_rows,
                            .opens_tile = run.left != 0 && !stream.is_open});
}

[[gnu::always_inline]] inline void PackRuns::choose_datums(const op::Pacr& op, const AddressCounters& counters,
                                                           Run& run) const {
    const PackSettings& settings = *run.settings;
    if (settings.is_unusual) [[unlikely]] {
        settings.formats.check(state_.events, issue_, !streams_[run.packer].is_open);
    }
    const uint32_t x = counters[0].x.value;
    run.left = counters[1].x.value + 1 - x;
    if (run.left > kLongestRun) {
        unmodelled(issue_, "an X range that ends before it starts");
    }
    if (op.zero_write != 0) {
        return;
    }
    // Only X addresses the datums within a word.
    const uint32_t word = (settings.in_strides.address_of(counters[0]) + x * settings.x_stride) / kL1WordBytes;
    const uint32_t address = word * kL1WordBytes + (x << settings.in_datum_shift) % kL1WordBytes;
    if (settings.formats.reads_l1) [[unlikely]] {
        run.source = Source::L1;
        run.next = settings.source_address(address);
        return;
    }
    const DstTarget target(settings.dst_target.in(state_.config));
    run.source = Source::Dst;
    run.next = (address >> settings.in_datum_shift) + target.row * kColumns;
    run.first_face = target.face;
    if (settings.is_unusual) [[unlikely]] {
        run.kept = std::rotl(run.kept, static_cast<int>(run.next % kColumns));
    }
}

[[gnu::noinline]] void PackRuns::open_tile(const AddressChannel& out, Run& run) const {
    constexpr uint32_t kIsBase = 1U << 31;  // the other packers' addresses then count from packer 0's
    constexpr uint32_t kCounterStep = 16;   // words
    const PackSettings& settings = *run.settings;
    uint32_t word = settings.address.in(state_.config) + settings.header_words;
    if (const uint32_t base = settings.base_address.in(state_.config) + settings.base_header_words;
        run.packer != 0 && base >= kIsBase) {
        word += base;
    }
    word += settings.out_strides.address_of(out) / kCounterStep * kCounterStep;
    word += settings.adds_address_offset ? state_.tdma.packers[run.packer].address_offset : 0;
    run.tile_word = settings.wrapped(word);

    const DatumPosition& position = streams_[run.packer].position;
    if ((position.column | position.place.row) != 0 && run.source == Source::Dst &&
        settings.edge_masks.varies_within(run.first_face + position.place.face)) [[unlikely]] {
        state_.events.report(issue_.cycle, issue_, Rule::PackPosition);
    }
}

[[gnu::always_inline]] inline void PackRuns::add_load(const Run& run, Load& load) const {
    const PackSettings& settings = *run.settings;
    const uint32_t cycles = settings.row_rate.cycles_for(rows_holding(run.left));
    load.cycles = std::max(load.cycles, cycles);
    if (!closes_) {
        return;
    }
    const uint32_t rows = rows_holding(streams_[run.packer].datums + run.left);
    if (rows != 0 && cycles + settings.tile_end_cycles > load.end.cycles) {
        load.ends_tile = true;
        load.end = settings.end_of_tile(rows, cycles + settings.tile_end_cycles);
    }
}

// It flushes every packer, and then stores a value whose upper part is a multiple of the lower.
[[gnu::noinline]] void PackRuns::start_register_write(const op::PacrSetreg& op) {
    constexpr uint32_t kFirstDefined = 0xffb11000;
    constexpr uint32_t kFirstIgnored = 0xffb80000;
    if (op.push == 0 || op.packers != 0b1111 || op.flush == 0 || op.last != 0) {
        unmodelled(issue_, "a form that does not push, or does not just flush all four packers");
    }
    is_last_ = false;
    closes_ = true;
    for (unsigned packer = 0; packer < streams_.size(); ++packer) {
        if (streams_[packer].is_open) {
            add_run(packer, settings_[packer].of(issue_.thread, state_.timing, packer));
        }
    }
    const PackSettings& first = settings_[0].of(issue_.thread, state_.timing, 0U);
    const uint32_t scale = state_.tdma.pack_value_scales[static_cast<unsigned>(first.formats.out) % 4];
    register_address_ =
        RegisterBus::kFirstAddress + state_.tdma.pack_register_base(op.address_select) + (op.stream << 12);
    register_value_ = op.value + ((op.value * scale & 0x1ffff) << 12);
    if (register_address_ < kFirstDefined) {
        state_.events.report(issue_.cycle, issue_, Rule::UndefinedOperand);
    } else if (register_address_ < kFirstIgnored) {
        add_run(0, first).source = Source::Register;
    }
}

// The position counts datums, so a row of Dst can lie in two rows of the tile.
[[gnu::noinline]] void PackRuns::follow_position(const Run& run, unsigned first_column, unsigned datums, PackJob& job) {
    const PackSettings& settings = *run.settings;
    DatumPosition& position = streams_[run.packer].position;
    const auto mask_here = [&] {
        return settings.edge_masks.of(run.first_face + position.place.face, position.place.row);
    };
    job.descale = settings.descales[(run.first_face + position.place.face) % settings.descales.size()];
    for (unsigned row = 0; row < job.rows; ++row) {
        const uint32_t columns_in_row = (1U << (first_column + kColumns - position.column)) - 1;
        const uint32_t mask = mask_here();
        position.advance(datums, settings.rows_per_face, settings.counts_faces_first);
        job.kept_columns[row] =
            columns_in_row >= UINT16_MAX ? mask : (mask & columns_in_row) | (mask_here() & ~columns_in_row);
    }
}

[[gnu::always_inline]] inline PackJob& PackRuns::add_job(const Run& run, PackQueue& jobs, Cycle reads_at,
                                                         Cycle writes_at) {
    PackJob& job = pinned(jobs.grow());
    job.issue = issue_;
    job.reads_at = reads_at;
    job.writes_at = writes_at;
    job.sampled = run.settings;
    job.unusual = {};
    job.is_plain = job.opens_tile = job.ends_tile = job.tells_size = false;
    job.has_sequel = true;
    job.context = job.packer = run.packer;
    job.zero_datums = job.zero_blocks = 0;
    job.number = jobs_++;
    return job;
}

inline void PackRuns::open_stream(const Run& run, Stream& stream, PackJob& job) {
    if (!stream.is_open) {
        job.opens_tile = stream.is_open = true;
        job.tile_word = run.tile_word;
    }
}

void PackRuns::queue_jobs(PackQueue& jobs, Cycle reads_at, Cycle writes_at) {
    for (unsigned next = next_run_; !jobs.full();) {
        Run& run = pinned(runs_[next]);
        Stream& stream = pinned(streams_[run.packer]);
        if (run.source == Source::Dst && run.settings->packs_whole_rows && run.left != 0 &&
            (run.next | run.left | stream.datums) % kColumns == 0) [[likely]] {
            take_whole_rows(run, stream, jobs, reads_at, writes_at);
        } else if (PackJob& job = add_job(run, jobs, reads_at, writes_at); run.source != Source::Register) {
            open_stream(run, stream, job);
            take_datums(run, stream, job);
        } else {
            job.rows = 0;
            job.unusual.sets_register = true;
            job.register_address = register_address_;
            job.register_value = register_value_;
        }
        if (run.left != 0) {
            continue;
        }
        if (closes_ && run.source != Source::Register) {
            jobs.back().ends_tile = true;
            jobs.back().tells_size = is_last_;
            stream.is_open = false;
            stream.datums = 0;
        }
        next_run_ = ++next;
        if (next == run_count_) {
            jobs.back().has_sequel = false;
            return;
        }
    }
}

// A short way for what take_datums() does with most runs. It goes on while there is room.
[[gnu::always_inline]] inline void PackRuns::take_whole_rows(Run& run, Stream& stream, PackQueue& jobs, Cycle reads_at,
                                                             Cycle writes_at) {
    const PackSettings& settings = *run.settings;
    const uint32_t first_row = run.next / kColumns;
    const uint32_t all_rows = run.left / kColumns;
    uint32_t taken = 0;
    do {
        PackJob& job = add_job(run, jobs, reads_at, writes_at);
        job.is_plain = true;
        open_stream(run, stream, job);
        const unsigned rows = std::min(all_rows - taken, kReadInterfaces);
        job.columns = UINT16_MAX;
        job.row_datums = kColumns;
        job.interfaces = (1U << rows) - 1;
        job.rows = rows;
        job.first_row = (first_row + taken) % Dst::kRows;
        job.row_step = 1;
        taken += rows;
        if (settings.treats_rows_alike) {
            continue;
        }
        if (TilePosition& place = stream.position.place; stream.position.has_rows_ahead(rows, settings.rows_per_face)) {
            job.kept_columns = settings.edge_masks.from(run.first_face + place.face, place.row);
            job.descale = settings.descales[0];
            place.advance(rows, settings.rows_per_face);
        } else {
            follow_position(run, 0, kColumns, job);
        }
    } while (taken != all_rows && !jobs.full());
    if (settings.treats_rows_alike) {
        stream.position.advance_rows(taken, settings.rows_per_face);
    }
    run.next += taken * kColumns;
    run.left -= taken * kColumns;
    stream.datums += taken * kColumns;
}

[[gnu::noinline]] void PackRuns::take_datums(Run& run, Stream& stream, PackJob& job) {
    const PackSettings& settings = *run.settings;
    const unsigned column = run.source == Source::Dst ? run.next % kColumns : 0;
    const unsigned datums = std::min(run.left, kColumns - column);  // of each row
    job.columns = run.kept & ((1U << datums) - 1) << column;
    job.row_datums = job.columns == UINT16_MAX ? kColumns : std::popcount(job.columns);
    job.unusual.regroups = (job.row_datums | stream.datums) % kColumns != 0 &&
                           settings.formats.encoding.shares_exponents() && !settings.compresses;
    const bool goes_row_by_row = datums != kColumns || job.unusual.regroups || settings.descales_by_face;
    const unsigned rows = goes_row_by_row ? std::min(run.left, 1U) : std::min(run.left / kColumns, kReadInterfaces);
    job.unusual.datums = settings.needs_steps() || job.unusual.regroups || (rows != 0 && job.row_datums != kColumns);
    if (run.source == Source::Zeros) {
        job.rows = 0;
        job.zero_datums = rows * job.row_datums;
        job.zero_blocks = job.zero_datums / kColumns;
    } else {
        job.rows = rows;
        job.interfaces = (1U << rows) - 1;
        job.row_step = 1;
        job.first_row = run.next % kDstDatums / kColumns;
        job.source_address = run.next;
        if (run.source == Source::Dst) {
            follow_position(run, column, datums, job);
        }
        job.rows = job.row_datums != 0 ? rows : 0;
        run.next += rows * datums << (run.source == Source::L1 ? settings.in_datum_shift : 0);
    }
    run.left -= rows * datums;
    stream.datums += rows * job.row_datums;
    job.continues_row = run.left != 0 || rows == 0;
}

}  // namespace tilesim

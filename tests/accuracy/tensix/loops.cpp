// Times a loop of Tensix instructions. Its arguments are the body's number, the method, the number of threads, and
// the rounds of the loop.
#include "firmware/thread.h"
#include "loop_bodies.h"
#include "tests/accuracy/blind/bodies.h"
#include "tests/accuracy/probe.h"

namespace {

using namespace probe;
namespace llk = tilesim::llk;

enum Method : uint32_t {
    drained_slope,  // blackhole-py's: fusion is on, and each run ends once the thread is idle
    net_slope,      // tt-sim's: no run waits for the thread, and an empty loop's cost is taken off
    burst,          // one run, as the core sees it
    drained_burst,
};

// Threads join in this order: math, unpack, pack.
constexpr uint32_t rank = (4 - tilesim::firmware::this_thread) % 3;

constexpr uint32_t last_body = first_blind_body + 30;

template <uint32_t Row>
constexpr Sequence body = Row >= first_blind_body ? blind_body(Row - first_blind_body, rank)
                          : rank == 0             ? math_body(Row)
                                                  : companion_body(Row);

using Loop = void (*)(uint32_t rounds);

template <uint32_t Row>
[[gnu::noinline]] void loop(uint32_t rounds) {
#pragma GCC unroll 1
    do {
        push<body<Row>>();
        asm volatile("");
    } while (--rounds != 0);
}

template <uint32_t Row = last_body>
Loop loop_of(uint32_t row) {
    if constexpr (Row == 0) {
        return loop<0>;
    } else if constexpr (body<Row>.size == 0) {
        return loop_of<Row - 1>(row);
    } else {
        return row == Row ? loop<Row> : loop_of<Row - 1>(row);
    }
}

// The threads count their arrivals in the words behind the result.
void meet(uint32_t threads) {
    const uint32_t counters = tilesim::firmware::launch_message().buffers[result_cb].address + 16;
    const uint32_t arrivals = llk::word_at(counters, rank) + 1;
    llk::word_at(counters, rank) = arrivals;
    for (uint32_t other = 0; other < threads; ++other) {
        do {
            asm volatile("fence" ::: "memory");
        } while (llk::word_at(counters, other) < arrivals);
    }
}

// A 32-bit Dst with every row defined, and both banks of each Src file, which no instruction gives back.
void prepare_matrix_unit(uint32_t row) {
    TTI_SETC16(DISABLE_IMPLIED_SRCA_FMT_Base_ADDR32, 1);
    TTI_SETC16(CLR_DVALID_SrcA_Disable_ADDR32, 3);
    llk::math::set_wide_dst(true);
    TTI_SETDVALID(3);
    TTI_SETDVALID(3);
    TTI_SEMINIT(2, 0, 2);
    for (uint32_t first = 0; first < 2 * upper_half; first += 8) {
        TT_ELWADD(0, 0, 0, stay, first);
    }
    static constexpr Sequence walks = times(8, walk);
    record(row < 18 ? walks : vector_step);
    if (row == 16) {
        llk::program_loops({.inner = 8, .body = walk, .after = rewind});
    } else if (row == 17) {
        llk::program_loops({.body = replay(8), .after = rewind});
    } else {
        program_face_product(2);
    }
}

template <bool Drains>
[[gnu::noinline]] uint32_t time(Loop run, uint32_t rounds, uint32_t threads) {
    llk::drain();
    meet(threads);
    const uint32_t start = now();
    run(rounds);
    if constexpr (Drains) {
        llk::drain();
    }
    return now() - start;
}

template <bool Drains>
uint32_t slope(Loop run, uint32_t rounds, uint32_t threads) {
    time<Drains>(run, rounds, threads);
    const uint32_t shorter = time<Drains>(run, rounds, threads);
    return time<Drains>(run, 2 * rounds, threads) - shorter;
}

// In line, as a call would count.
template <bool Drains>
[[gnu::noinline]] uint32_t time_burst(uint32_t rounds) {
    llk::drain();
    const uint32_t start = now();
#pragma GCC unroll 1
    for (uint32_t round = 0; round < rounds; ++round) {
        push<body<44>>();
    }
    if constexpr (Drains) {
        llk::drain();
    }
    return now() - start;
}

// The source doubles the burst from one round on.
template <bool Drains>
uint32_t time_longest_burst(uint32_t rounds) {
    uint32_t cycles = time_burst<Drains>(1);
    for (uint32_t each = 1; each <= rounds; each *= 2) {
        cycles = time_burst<Drains>(each);
    }
    return cycles;
}

uint32_t measure(Loop run, uint32_t method, uint32_t threads, uint32_t rounds) {
    switch (method) {
        case drained_slope: undo_firmware_settings(); return slope<true>(run, rounds, threads);
        case net_slope: return slope<false>(run, rounds, threads) - slope<false>(loop<0>, rounds, threads);
        case burst: return time_longest_burst<false>(rounds);
        default: return time_longest_burst<true>(rounds);
    }
}

}  // namespace

void kernel_main() {
    const auto row = get_arg_val<uint32_t>(0);
    const auto threads = get_arg_val<uint32_t>(2);
    if (rank >= threads) {
        return;
    }
    llk::math::set_address_modifier(next_rows, {.dst = {.rows = 8}});
    llk::math::set_address_modifier(next_lanes, {.dst = {.rows = 4}});
    llk::math::set_address_modifier(next_phase, {.next_phase = 1});
    llk::math::set_address_modifier(first_phase, {.first_phase = true});
    if constexpr (rank == 0) {
        prepare_matrix_unit(row);
        prepare_blind_row(row - first_blind_body);
    }
    const uint32_t cycles = measure(loop_of(row), get_arg_val<uint32_t>(1), threads, get_arg_val<uint32_t>(3));
    if constexpr (rank == 0) {
        report(cycles);
    }
}

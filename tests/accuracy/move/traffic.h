// Work that runs beside a probe and competes with it for L1.
#pragma once

#include "core/tensix.h"
#include "tests/accuracy/probe.h"

namespace probe {

using namespace tilesim::llk;

// A semaphore that the compute API leaves unused: 1 while the background runs, and 2 once the probe has finished.
ALWI volatile uint32_t& stage() { return semaphore_word(0); }

ALWI void idle(uint32_t rounds) {
    for (; rounds != 0; --rounds) {
        asm volatile("");
    }
}

ALWI void wait_for_background() {
    while (stage() == 0) {
    }
    idle(200);
}

ALWI void stop_background() { stage() = 0; }

ALWI void repeat_in_background(auto work) {
    stage() = 0;
    while (stage() < 2) {
        work();
    }
}

// Posted writes from this tile to itself, as fast as one command buffer takes them or every NOC_PERIOD cycles.
ALWI void write_to_own_tile(uint32_t bytes) {
    constexpr uint32_t command = tilesim::firmware::noc_registers + 0x1000, from = 0x170000, to = 0x178000;
    constexpr uint32_t source = 0, target = 3, coordinates = 2, control = 7, length = 8, send = 16, posted_write = 2;
    const auto worker = tilesim::firmware::launch_message().worker;
    word_at(command, source) = from;
    word_at(command, target) = to;
    word_at(command, source + coordinates) = worker.x | worker.y << 6;
    word_at(command, target + coordinates) = worker.x | worker.y << 6;
    word_at(command, control) = posted_write;
    word_at(command, length) = bytes;
    repeat_in_background([] {
        while (word_at(command, send) != 0) {
        }
        word_at(command, send) = 1;
#ifdef NOC_PERIOD
        static uint32_t due = 0;
        due = (due == 0 ? now() : due) + NOC_PERIOD;
        while (now() < due) {
        }
#endif
        asm volatile("fence" ::: "memory");
    });
}

}  // namespace probe

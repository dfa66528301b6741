#pragma once

#include "models/frontend/tensix_thread.h"

namespace tilesim {

// A FIFO from BRISC to one TRISC, through which BRISC can also wait for that TRISC to run out of work.
class PcBuffer {
public:
    PcBuffer(Scheduler& scheduler, TensixThread& thread) : thread_(thread), changed_(scheduler) {}

    Reply push(const Access& access, uint32_t value);
    Reply pop(const Access& access);
    // Ends once the TRISC is waiting for a word and its thread is idle.
    Reply wait_until_starved(const Access& access);

private:
    TensixThread& thread_;
    Ring<uint32_t, 16> words_;
    bool reader_waits_ = false;
    Signal changed_;
};

}  // namespace tilesim

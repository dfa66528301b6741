#pragma once

#include "sim/run/hang/needs.h"

namespace tilesim {

// An entry for each bank, semaphore, mutex, mailbox and buffer in use, and for an ELF job's completion word.
std::vector<ReportedWait> describe_shared_state(const Standstill& tile);

}  // namespace tilesim

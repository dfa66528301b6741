// What writes and atomics do to the memory at their target.
#pragma once

#include <bit>

#include "models/noc/packet.h"
#include "models/spec/chip_spec.h"

namespace tilesim {

// An atomic works within one aligned line of L1.
constexpr uint32_t kAtomicBytes = 16;

bool is_atomic_operation(uint32_t operation, NocVersion version);

// Returns the word that was at the request's address.
uint32_t apply_atomic(const Request& request, uint8_t* line);

// Calls `visit(offset, bytes)` for each run of a write's enabled bytes.
void for_each_run(const Request& request, const auto& visit) {
    if (request.enables == Request::kAllBytes) {
        visit(0U, request.bytes);
        return;
    }
    for (uint64_t rest = request.enables; rest != 0; rest &= rest + (rest & -rest)) {
        const uint32_t first = std::countr_zero(rest);
        visit(first, static_cast<uint32_t>(std::countr_one(rest >> first)));
    }
}

}  // namespace tilesim

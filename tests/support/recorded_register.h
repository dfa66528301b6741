#pragma once

#include <utility>
#include <vector>

#include "models/state/tensix_state.h"

namespace tilesim::test {

// A page of registers that remembers each store's address and value.
struct RecordedRegisters : RegisterBlock {
    RecordedRegisters(TensixState& state, uint32_t page) { state.bus.map(page, 4096, *this, {Core::Host}, 1); }

    Reply load(const Access& /*access*/) override { return Reply::done(); }
    Reply store(const Access& access, uint32_t value) override {
        stores.emplace_back(access.address, value);
        return Reply::done();
    }
    std::string describe(uint32_t /*address*/) const override { return {}; }

    std::vector<std::pair<uint32_t, uint32_t>> stores;
};

}  // namespace tilesim::test

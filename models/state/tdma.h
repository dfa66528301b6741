// What the packers and unpackers share with the TDMA registers and SETDMAREG, on chips that document it.
#pragma once

#include <array>

#include "models/sched/ring.h"
#include "models/spec/basics.h"

namespace tilesim {

// What one packer tells of the tiles that it has finished. Sizes are in 16-byte words.
struct PackedTiles {
    struct Tile {
        uint16_t size = 0;
        uint32_t zero_rows = 0;  // a bit for each row of a compressed tile that held only zeros
    };

    void finish(unsigned thread, Tile tile, bool counts_header, bool is_queued) {
        last = tile;
        last_thread = thread;
        total_size[thread] += tile.size + (counts_header ? 1 : 0);
        if (is_queued && !queue.full()) {
            queue.push(tile);
        }
    }
    uint16_t last_size(unsigned thread) const { return thread == last_thread ? last.size : 0; }

    Tile last;
    unsigned last_thread = 0;
    std::array<uint16_t, kThreadCount> total_size{};
    uint16_t address_offset = 0;  // for Add_l1_dest_addr_offset
    Ring<Tile, 4> queue;          // its depth is inferred
};

struct TdmaState {
    // For PACR_SETREG: where in the register space it writes, before the instruction's own part.
    uint32_t pack_register_base(unsigned select) const {
        return (pack_register_addresses >> (20 + 2 * select) & 3) << 18 |
               (pack_register_addresses >> 10 * select & 0x3ff) << 2;
    }

    std::array<PackedTiles, 4> packers{};
    uint32_t pack_register_addresses = 0;
    std::array<uint16_t, 4> pack_value_scales{};  // by the low two bits of the output format
    uint32_t unpack_register_address = 0;         // as written to the clock gate's register
    std::array<uint32_t, 2> unpacker_messages{};  // what UNPACR_NOP's register writes have counted
};

}  // namespace tilesim

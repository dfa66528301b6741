#pragma once

#include <bit>
#include <vector>

#include "models/events/events.h"
#include "models/formats/accumulate.h"
#include "models/formats/encode.h"
#include "models/sched/ring.h"
#include "models/state/tdma.h"

namespace tilesim {

struct PackSettings;

constexpr uint32_t rows_holding(uint32_t datums) { return (datums + kColumns - 1) / kColumns; }

// Bytes of a compressed tile, and their place in L1.
struct PackedSection {
    uint32_t address = 0;
    std::vector<uint8_t> bytes;
};

// An instruction on its way through the packer, or up to four rows of one that has more.
struct PackJob {
    // Bytes bound for L1: some from `packed`, and then zeros.
    struct Output {
        uint32_t address = 0;
        uint32_t bytes = 0;
        uint32_t zeros = 0;
    };

    uint32_t row_at(unsigned interface) const { return first_row + interface * row_step; }

    Issue issue;
    // From the packer.
    Cycle reads_at = 0;
    Cycle writes_at = 0;

    // From start().
    const PackSettings* sampled = nullptr;  // only from PackRuns, which also follows the tile position itself
    // These are all false for most jobs, which then take the short way through each stage.
    struct alignas(uint64_t) Unusual {
        bool any() const { return std::bit_cast<uint64_t>(*this) != 0; }

        bool datums = false;    // they need work between the two conversions
        bool may_move = false;  // the output waits until the tile's address has settled
        bool moves_tile = false;
        bool sets_register = false;
        bool regroups = false;  // the blocks that share an exponent are not its rows
        std::array<bool, 3> spare{};
    } unusual;
    bool is_plain = false;  // it has whole rows, no zeros of its own, and nothing unusual
    bool opens_tile = false;
    bool ends_tile = false;
    bool tells_size = false;    // of its tile, to the TDMA registers
    bool has_sequel = false;    // another job of its instruction
    bool holds_output = false;  // it stays in the packer until the next PACR starts
    bool hangs = false;
    uint32_t context = 0;
    uint32_t zero_datums = 0;  // after the rows
    uint32_t zero_blocks = 0;  // the exponents that those have
    uint32_t columns = 0;      // a bit for each datum of a row that is packed
    uint32_t row_datums = 0;   // how many those are, with the row's padding
    uint32_t interfaces = 0;   // a bit for each row to read
    uint32_t rows = 0;         // how many those are
    uint32_t first_row = 0;
    uint32_t row_step = 0;
    uint32_t tile_word = 0;  // where in L1 the tile goes, if this job opens or moves it

    // Only with read interfaces.
    uint32_t cycles = 0;  // for which it occupies the packer
    uint32_t dst_half = 0;
    uint32_t first_mask_row = 0;
    uint32_t first_mask_face = 0;

    // Only from PackRuns.
    uint32_t packer = 0;
    uint64_t number = 0;
    std::array<uint16_t, kReadInterfaces> kept_columns{};
    uint8_t descale = 0;
    bool continues_row = false;  // for compression, whatever its instruction says

    // Set as the job is converted.
    Adder adder = Adder::None;
    Output datums;
    Output exponents;
    PackedRows packed;

    // Most jobs touch none of the rest.
    struct TileEnd {
        uint32_t cycles = 0;  // in place of the job's own
        uint32_t latency = 0;
        uint32_t tile_cycles = 0;
        uint32_t contended_tile_cycles = 0;
    } end;
    uint32_t source_address = 0;  // when it packs from L1
    uint32_t register_address = 0;
    uint32_t register_value = 0;
    uint32_t moved_by = 0;  // in bytes, modulo 2^32
    struct {
        DataFormat format = DataFormat::Float32;
        uint8_t bits = 32;
    } described;  // only while data flow is observed
    struct {
        PackedTiles::Tile tile;
        bool counts_header = false;
        bool is_queued = false;
    } told;
    std::vector<PackedSection> compressed;
};

using PackQueue = Ring<PackJob, 32>;

}  // namespace tilesim

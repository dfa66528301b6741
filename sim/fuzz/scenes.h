// A program is a run of scenes. Each draws and sets all the configuration that it depends on, then draws instructions.
// They keep to what the documentation defines and the peer implements.
#pragma once

#include "models/events/events.h"
#include "sim/fuzz/builder.h"

namespace tilesim::fuzz {

Program generate(uint64_t seed, Arch arch);

void unpack_scene(Builder& b);
void matrix_scene(Builder& b);
void move_scene(Builder& b);
void half_move_scene(Builder& b);
void bank_scene(Builder& b);
void vector_scene(Builder& b);
void pack_scene(Builder& b);
void scalar_scene(Builder& b);
void config_scene(Builder& b);
void sync_scene(Builder& b);

// Brings Dst, the vector registers and lane flags, and the held Src banks out to L1.
void bring_state_out(Builder& b);

// What scenes share.

enum class Content : uint8_t { Random, Ones };

// Unpacks a tile and hands the bank to the matrix unit, which must have room for it.
void unpack_to_src(Builder& b, Src src, DataFormat format, Content content = Content::Random);
void unpack_to_dst(Builder& b, bool wide);
// Fills the first 64 rows with Float32 or Float16_b datums, among which none is shunned.
using Shunned = bool (*)(uint32_t datum);
void fill_dst_without(Builder& b, bool wide, Shunned shunned);
void release_bank(Builder& b, Src src);

// Copies rows of Dst to new memory, bit for bit.
void pack_raw(Builder& b, bool wide, uint32_t first_row, uint32_t rows, std::string_view name);

void clear_address_counters(Builder& b, uint32_t units);
// Draws counter instructions that move channel 0's Y, Z and W by a little, and channel 1's Y if `output_too`.
void stir_address_counters(Builder& b, uint32_t units, bool output_too);

// The steps, in rows, that the matrix and vector units' counters may take.
struct RowSteps {
    uint32_t src_a;
    uint32_t src_b;
    uint32_t dst;
    bool fidelity;
};
constexpr uint32_t kAddressModifiers = 8;
// Zeroes the counters, and redraws some address modifiers. Returns a source of modifier numbers.
std::function<uint32_t()> draw_address_modifiers(Builder& b, RowSteps steps);

// Issues instructions of one unit through MOP or REPLAY. They must be right in any order and number.
void issue_expanded(Builder& b, const std::function<uint32_t()>& draw);

}  // namespace tilesim::fuzz

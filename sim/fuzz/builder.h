#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "isa/fields.h"
#include "models/spec/basics.h"
#include "models/spec/data_format.h"
#include "sim/fuzz/program.h"
#include "sim/fuzz/random.h"

namespace tilesim::fuzz {

constexpr uint32_t kRowDatums = 16;
constexpr uint32_t kWordBytes = 16;  // the unit of the unpackers' and the packer's L1 addresses
constexpr uint32_t kPackerUnit = 4;  // in the address counter instructions, after the two unpackers

// Appends steps to a program, and remembers what later steps need to know to stay within defined behaviour.
class Builder {
public:
    Builder(uint64_t seed, Arch chip) : arch(chip), random(seed) { program.arch = chip; }

    bool has(Opcode opcode) const { return has_instruction(arch, static_cast<uint32_t>(opcode) << 24); }

    template <typename Op>
    void push(const Op& op) {
        push_word(op.encode(arch));
    }
    void push_word(uint32_t word) { push_word(word, instruction_info(word).unit); }
    void push_word(uint32_t word, Unit unit);
    void store(uint32_t address, uint32_t value);
    void capture(uint32_t address, std::string_view name);

    uint32_t get(ConfigField field) { return field.on(arch).extract(word(field.on(arch).word).bits); }
    uint32_t get(ThreadField field) const {
        return field.on(arch).extract(thread_config_[thread][field.on(arch).word]);
    }

    // These add nothing if the field is known to hold the value, or if the chip lacks it.
    void set(ConfigField field, uint32_t value);
    void set(ConfigField field, DataFormat format) { set(field, static_cast<uint32_t>(format)); }
    void set(ThreadField field, uint32_t value);
    void set_thread_word(uint32_t index, uint32_t value);
    // For the words that the peer cannot read, and so cannot change in part.
    void set_word(uint32_t index, uint32_t value);
    void forget_word(uint32_t index) { word(index).known = 0; }

    void set_gpr(uint32_t gpr, uint32_t value);

    // Returns the address of zeroed memory. `bytes_at` is valid until the next allocation.
    uint32_t allocate(uint32_t bytes, std::string_view name);
    std::span<uint8_t> bytes_at(uint32_t address, uint32_t bytes);

    // The shrinker keeps or drops the steps as one. A named routine also sets its fields whatever they held.
    void together(const std::function<void()>& add, std::string_view routine = {});

    // Whether the next scene sees Dst as 32 bits wide.
    bool draw_width() { return fixed_width ? *fixed_width : random.one_in(2); }

    Arch arch;
    Random random;
    Program program;
    uint8_t thread = 0;
    std::optional<bool> fixed_width;
    uint32_t dst_base = 0;  // scenes work on the rows just after it
    bool swizzled = false;
    bool used_vector_unit = false;
    bool has_invalid_rows = false;
    std::array<std::deque<DataFormat>, 2> banks;  // of SrcA and SrcB: those that the matrix unit holds, current first

private:
    struct Word {
        uint32_t bits = 0;
        uint32_t known = ~0U;
    };

    Word& word(uint32_t index);
    void add(Step step);

    std::array<std::array<Word, 256>, 2> config_{};
    std::array<std::array<uint32_t, 256>, kThreadCount> thread_config_{};
    std::optional<size_t> group_start_;
    std::string_view routine_;
};

}  // namespace tilesim::fuzz

#pragma once

#include <cstdint>
#include <vector>

// The few RISC-V instructions that the host writes itself.
namespace tilesim {

constexpr uint32_t kConfigRegisters = 0xFFEF0000;  // where such code finds the Tensix configuration

// JAL, without a link. The offset is signed, and reaches 1 MiB either way.
constexpr uint32_t encode_jump(uint32_t offset) {
    return 0x6F | (offset & 0xFF000) | (offset & 0x800) << 9 | (offset & 0x7FE) << 20 | (offset & 0x100000) << 11;
}

// Straight-line RISC-V code that moves words. It holds an address in t0 and a value in t1.
class RiscvEncoder {
public:
    void emit(uint32_t word) { words.push_back(word); }

    void set_address(uint32_t address) { add(kAddress, load_upper(kAddress, address)); }
    void set_value(uint32_t value) { add(kValue, load_upper(kValue, value)); }
    void use_value() { add(kValue, 0); }  // the core waits for a load only when it uses the result

    void store() { store_at(0); }
    // These overwrite the address.
    void load(uint32_t address) { emit(load_upper(kAddress, address) << 20 | kAddress << 15 | kValue << 7 | kLw); }
    void store(uint32_t address) { store_at(load_upper(kAddress, address)); }

    void park() { emit(encode_jump(0)); }

    std::vector<uint32_t> words;

private:
    static constexpr uint32_t kAddress = 5;
    static constexpr uint32_t kValue = 6;
    static constexpr uint32_t kLui = 0x37;
    static constexpr uint32_t kAddi = 0x13;
    static constexpr uint32_t kLw = 0x2003;
    static constexpr uint32_t kSw = 0x2023;

    // Emits LUI, and returns the 12 bits that remain to be added.
    uint32_t load_upper(uint32_t destination, uint32_t value) {
        emit(((value + 0x800) & ~0xfffU) | destination << 7 | kLui);
        return value & 0xfff;
    }
    void add(uint32_t reg, uint32_t low) { emit(low << 20 | reg << 15 | reg << 7 | kAddi); }
    void store_at(uint32_t low) { emit(low >> 5 << 25 | kValue << 20 | kAddress << 15 | low % 32 << 7 | kSw); }
};

}  // namespace tilesim

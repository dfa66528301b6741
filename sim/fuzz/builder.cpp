#include "sim/fuzz/builder.h"

#include <utility>

#include "models/spec/chip_spec.h"

namespace tilesim::fuzz {

void Builder::add(Step step) {
    step.thread = thread;
    step.joined = group_start_ && *group_start_ < program.steps.size();
    step.routine = routine_;
    program.steps.push_back(step);
}

void Builder::push_word(uint32_t word, Unit unit) { add({.unit = unit, .value = word}); }

void Builder::store(uint32_t address, uint32_t value) {
    add({.kind = Step::Kind::Store, .address = address, .value = value});
}

void Builder::capture(uint32_t address, std::string_view name) {
    add({.kind = Step::Kind::Capture, .address = address, .value = allocate(sizeof(uint32_t), name)});
}

Builder::Word& Builder::word(uint32_t index) {
    const bool is_global = index >= chip_of(arch).first_global_config_word;
    return config_[is_global ? 0 : get(cfg::CFG_STATE_ID_StateID)][index];
}

void Builder::set(ConfigField named, uint32_t value) {
    const FieldPlace field = named.on(arch);
    Word& current = word(field.word);
    const uint32_t bits = field.insert(current.bits, value);
    const uint32_t stale = routine_.empty() ? (bits ^ current.bits) | ~current.known : ~0U;
    for (uint32_t byte = 0; byte < 4; ++byte) {
        const uint32_t mask = field.mask() >> 8 * byte & 0xff;
        if ((stale >> 8 * byte & mask) != 0) {
            const op::Rmwcib0 first{.mask = mask, .value = bits >> 8 * byte & mask, .index = field.word};
            push_word(first.encode() + (byte << 24));
        }
    }
    current = {bits, current.known | field.mask()};
}

void Builder::set(ThreadField named, uint32_t value) {
    if (const FieldPlace field = named.on(arch); named.exists_on(arch)) {
        set_thread_word(field.word, field.insert(thread_config_[thread][field.word], value));
    }
}

void Builder::set_thread_word(uint32_t index, uint32_t value) {
    if (std::exchange(thread_config_[thread][index], value) != value || !routine_.empty()) {
        push(op::Setc16{.index = index, .value = value});
    }
}

void Builder::set_word(uint32_t index, uint32_t value) {
    constexpr uint32_t kStagingGpr = 63;
    if (Word& current = word(index); current.bits != value || current.known != ~0U || !routine_.empty()) {
        current = {value};
        together([&] {
            set_gpr(kStagingGpr, value);
            push(op::Wrcfg{.gpr = kStagingGpr, .index = index});
        });
    }
}

void Builder::set_gpr(uint32_t gpr, uint32_t value) {
    for (uint32_t half = 0; half < 2; ++half, value >>= 16) {
        push(
            op::Setdmareg{.value_high = value >> 14 & 3, .value_low = value & 0x3fff, .half_register = 2 * gpr + half});
    }
}

uint32_t Builder::allocate(uint32_t bytes, std::string_view name) {
    const uint32_t address = Program::kMemoryAddress + program.memory.size();
    program.memory.resize(program.memory.size() + (bytes + kWordBytes - 1) / kWordBytes * kWordBytes);
    program.areas.push_back({address, name});
    return address;
}

std::span<uint8_t> Builder::bytes_at(uint32_t address, uint32_t bytes) {
    return std::span(program.memory).subspan(address - Program::kMemoryAddress, bytes);
}

void Builder::together(const std::function<void()>& add, std::string_view routine) {
    if (group_start_) {
        return add();
    }
    group_start_ = program.steps.size();
    routine_ = routine;
    add();
    group_start_.reset();
    routine_ = {};
}

}  // namespace tilesim::fuzz

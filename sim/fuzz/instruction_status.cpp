#include "sim/fuzz/instruction_status.h"

#include <algorithm>

#include "sim/fuzz/runner.h"
#include "sim/fuzz/scenes.h"

namespace tilesim::fuzz {
namespace {

struct Setting {
    const NamedField* field;
    uint32_t value;
};

// Every value of a narrow field, and each bit of a wide one.
std::vector<uint32_t> values_of(unsigned width) {
    std::vector<uint32_t> values;
    for (uint64_t value = 1; value >> width == 0; value += width <= 4 ? 1 : value) {
        values.push_back(value);
    }
    return values;
}

// Both unpackers and the packer are set up, and the matrix unit holds one bank of each Src file.
Builder ready_tile(Arch arch) {
    static const auto make = [](Arch chip) {
        Builder b(0, chip);
        unpack_to_src(b, Src::A, DataFormat::Float16_b, Content::Ones);
        unpack_to_src(b, Src::B, DataFormat::Float16_b, Content::Ones);
        clear_address_counters(b, 3);
        b.push(op::Setadcxx{.units = 3, .x_end = kRowDatums - 1});
        pack_raw(b, false, 0, 4, "a packed tile");
        return b;
    };
    static const PerArch<Builder> ready{make(Arch::Blackhole), make(Arch::Wormhole)};
    return ready[arch];
}

Outcome run_words(Arch arch, std::initializer_list<uint32_t> words) {
    Builder b = ready_tile(arch);
    for (const uint32_t word : words) {
        b.push_word(word);
    }
    return run_here(b.program);
}

// Takes the feature out of "MVMUL with FEATURE is not modelled (...)".
std::string missing_feature(uint32_t word, const std::string& message) {
    const std::string prefix = std::string(instruction_info(word).mnemonic) + " with ";
    const size_t end = message.find(" is not modelled");
    return message.starts_with(prefix) ? message.substr(prefix.size(), end - prefix.size()) : "some operands";
}

// Runs the word under each setting in turn, all in one program, and halves the list if that stops early.
void find_stops(Arch arch, uint32_t word, std::span<const Setting> settings,
                const std::function<void(const Setting&, const Outcome&)>& on_stop) {
    Builder b = ready_tile(arch);
    const auto try_with = [&](auto field, uint32_t value) {
        const uint32_t before = b.get(field);
        b.set(field, value);
        b.push_word(word);
        b.set(field, before);
    };
    for (const auto& [field, value] : settings) {
        field->per_thread ? try_with(ThreadField::at(field->place), value)
                          : try_with(ConfigField::at(field->place), value);
    }
    const Outcome outcome = run_here(b.program);
    if (outcome.ending != Outcome::Ending::Done && settings.size() == 1) {
        on_stop(settings.front(), outcome);
    } else if (outcome.ending != Outcome::Ending::Done) {
        find_stops(arch, word, settings.first(settings.size() / 2), on_stop);
        find_stops(arch, word, settings.subspan(settings.size() / 2), on_stop);
    }
}

// Those that can be made at all.
const std::vector<Setting>& possible_settings(Arch chip) {
    static const auto find = [](Arch arch) {
        std::vector<Setting> all;
        for (const NamedField& field : config_fields(arch)) {
            for (const uint32_t value : field.place.width <= 4 ? values_of(field.place.width) : std::vector{1U}) {
                all.push_back({&field, value});
            }
        }
        std::set<const NamedField*> impossible;
        find_stops(arch, op::Nop{}.encode(), all,
                   [&](const Setting& setting, const Outcome&) { impossible.insert(setting.field); });
        std::erase_if(all, [&](const Setting& setting) { return impossible.contains(setting.field); });
        return all;
    };
    static const PerArch<std::vector<Setting>> possible{find(Arch::Blackhole), find(Arch::Wormhole)};
    return possible[chip];
}

std::vector<uint32_t> operand_variations(uint32_t word, Arch arch) {
    std::vector<uint32_t> words{word};
    for (const OperandInfo& operand : operand_layout(word, arch)) {
        for (const uint32_t value : values_of(operand.width)) {
            words.push_back(word ^ value << operand.shift);
        }
    }
    return words;
}

}  // namespace

InstructionStatus probe_instruction(Opcode opcode, Arch arch) {
    const auto is_modelled = [arch](uint32_t word) {
        return run_words(arch, {word}).ending != Outcome::Ending::Refused;
    };
    // Some need several operands to be set at once.
    const uint32_t bare = static_cast<uint32_t>(opcode) << 24;
    uint32_t narrow_set = bare;
    for (const OperandInfo& operand : operand_layout(bare, arch)) {
        narrow_set |= operand.width <= 4 ? operand.extract(~0U) << operand.shift : 0;
    }
    std::vector<uint32_t> candidates = operand_variations(bare, arch);
    std::ranges::copy(operand_variations(narrow_set, arch), std::back_inserter(candidates));
    const auto simplest = std::ranges::find_if(candidates, is_modelled);
    if (simplest == candidates.end()) {
        return {};
    }
    InstructionStatus status{.runs = true};
    const auto note = [&](const Outcome& outcome) {
        if (outcome.ending == Outcome::Ending::Refused) {
            status.missing.insert(missing_feature(*simplest, outcome.message));
        }
    };
    for (const uint32_t word : operand_variations(*simplest, arch)) {
        note(run_words(arch, {word}));
    }
    const bool moves_data = instruction_info(*simplest).unit >= Unit::Mover;
    if (moves_data && run_words(arch, {*simplest, *simplest, *simplest}).ending == Outcome::Ending::Done) {
        find_stops(arch, *simplest, possible_settings(arch),
                   [&](const Setting&, const Outcome& outcome) { note(outcome); });
    }
    return status;
}

}  // namespace tilesim::fuzz

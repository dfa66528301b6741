#include "sim/diff/across_chips.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "models/isa/config_field.h"
#include "sim/job/names.h"

namespace tilesim {

namespace {

// Both chips have these, but use them in their own ways.
constexpr std::array<std::string_view, 10> kOwnPrefixes{
    "ADDR_MOD_",  // they show in the rows that instructions write
    // Wormhole's other three packers.
    "THCON_SEC0_REG8_", "THCON_SEC1_REG1_", "THCON_SEC1_REG8_", "PACK_COUNTERS_SEC1", "PACK_COUNTERS_SEC2",
    "PACK_COUNTERS_SEC3", "DEST_TARGET_REG_CFG_PACK_SEC1", "DEST_TARGET_REG_CFG_PACK_SEC2",
    "DEST_TARGET_REG_CFG_PACK_SEC3"};

// Blackhole's tags take the place of Wormhole's fields.
constexpr std::array<std::string_view, 4> kFormats{"SrcA format tag", "SrcB format tag", "ALU_FORMAT_SPEC_REG0_SrcA",
                                                   "ALU_FORMAT_SPEC_REG1_SrcB"};

bool is_lacked_by_a_chip(std::string_view field) {
    static const std::map<std::string_view, size_t> chips_with = [] {
        std::map<std::string_view, size_t> counts;
        for (const Arch arch : kArchs) {
            for (const NamedField& each : config_fields(arch)) {
                ++counts[each.name];
            }
        }
        return counts;
    }();
    const auto found = chips_with.find(field);
    return found != chips_with.end() && found->second < kArchs.size();
}

}  // namespace

std::string common_text(const TraceEvent& instruction) {
    std::vector<std::string> words = split(instruction.text, ' ');
    const std::string mnemonic = words.empty() ? "" : words.front();
    const std::string_view unit = instruction.unit;
    if (mnemonic == "SFPNOP" ||
        (unit != "unpacker" && unit != "matrix" && unit != "vector" && unit != "mover" && mnemonic != "STOREIND")) {
        return "";
    }
    if (mnemonic == "UNPACR_NOP") {
        // Wormhole hands a cleared bank over in a second instruction. What the first clears it to shows in the data.
        const bool hands_over = words.back() == "operation=7";
        words.resize(hands_over ? 0 : std::min<size_t>(words.size(), 2));
    }
    std::erase_if(words, [](const std::string& word) { return word.ends_with("=0") || word.starts_with("addr_mod="); });
    std::ranges::sort(words);  // operands come in the order of their bits
    return fmt::to_string(fmt::join(words, " "));
}

bool is_common_setting(std::string_view name) {
    const std::string_view field = name.substr(0, name.find(' '));
    return std::ranges::none_of(kFormats, [&](std::string_view each) { return each == name || each == field; }) &&
           std::ranges::none_of(kOwnPrefixes, [&](std::string_view prefix) { return field.starts_with(prefix); }) &&
           !is_lacked_by_a_chip(field);
}

}  // namespace tilesim

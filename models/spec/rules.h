#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "models/spec/arch.h"

namespace tilesim {

// Every erratum and undefined case that the models report.
enum class Rule : uint8_t {
#define RULE(name, ...) name,
#include "models/spec/rules/all.inc"
#undef RULE
};

enum class Severity : uint8_t { Error, Warning };

// How well we know what silicon does in a rule's case.
enum class Confidence : uint8_t { Documented, Reported, Inferred };

struct RuleInfo {
    Rule rule;
    std::string_view id;
    Severity severity;
    Confidence confidence;
    std::string_view source;
    std::string_view message;
    std::string_view advice;
    std::optional<Arch> only_on = std::nullopt;

    bool applies_to(Arch arch) const { return only_on.value_or(arch) == arch; }
};

std::span<const RuleInfo> all_rules();
const RuleInfo& rule_info(Rule rule);
std::string_view name_of(Severity severity);
std::string_view name_of(Confidence confidence);

}  // namespace tilesim

#include "models/spec/rules.h"

#include <array>

namespace tilesim {
namespace {

constexpr RuleInfo kRules[] = {
#define RULE(name, id, severity, confidence, source, message, ...) \
    {Rule::name, id, Severity::severity, Confidence::confidence, source, message, __VA_ARGS__},
#include "models/spec/rules/all.inc"
#undef RULE
};

}  // namespace

std::span<const RuleInfo> all_rules() { return kRules; }

const RuleInfo& rule_info(Rule rule) { return kRules[static_cast<unsigned>(rule)]; }

std::string_view name_of(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

std::string_view name_of(Confidence confidence) {
    constexpr std::array<std::string_view, 3> kNames = {"documented", "reported", "inferred"};
    return kNames[static_cast<unsigned>(confidence)];
}

}  // namespace tilesim

#include "sim/run/finding_log.h"

#include <utility>

#include "models/isa/tensix.h"

namespace tilesim {

namespace {

// A detail is a sentence of its own, or a phrase to put in brackets.
std::string particulars(std::string_view detail) {
    const std::string text(detail);
    return text.empty() ? "" : text.ends_with('.') ? " " + text : " (" + text + ")";
}

}  // namespace

void FindingLog::on(const Finding& event) {
    const Issue* issue = event.cause.issue;
    const Origin origin = event.cause.origin;
    const uint32_t thread = issue == nullptr ? kThreadCount : issue->thread;
    const auto [position, is_new] =
        positions_.try_emplace({event.rule, origin.core, thread, origin.pc}, findings_.size());
    if (!is_new) {
        ++findings_[position->second].count;
        return;
    }
    const RuleInfo& rule = rule_info(event.rule);
    findings_.push_back({
        .rule = std::string(rule.id),
        .severity = std::string(name_of(rule.severity)),
        .confidence = std::string(name_of(rule.confidence)),
        .message = std::string(rule.message) + particulars(event.detail),
        .advice = std::string(rule.advice),
        .thread = std::string(issue == nullptr ? name_of(origin.core) : thread_name(thread)),
        .instruction = issue == nullptr ? "" : disassemble_tensix(issue->word, issue->arch),
        .cycle = event.cycle,
        .pc = origin.pc,
    });
}

std::vector<ReportedFinding> FindingLog::take(const SourceMap& sources) {
    for (const auto& [key, position] : std::exchange(positions_, {})) {
        findings_[position].source = sources.find(std::get<Core>(key), findings_[position].pc);
    }
    return std::exchange(findings_, {});
}

}  // namespace tilesim

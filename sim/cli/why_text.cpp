#include "sim/cli/why_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/run/text.h"

namespace tilesim {
namespace {

using namespace why;

constexpr size_t kPathLines = 18;
constexpr size_t kLeadSettings = 5;

std::string setting_text(const SettingReport& setting) {
    std::string text = fmt::format("{} = {}", setting.name, setting.value);
    if (!setting.setter) {
        return text;
    }
    const DeedReport& by = *setting.setter;
    return fmt::format("{}, set by {} at cycle {} ({}{}{}{})", text, by.name, by.cycle, by.source,
                       by.api_call.empty() ? "" : ", ", by.api_call,
                       by.kernel.empty() ? "" : ", in kernel " + by.kernel);
}

// The setting that says most about a step, under the end of its name.
std::string main_setting(const StepReport& step) {
    const auto rank = [](const SettingReport& setting) {
        return !setting.setter || setting.value == "0"                                           ? 0
               : setting.is_relevant                                                             ? 4
               : setting.role == "accumulation"                                                  ? 3
               : setting.role != "format"                                                        ? 0
               : std::isdigit(setting.value[0]) != 0 || setting.name.ends_with("In_data_format") ? 1
                                                                                                 : 2;
    };
    const auto best = std::ranges::max_element(step.settings, {}, rank);
    if (best == step.settings.end() || rank(*best) == 0) {
        return {};
    }
    const size_t prefix = best->name.starts_with("THCON_SEC") ? std::string_view("THCON_SEC0_REG0_").size() : 0;
    return fmt::format("{}={} ({})", best->name.substr(prefix), best->value, best->setter->source);
}

std::string change_of(const StepReport& step) {
    return step.before.text.empty() ? step.after.text : step.before.text + " -> " + step.after.text;
}

struct Line {
    std::array<std::string, 6> columns;
    std::string remark;
    bool is_lead = false;
};

// The packer's two steps share a line, and a run of like steps is folded.
std::vector<Line> path_lines(const Explanation& explanation) {
    std::vector<Line> lines;
    const StepReport* previous = nullptr;
    size_t folded = 0;
    for (const PathEntry& entry : explanation.path) {
        if (!entry.step) {
            lines.push_back({.remark = entry.remark});
            previous = nullptr;
            continue;
        }
        const StepReport& step = explanation.steps[*entry.step];
        const bool is_lead = !explanation.verdicts.empty() && explanation.verdicts[0].step == entry.step;
        const bool is_alike =
            previous != nullptr && previous->deed.name == step.deed.name && previous->deed.source == step.deed.source;
        if (is_alike && step.after.place == "the packer") {
            lines.back().is_lead |= is_lead;
            continue;
        }
        if (is_alike && !is_lead && step.action == previous->action && previous->after.place == step.after.place) {
            if (folded++ == 0) {
                lines.emplace_back();
            }
            lines.back().remark = fmt::format("{} like it, back to cycle {}: {}", counted(folded, "more step"),
                                              step.deed.cycle, change_of(step));
            continue;
        }
        folded = 0;
        previous = &step;
        lines.push_back({{std::to_string(step.deed.cycle), step.deed.name, step.after.place, change_of(step),
                          step.deed.source, main_setting(step)},
                         {},
                         is_lead});
    }
    return lines;
}

// Keeps both ends of a long path, and the lead step with its neighbours.
void shorten(std::vector<Line>& lines) {
    const auto size = static_cast<ptrdiff_t>(lines.size());
    const ptrdiff_t lead = std::ranges::find(lines, true, &Line::is_lead) - lines.begin();
    if (lines.size() <= kPathLines) {
        return;
    }
    const ptrdiff_t reach = lead == size ? 8 : 4;
    std::vector<Line> kept;
    size_t dropped = 0;
    for (ptrdiff_t at = 0; at < size; ++at) {
        if (at < reach || at >= size - reach || (lead < size && at >= lead - 3 && at <= lead + 4)) {
            dropped = 0;
            kept.push_back(lines[at]);
            continue;
        }
        if (dropped++ == 0) {
            kept.emplace_back();
        }
        kept.back().remark = fmt::format("{} more; --all shows them", counted(dropped, "line"));
    }
    lines = std::move(kept);
}

std::string path_text(const Explanation& explanation, bool whole) {
    std::vector<Line> lines = path_lines(explanation);
    if (!whole) {
        shorten(lines);
    }
    lines.insert(lines.begin(), {{"cycle", "step", "wrote", "before -> after", "source", "steered by (set at)"}});
    std::array<size_t, 6> widths{};
    for (const Line& line : lines) {
        for (size_t i = 0; i < widths.size(); ++i) {
            widths[i] = std::max(widths[i], line.columns[i].size());
        }
    }
    std::string text;
    for (const Line& line : lines) {
        std::string row =
            fmt::format("{} {:>{}}  {}", line.is_lead ? '>' : ' ', line.columns[0], widths[0], line.remark);
        for (size_t i = 1; line.remark.empty() && i < widths.size(); ++i) {
            row += fmt::format("{:{}}  ", line.columns[i], widths[i]);
        }
        text += printable(row.substr(0, row.find_last_not_of(' ') + 1)) + "\n";
    }
    return text;
}

// Such as "x[5,0] to x[5,31] (32)".
std::string inputs_text(const std::vector<std::string>& inputs) {
    std::vector<std::string> groups;
    for (auto first = inputs.begin(); first != inputs.end();) {
        const std::string buffer = first->substr(0, first->rfind('[') + 1);
        const auto end = std::find_if(first + 1, inputs.end(), [&](const std::string& name) {
            return buffer.empty() || !name.starts_with(buffer);
        });
        groups.push_back(end - first <= 3 ? fmt::format("{}", fmt::join(first, end, ", "))
                                          : fmt::format("{} values from {} to {}", end - first, *first, end[-1]));
        first = end;
    }
    return fmt::format("{}", fmt::join(groups, "; "));
}

std::string step_text(const StepReport& step, size_t index) {
    const auto value = [](const ValueReport& each) {
        return each.text.empty() ? "?" : fmt::format("{} ({})", each.text, each.bits);
    };
    const auto line = [](const std::string& text) { return printable(text) + "\n"; };
    const DeedReport& deed = step.deed;
    std::string text = line(fmt::format("#{} cycle {}, {}{}: {}", index, deed.cycle, deed.who,
                                        deed.worker.empty() ? "" : " on core " + deed.worker, deed.instruction));
    text += line(fmt::format("    at {} {} {}", deed.source, deed.api_call, deed.kernel));
    text += line(
        fmt::format("    {}: {} from {} to {}", step.action, step.after.place, value(step.before), value(step.after)));
    for (const OperandReport& operand : step.operands) {
        text += line(fmt::format(
            "    {} {} = {}, {}", operand.is_accumulator ? "onto" : "reads", operand.value.place, value(operand.value),
            operand.steps.empty() ? operand.origin : fmt::format("from #{}", fmt::join(operand.steps, " and #"))));
    }
    for (const SettingReport& setting : step.settings) {
        text += line("    " + setting_text(setting));
    }
    for (const std::string& finding : step.findings) {
        text += line("    finding " + finding);
    }
    return text;
}

}  // namespace

std::string why_text(const Explanation& explanation, bool whole) {
    const auto paragraph = [](std::string_view head, const std::string& text) {
        return wrapped(head, printable(text));
    };
    std::string text = printable(fmt::format("{} is {}{}", explanation.element, explanation.actual_text,
                                             !explanation.expected  ? "; the job expects no value"
                                             : explanation.is_wrong ? ", expected " + explanation.expected_text
                                                                    : ", as expected")) +
                       "\n\n";
    for (const std::string& remark : explanation.remarks) {
        text += paragraph("note     ", remark);
    }
    if (!explanation.verdicts.empty()) {
        const Verdict& lead = explanation.verdicts[0];
        const std::string_view head = lead.is_certain ? "lost     " : lead.may_be_intended ? "notable  " : "suspect  ";
        text += paragraph(head, fmt::format("{}", fmt::join(lead.sentences, " ")));
        size_t shown = 0;
        for (const SettingReport& setting : explanation.steps[lead.step].settings) {
            if (setting.is_relevant && (shown < kLeadSettings || whole)) {
                text += paragraph(shown++ == 0 ? "steered  " : "         ", setting_text(setting));
            }
        }
        text +=
            lead.may_be_intended
                ? paragraph("note     ", "Correct kernels do this too. An \"expect\" would tell whether it is a fault.")
                : paragraph("change   ", lead.advice);
        for (const Verdict& other : std::span(explanation.verdicts).subspan(1)) {
            text += paragraph("or       ", other.sentences[0]);
        }
    } else if (explanation.remarks.empty()) {
        text += paragraph("note     ", "No step shows a sign of losing the value.");
    }
    if (!explanation.inputs.empty()) {
        text += paragraph("inputs   ", inputs_text(explanation.inputs) +
                                           (explanation.is_complete ? "" : "; and others that were not followed"));
    }
    text += "\n" + path_text(explanation, whole);
    for (size_t index = 0; whole && index < explanation.steps.size(); ++index) {
        text += "\n" + step_text(explanation.steps[index], index);
    }
    return text;
}

}  // namespace tilesim

#include "sim/analysis/why/explanation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "sim/analysis/why/wording.h"

namespace tilesim::why {
namespace {

using Kind = Derivation::Kind;

constexpr size_t kMostNodes = 6000;
constexpr size_t kMostNodesOfOverwritten = 400;
constexpr size_t kMostVerdicts = 3;
constexpr double kWorthMentioning = 50;

// The operand that the result owes most to.
const Use* main_use(const Node& node) {
    if (node.accumulator && !node.accumulator->is_invalid &&
        (!node.accumulator->writers.empty() || node.accumulator->is_unrecorded) &&
        (node.made.kind != Kind::Maximum || node.accumulator->number() == node.after.number) &&
        node.accumulator->number() != 0) {
        return &*node.accumulator;
    }
    const bool in_pairs =
        node.made.kind == Kind::Products || (node.made.kind == Kind::Maximum && node.operands.size() > kColumns);
    const Use* best = nullptr;
    double best_share = -INFINITY;
    for (size_t i = 0; i < node.operands.size(); i += in_pairs ? 2 : 1) {
        const Use* use = &node.operands[i];
        const double value = use->number().value_or(0);
        double share =
            node.made.kind == Kind::Maximum ? value : std::abs(value * (in_pairs ? use[1].number().value_or(0) : 1));
        if (node.made.kind == Kind::Function) {  // the data, rather than a coefficient
            const Node* writer = use->writers.empty() ? nullptr : use->writers[0];
            share = writer == nullptr || writer->made.kind == Kind::Constant ? -1
                                                                             : static_cast<double>(writer->step->cycle);
        }
        use += node.made.kind == Kind::Products && value == 1 ? 1 : 0;
        if (best == nullptr || share > best_share) {
            best = use;
            best_share = share;
        }
    }
    return best;
}

class Builder {
public:
    Builder(Explanation& explanation, const Wording& wording) : explanation_(explanation), wording_(wording) {}

    size_t add_step(const Node& node) {
        const auto [known, is_new] = indices_.try_emplace(&node, explanation_.steps.size());
        if (is_new) {
            explanation_.steps.push_back(wording_.step(node));
        }
        return known->second;
    }

    void remark(std::string text) { explanation_.path.push_back({std::nullopt, std::move(text)}); }

    void add_way_to(const Node& node) {
        std::vector<const Node*> way;
        for (const Node* at = &node; at != nullptr; at = at->reader) {
            way.push_back(at);
        }
        std::for_each(way.rbegin(), way.rend(), [&](const Node* each) {
            note_skip(*each->used_as);
            add_to_path(*each);
        });
    }

    void add_way_from(const Use* use) {
        while (use != nullptr && !use->writers.empty()) {
            note_skip(*use);
            // Of two halves, the high one says more.
            const auto high = std::ranges::find_if(
                use->writers, [&](const Node* node) { return node->step->writes_cell(use->datum.cells[0]); });
            const Node& next = high == use->writers.end() ? *use->writers[0] : **high;
            if (&next != use->writers[0]) {
                add_to_path(*use->writers[0]);
            }
            add_to_path(next);
            use = main_use(next);
        }
        if (use != nullptr) {
            const ValueReport value = wording_.value(use->datum, use->reading);
            remark(fmt::format("from {}{}{}", wording_.origin(*use), value.text.empty() || use->is_invalid ? "" : " = ",
                               use->is_invalid ? "" : value.text));
        }
    }

    void link_operands() {
        for (const auto& [node, index] : indices_) {
            std::vector<OperandReport>& operands = explanation_.steps[index].operands;
            for (size_t i = 0; i < operands.size(); ++i) {
                for (const Node* writer :
                     (operands[i].is_accumulator ? *node->accumulator : node->operands[i]).writers) {
                    if (const auto known = indices_.find(writer); known != indices_.end()) {
                        operands[i].steps.push_back(known->second);
                    }
                }
            }
        }
    }

private:
    void add_to_path(const Node& node) {
        const size_t step = add_step(node);
        if (const std::string& worker = explanation_.steps[step].deed.worker;
            std::exchange(worker_, worker) != worker) {
            remark("on core " + worker + ":");
        }
        explanation_.path.push_back({step});
    }

    void note_skip(const Use& use) {
        if (use.skips != nullptr) {
            remark(fmt::format("{} accumulations since cycle {}, of which only the first and the last were recorded",
                               fmt::group_digits(use.skips->steps), use.skips->span.from));
        }
    }

    Explanation& explanation_;
    const Wording& wording_;
    std::map<const Node*, size_t> indices_;
    std::string worker_;  // of the path's last step
};

void list_inputs(const Lineage& lineage, const Use& root, const PreparedJob& prepared, Explanation& explanation) {
    std::set<std::pair<const Placement*, std::optional<size_t>>> inputs;
    const auto visit = [&](const Use& use) {
        explanation.is_complete &= !use.is_unrecorded && use.skips == nullptr;
        if (use.writers.empty() && !use.is_unrecorded && !use.is_invalid) {
            if (const std::optional<Element> input = input_at(prepared, use.datum, use.worker)) {
                inputs.emplace(input->placement, input->index);
            }
        }
    };
    visit(root);
    for (const Node& node : lineage.nodes()) {
        std::ranges::for_each(node.operands, visit);
        if (node.accumulator) {
            visit(*node.accumulator);
        }
    }
    for (const auto& [placement, index] : inputs) {
        const Job& job = prepared.job();
        const bool is_ambiguous = std::ranges::count(job.buffers, placement->buffer->name, &Buffer::name) > 1;
        explanation.inputs.push_back((is_ambiguous ? job.groups[placement->buffer->kernel].name + "." : "") +
                                     Element{placement, index}.name());
    }
}

// A broken rule can leave a unit in a state that spoils later steps, of which none is at fault itself.
void mention_earlier_errors(const RunResult& result, Cycle until, Explanation& explanation) {
    std::set<std::string_view> known;
    for (const StepReport& step : explanation.steps) {
        known.insert(step.findings.begin(), step.findings.end());
    }
    for (const ReportedFinding& finding : result.findings) {
        if (finding.is_error() && finding.cycle < until && known.insert(finding.rule).second) {
            explanation.remarks.push_back(
                fmt::format("At cycle {}, {} broke a hardware rule off this path, which may be the cause. {}: {}",
                            finding.cycle, finding.instruction, finding.rule, finding.message));
        }
    }
}

Target target_of(const Element& element, const RunResult& result) {
    const Buffer& buffer = element.buffer();
    return {actual_value(element, result),
            buffer.expect ? std::optional(buffer.expect->at(element.index.value())) : std::nullopt, buffer.tolerance};
}

}  // namespace

Explanation explain(Job& job, std::string_view element_text, bool whole) {
    const PreparedJob prepared(job);
    const Element choice = parse_element(prepared, element_text);
    Replays replays(job, prepared, whole);
    const Element element = choose_element(prepared, replays.result(), choice);
    const Target target = target_of(element, replays.result());
    Step host;
    host.worker = job.groups[element.buffer().kernel].workers.front();
    const Datum datum = datum_of(element, host.worker);
    host.cycle = replays.end_of_launch(job.groups[element.buffer().kernel].launch);
    host.order = UINT64_MAX;

    std::optional<Lineage> lineage;
    const Use* root = nullptr;
    std::vector<Suspect> suspects;
    const auto go_further = [&] {
        const bool is_settled = !whole && !suspects.empty() && suspects[0].weight >= kConvincing;
        return !is_settled && !lineage->gaps().empty() &&
               replays.record_up_to(lineage->gaps()[0].worker, lineage->gaps()[0].last, lineage->gaps()[0].sum);
    };
    do {
        root = &lineage.emplace(replays).follow(datum, {{}, target.actual}, host, kMostNodes);
        suspects = find_suspects(*lineage, replays, target);
    } while (go_further());

    const Wording wording(replays, element);
    Explanation explanation{element.name(),
                            wording.number(target.actual),
                            target.expected ? wording.number(*target.expected) : "",
                            target.actual,
                            target.expected,
                            target.is_wrong()};
    if (replays.result().status == RunResult::Status::Hang) {
        explanation.remarks.push_back("The job did not finish: " + replays.result().hang_message +
                                      ". tilesim run says who waits for what.");
    }
    if (root->writers.empty() && !root->is_unrecorded) {
        explanation.remarks.push_back(
            fmt::format("Nothing wrote it: no pack and no NoC write reached {}.", place_text(datum)));
    }
    list_inputs(*lineage, *root, prepared, explanation);

    Builder builder(explanation, wording);
    if (suspects.empty()) {
        builder.add_way_from(root);
    } else {
        const Suspect& lead = suspects[0];
        builder.add_way_to(*lead.node);
        if (lead.sign == Suspect::Sign::Overwrite) {
            builder.remark("the value that it replaced:");
            builder.add_way_from(
                &lineage->follow(lead.node->made.result, lead.node->before, *lead.node->step, kMostNodesOfOverwritten));
        } else {
            builder.add_way_from(lead.use != nullptr ? lead.use : main_use(*lead.node));
        }
    }
    for (const Suspect& suspect : suspects) {
        const bool is_first = explanation.verdicts.empty();
        if (!is_first && (explanation.verdicts[0].is_certain || suspect.may_be_intended ||
                          suspect.weight < kWorthMentioning || explanation.verdicts.size() == kMostVerdicts)) {
            break;
        }
        const size_t step = builder.add_step(*suspect.node);
        Verdict verdict = verdict_on(suspect, explanation.steps[step], wording, target);
        verdict.step = step;
        if (std::ranges::count(explanation.verdicts, verdict.sign, &Verdict::sign) == 0) {
            explanation.verdicts.push_back(std::move(verdict));
        }
    }
    if (explanation.verdicts.empty() && explanation.is_wrong && !root->writers.empty()) {
        explanation.remarks.push_back(
            explanation.is_complete
                ? "No step changed the value: it is a faithful copy of what the path below ends at. If that is the "
                  "wrong element, check the tile indices and addresses on the way. If an operation is missing from "
                  "the path, check its Dst index, and that its init was the last to run."
                : "No step that was followed lost the value. --all follows it further.");
    }
    if (explanation.is_wrong && (suspects.empty() || suspects[0].weight < kConvincing)) {
        mention_earlier_errors(replays.result(), host.cycle, explanation);
    }
    if (whole) {
        for (const Node& node : lineage->nodes()) {
            builder.add_step(node);
        }
    }
    builder.link_operands();
    return explanation;
}

}  // namespace tilesim::why

#include "sim/regress/twin.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/job/expectation_reader.h"

namespace tilesim {

namespace {

Tensor values_of(const Output& output) { return output.tensor ? *output.tensor : tensor_of_bytes(output.raw_bytes); }

}  // namespace

Twin::Twin(const Node& node) {
    for (const Node& member : node.members()) {
        if (!same_name(member.key(), "atol") && !same_name(member.key(), "rtol")) {
            add_overrides(member, member.key());
        }
    }
    if (overrides_.empty()) {
        node.fail(R"(say what the second run changes, as in {"chip": "wormhole"})");
    }
    tolerance_ = {read_allowance(node["atol"]), read_allowance(node["rtol"])};
}

// `--set same_as.compute.math_fidelity=LoFi` makes nested objects, which spell the same path.
void Twin::add_overrides(const Node& node, const std::string& path) {
    if (!node.is_object()) {
        overrides_.push_back(assignment(path, node));
        return;
    }
    for (const Node& member : node.members()) {
        add_overrides(member, path + "." + member.key());
    }
}

std::string Twin::name() const { return fmt::to_string(fmt::join(overrides_, ", ")); }

std::string Twin::disagreement(const RunResult& own, const RunResult& twin) const {
    if (own.outputs.empty()) {
        throw InputError("same_as compares outputs, and the job has none");
    }
    for (const Output& output : own.outputs) {
        const auto other = std::ranges::find(twin.outputs, output.name, &Output::name);
        const std::string how = other == twin.outputs.end() ? "it is no output there" : disagreement(output, *other);
        if (!how.empty()) {
            return fmt::format("{} differs with {}: {}", output.name, name(), how);
        }
    }
    return "";
}

std::string Twin::disagreement(const Output& own, const Output& twin) const {
    const Tensor here = values_of(own);
    const Tensor there = values_of(twin);
    if (here.shape() != there.shape() || here.element().dtype != there.element().dtype) {
        return "it has another shape or type there";
    }
    const Comparison comparison = compare(there, here, tolerance_);
    if (comparison.wrong == 0) {
        return "";
    }
    const WrongValue& first = comparison.first_wrong.front();
    return fmt::format("{} of {} values; {}{} is {:.9g} here and {:.9g} there", comparison.wrong, comparison.total,
                       own.name, to_text(first.index), first.expected, first.actual);
}

}  // namespace tilesim

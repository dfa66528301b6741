#include "sim/regress/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/job/files.h"
#include "sim/job/node.h"

namespace tilesim {

namespace {

constexpr uint64_t kMaxCases = 10'000'000;
constexpr size_t kMaxListedValues = 1024;
constexpr size_t kMaxAxes = 32;

Overrides read_assignments(const Node& node) {
    Overrides overrides;
    for (const Node& member : node.members()) {
        overrides.push_back(assignment(member.key(), member));
    }
    return overrides;
}

// A list, such as a shape, reads as 32x64.
std::string label_of(const Node& value) {
    if (!value.is_list()) {
        return value.is_text() ? value.text() : value.json();
    }
    std::vector<std::string> parts;
    std::ranges::transform(value.items(), std::back_inserter(parts), label_of);
    return fmt::to_string(fmt::join(parts, "x"));
}

bool fits_in_case_name(const std::string& text) {
    return !text.empty() && std::ranges::none_of(text, [](unsigned char c) { return c < ' ' || c == ',' || c == '='; });
}

}  // namespace

std::string assignment(const std::string& path, const Node& value) {
    return path + "=" + (value.is_text() ? value.text() : value.json());
}

Sweep::Axis::Axis(const Node& node) : name(split(node.key(), '.').back()) {
    if (!fits_in_case_name(name)) {
        node.fail(R"(an axis needs a name with no "," or "=")");
    }
    if (!node.is_object()) {
        paths = {node.key()};
        read_values(node);
        return;
    }
    node.allow_keys({"set", "values", "from", "to"});
    for (const Node& path : node["set"].items()) {
        paths.push_back(path.text());
    }
    if (paths.empty() && !node["values"].is_object()) {
        paths = {node.key()};
    }
    if (node["from"] || node["to"]) {
        node.refuse({"values"}, R"(an axis has either "values", or "from" and "to")");
        first = node.required("from").integer(0, INT64_MAX);
        size = node.required("to").integer(first, first + kMaxCases - 1) - first + 1;
    } else {
        read_values(node.required("values"));
    }
}

void Sweep::Axis::read_values(const Node& node) {
    const std::vector<Node> listed = node.is_object() ? node.members() : node.items();
    size = listed.size();
    if (size == 0 || size > kMaxListedValues) {
        node.fail(fmt::format("an axis lists 1 to {} values, and this one has {}", kMaxListedValues, size));
    }
    for (const Node& value : listed) {
        const std::string text = node.is_object() ? value.key() : label_of(value);
        if (!fits_in_case_name(text) || (value.is_object() && !node.is_object())) {
            value.fail(R"(this cannot be part of a case's name; give names with no "," or "=", )"
                       R"(as in "values": {"NAME": VALUE})");
        }
        if (find_name(text, {labels.begin(), labels.end()})) {
            value.fail(fmt::format("the axis has the value {} twice", in_quotes(text)));
        }
        labels.push_back(text);
        Overrides& overrides = values.emplace_back(paths.empty() ? read_assignments(value) : Overrides{});
        for (const std::string& path : paths) {
            overrides.push_back(assignment(path, value));
        }
    }
}

std::string Sweep::Axis::label(uint64_t place) const {
    return labels.empty() ? std::to_string(first + place) : labels[place];
}

uint64_t Sweep::Axis::find(const std::string& label) const {
    if (!labels.empty()) {
        return choose_names(name, {label}, {labels.begin(), labels.end()}).front();
    }
    const std::optional<uint64_t> number = parse_unsigned(label);
    if (!number || *number < first || *number - first >= size) {
        throw InputError(
            fmt::format("{} runs from {} to {}, so it cannot be {}", name, first, first + size - 1, in_quotes(label)));
    }
    return *number - first;
}

Sweep::Sweep(const std::filesystem::path& job_file, const Overrides& overrides) {
    Document document(job_file, read_job_text(job_file));
    for (const std::string& each : overrides) {
        if (same_name(each.substr(0, each.find_first_of(".=")), "sweep")) {
            document.set(each);
        }
    }
    const Node sweep = Node(document)["sweep"];
    if (!sweep) {
        return;
    }
    sweep.allow_keys({"axes", "exclude", "adjust"});
    read_axes(sweep.required("axes"));
    for (const Node& exclusion : sweep["exclude"].items()) {
        exclusions_.push_back(read_condition(exclusion));
    }
    for (const Node& adjustment : sweep["adjust"].items()) {
        adjustment.allow_keys({"when", "set"});
        adjustments_.emplace_back(read_condition(adjustment.required("when")),
                                  read_assignments(adjustment.required("set")));
    }
    for (uint64_t index = 0; is_excluded(index);) {
        if (++index == size_) {
            sweep["exclude"].fail("this excludes every case");
        }
    }
}

void Sweep::read_axes(const Node& node) {
    const std::vector<Node> members = node.members();
    if (members.empty() || members.size() > kMaxAxes) {
        node.fail(fmt::format("a sweep has 1 to {} axes, and this one has {}", kMaxAxes, members.size()));
    }
    for (const Node& member : members) {
        Axis axis(member);
        for (Axis& slower : axes_) {
            if (same_name(slower.name, axis.name)) {
                member.fail(fmt::format(R"(two axes are called {}; rename one, as in "NAME": {{"set": PATH, ...}})",
                                        in_quotes(axis.name)));
            }
            slower.stride *= axis.size;
        }
        size_ *= axis.size;
        if (size_ > kMaxCases) {
            member.fail(fmt::format("with this axis the sweep has {} cases, and the limit is {}",
                                    fmt::group_digits(size_), fmt::group_digits(kMaxCases)));
        }
        axes_.push_back(std::move(axis));
    }
}

Sweep::Condition Sweep::read_condition(const Node& node) const {
    Condition condition;
    for (const Node& member : node.members()) {
        Term& term = condition.emplace_back(Term{member.blame([&] { return find_axis(member.key()); })});
        for (const Node& value : member.is_list() ? member.items() : std::vector{member}) {
            const std::string text = label_of(value);
            term.places.push_back(value.blame([&] { return axes_[term.axis].find(text); }));
        }
    }
    return condition;
}

size_t Sweep::find_axis(const std::string& name) const {
    Names names;
    for (const Axis& axis : axes_) {
        names.emplace_back(axis.name);
    }
    return choose_names("axis", {split(name, '.').back()}, names).front();
}

bool Sweep::holds(const Condition& condition, uint64_t index) const {
    return std::ranges::all_of(
        condition, [&](const Term& term) { return std::ranges::count(term.places, axes_[term.axis].place_in(index)); });
}

bool Sweep::is_excluded(uint64_t index) const {
    return std::ranges::any_of(exclusions_, [&](const Condition& condition) { return holds(condition, index); });
}

std::string Sweep::label(uint64_t index) const {
    std::string text;
    for (const Axis& axis : axes_) {
        text += (text.empty() ? "" : ",") + axis.name + "=" + axis.label(axis.place_in(index));
    }
    return text;
}

Overrides Sweep::overrides(uint64_t index) const {
    Overrides all;
    for (const Axis& axis : axes_) {
        const uint64_t place = axis.place_in(index);
        if (axis.labels.empty()) {
            std::ranges::transform(axis.paths, std::back_inserter(all),
                                   [&](const std::string& path) { return path + "=" + axis.label(place); });
        } else {
            std::ranges::copy(axis.values[place], std::back_inserter(all));
        }
    }
    for (const auto& [condition, overrides] : adjustments_) {
        if (holds(condition, index)) {
            std::ranges::copy(overrides, std::back_inserter(all));
        }
    }
    return all;
}

uint64_t Sweep::find(const std::string& label) const {
    std::vector<uint64_t> parts(axes_.size());
    for (const std::string& term : label.empty() ? std::vector<std::string>{} : split(label, ',')) {
        const std::vector<std::string> sides = split(term, '=');
        if (is_empty() || sides.size() != 2) {
            throw InputError(is_empty() ? "the job has no sweep" : "expected AXIS=VALUE, found " + in_quotes(term));
        }
        const size_t axis = find_axis(sides[0]);
        parts[axis] = axes_[axis].find(sides[1]) * axes_[axis].stride;
    }
    return std::accumulate(parts.begin(), parts.end(), uint64_t{0});
}

}  // namespace tilesim

#include "sim/job/expectation_reader.h"

#include <fmt/core.h>

#include <cmath>

#include "sim/job/job_parts.h"
#include "sim/job/npy.h"
#include "sim/job/number_formats.h"
#include "sim/job/reduction_setup.h"

namespace tilesim {

namespace {

Tolerance read_tolerance(const Node& node, const Buffer& buffer) {
    Tolerance tolerance{read_allowance(node["atol"]), read_allowance(node["rtol"]), read_allowance(node["ulps"])};
    if (buffer.codec == nullptr) {
        node.refuse({"ulps"}, "this key is for tensors, not for the format \"raw\"");
    } else {
        tolerance.format = &reference::format_named(buffer.codec->name);
    }
    if (const Node least = node["pcc"]) {
        tolerance.correlation = least.number();
        if (!(least.number() > 0 && least.number() <= 1)) {
            least.fail("a correlation to reach is above 0, and at most 1");
        }
    }
    const bool has_allowance = node["atol"] || node["rtol"] || node["ulps"];
    const Node mode = node["compare"];
    const bool is_exact = mode && mode.choice("comparison", {"exact", "bound"}) == 0;
    if (is_exact) {
        node.refuse({"atol", "rtol", "ulps", "pcc"}, "an exact comparison has no tolerance");
    } else if (mode && !buffer.reduction) {
        mode.fail(
            R"(only a reference reduction has a bound, as in "expect": {"reduce": "x", "op": "sum", "dim": "row"})");
    } else if (mode || (!has_allowance && !node["pcc"])) {
        tolerance.bound = buffer.reduction;
    }
    tolerance.checks_each_value = has_allowance || mode || !node["pcc"];
    return tolerance;
}

// The tensors that the host loads, the latest first, so that a name means the one of this kernel.
class LoadedTensors {
public:
    explicit LoadedTensors(const Job& job) {
        for (size_t place = job.buffers.size(); place-- > 0;) {
            if (job.buffers[place].input || job.buffers[place].fill) {
                names_.push_back(job.buffers[place].name);
                places_.push_back(place);
            }
        }
    }

    bool has(const Node& name) const { return find_name(name.text(), names_).has_value(); }
    size_t find(const Node& name) const {
        const auto exact = std::ranges::find(names_, name.text());
        return places_[exact != names_.end() ? exact - names_.begin() : name.choice("input", names_)];
    }

private:
    Names names_;
    std::vector<size_t> places_;
};

ReduceAxis read_axis(const Node& node) {
    if (const auto alias = find_name(node.text(), {"REDUCE_ROW", "REDUCE_COL", "REDUCE_SCALAR"})) {
        return static_cast<ReduceAxis>(*alias);
    }
    const Names known(kReduceAxisNames.begin(), kReduceAxisNames.end());
    return same_name(node.text(), "col") ? ReduceAxis::Column : static_cast<ReduceAxis>(node.choice("dim", known));
}

const reference::NumberFormat& read_number_format(const Node& node) {
    const std::string name = node.text();
    return *node.blame([&] { return &find_number_format(name); });
}

void read_steps(const Node& node, Reduction& reduction) {
    if (const Node order = node["order"]) {
        const std::string name = order.text();
        reduction.order = order.blame([&] { return find_order(name); });
    }
    if (const Node format = node["format"]) {
        reduction.step_format = &read_number_format(format);
        reduction.precision.step_bits = std::min(reduction.precision.step_bits, reduction.step_format->bits);
    }
}

void read_mask(const Node& node, const LoadedTensors& inputs, Job& job, Reduction& reduction) {
    const bool is_buffer = inputs.has(node) || is_identifier(node.text());
    const Tensor values = is_buffer ? stored_values(job.buffers[inputs.find(node)])
                                    : node.blame([&] { return read_npy(input_file(node, job)); });
    node.blame([&] {
        reduction.mask.emplace(values, reduction.data.shape());
        return neutral_value(reduction.operation, *reduction.step_format);
    });
}

Reduction read_reduction(const Node& node, const Buffer& output, Job& job) {
    node.allow_keys({"reduce", "op", "dim", "order", "format", "mask", "scale", "scaler", "each_tile", "math_format"});
    const LoadedTensors inputs(job);
    Reduction reduction = reduction_of(job, inputs.find(node.required("reduce")), output);
    Names operations(reference::kOperationNames.begin(), reference::kOperationNames.end());
    operations.emplace_back("avg");
    const size_t chosen = node.required("op").choice("operation", operations);
    const bool is_average = chosen == reference::kOperationNames.size();
    reduction.operation = is_average ? reference::Operation::Sum : static_cast<reference::Operation>(chosen);
    reduction.axis = read_axis(node.required("dim"));
    reduction.each_tile = node["each_tile"].flag();
    read_steps(node, reduction);
    if (const Node mask = node["mask"]) {
        read_mask(mask, inputs, job, reduction);
    }
    if (const Node scaler = node["scaler"]) {
        node.refuse({"scale"}, R"(give "scale" or "scaler", not both)");
        take_scale_from(job, inputs.find(scaler), output, reduction);
    } else if (const Node scale = node["scale"]; scale && !std::isfinite(scale.number())) {
        scale.fail("expected a finite number");
    } else {
        set_scale(job, scale ? scale.number() : is_average ? 1.0 / reduction.lanes() : 1, output, reduction);
    }
    if (const Node format = node["math_format"]) {
        reduction.precision.partial_bits = std::min(read_number_format(format).bits, reduction.precision.dst_bits);
    }
    return reduction;
}

void read_reference(const Node& node, Buffer& output, Job& job) {
    const Node expect = node["expect"];
    const auto reduction = std::make_shared<const Reduction>(read_reduction(expect, output, job));
    if (!node["shape"] && !output.is_input()) {
        output.shape = reduction->natural_shape();
    }
    if (!reduction->fits(output.shape)) {
        expect.fail(fmt::format("this reduction of {} gives the shape {}, but the buffer's is {}{}",
                                to_text(reduction->data.shape()), to_text(reduction->natural_shape()),
                                to_text(output.shape),
                                reduction->each_tile ? "" : R"(; "each_tile" reduces every tile alone)"));
    }
    output.expect = expect.blame([&] { return reduction->evaluate(output.shape, output.codec->element); });
    output.reduction = reduction;
}

}  // namespace

double read_allowance(const Node& node) {
    if (node && !(node.number() >= 0 && std::isfinite(node.number()))) {
        node.fail("a tolerance is a finite number, 0 or more");
    }
    return node ? node.number() : 0;
}

void read_expectations(const Node& node, Job& job) {
    const std::vector<Node> members = node.members();
    size_t place = job.buffers.size() - std::ranges::count_if(members, [](const Node& member) { return !!member; });
    for (const Node& member : members) {
        if (!member) {
            continue;
        }
        Buffer& buffer = job.buffers[place++];
        if (member["expect"].is_object()) {
            read_reference(member, buffer, job);
        }
        buffer.tolerance = read_tolerance(member, buffer);
    }
}

}  // namespace tilesim

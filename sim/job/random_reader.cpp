#include <algorithm>
#include <cmath>

#include "sim/job/expectation_reader.h"
#include "sim/job/format_reader.h"
#include "sim/reference/random.h"

namespace tilesim {

namespace {

using reference::Distribution;

constexpr double kDefaultIntegerLimit = 8;
constexpr double kDefaultSmallestMagnitude = 0x1p-8;

double read_finite(const Node& node, const Element& element, double otherwise) {
    if (node && !std::isfinite(node.number())) {
        node.fail("expected a finite number");
    }
    return node ? read_element(node, element) : otherwise;
}

reference::RandomSettings read_random_settings(const Node& node, const Element& element) {
    node.allow_keys({"distribution", "low", "high", "mean", "deviation", "signed", "seed"});
    reference::RandomSettings settings{element.is_integer() ? Distribution::Integers : Distribution::Uniform};
    if (const Node name = node["distribution"]) {
        const auto& known = reference::kDistributionNames;
        settings.distribution = static_cast<Distribution>(name.choice("distribution", {known.begin(), known.end()}));
        if (element.is_integer() && settings.distribution != Distribution::Integers) {
            name.fail("an integer format takes the distribution \"integers\"");
        }
    }
    settings.seed = node["seed"] ? node["seed"].integer(0, UINT64_MAX) : 0;
    settings.is_signed = node["signed"].flag();
    if (settings.is_signed && settings.distribution != Distribution::LogUniform) {
        node["signed"].fail("this key is for the distribution \"log_uniform\"");
    }
    if (settings.distribution == Distribution::Normal) {
        node.refuse({"low", "high"}, R"(a normal distribution has a "mean" and a "deviation", not a range)");
        settings.mean = read_finite(node["mean"], element, settings.mean);
        settings.deviation = read_finite(node["deviation"], element, settings.deviation);
        if (settings.deviation < 0) {
            node["deviation"].fail("a deviation is 0 or more");
        }
        return settings;
    }
    node.refuse({"mean", "deviation"}, "this key is for the distribution \"normal\"");
    const bool is_whole = settings.distribution == Distribution::Integers;
    const bool is_logarithmic = settings.distribution == Distribution::LogUniform;
    const double limit = is_whole ? kDefaultIntegerLimit : 1;
    const Element& ends = is_whole && !element.is_integer() ? signed_codec(DataFormat::Int32, false).element : element;
    if (!ends.holds(node["low"] ? node["low"].number() : 0) || !ends.holds(node["high"] ? node["high"].number() : 0)) {
        node.fail(R"("low" and "high" must be )" + ends.describe_range());
    }
    settings.low =
        read_finite(node["low"], ends, is_logarithmic ? kDefaultSmallestMagnitude : std::max(-limit, ends.lowest));
    settings.high = read_finite(node["high"], ends, limit);
    if (settings.low > settings.high) {
        node.fail(R"("low" is above "high"; give both)");
    }
    if (is_logarithmic && settings.low <= 0) {
        node["low"].fail(R"("log_uniform" takes a range of magnitudes above 0; "signed" gives them random signs)");
    }
    return settings;
}

}  // namespace

Tensor read_random(const Node& node, const Buffer& buffer) {
    const Element element = buffer.codec->element;
    reference::RandomValues random(read_random_settings(node, element), buffer.name);
    Tensor tensor(buffer.shape, element);
    std::ranges::generate(tensor.values(), [&] { return element.cell_of(random.next()); });
    return tensor;
}

}  // namespace tilesim

#pragma once

#include "sim/job/node.h"
#include "sim/regress/sweep.h"
#include "sim/run/run.h"

namespace tilesim {

// A job's `same_as`: a second run with some overrides, such as another chip, whose outputs must agree with the first's.
class Twin {
public:
    explicit Twin(const Node& node);  // throws InputError

    const Overrides& overrides() const { return overrides_; }
    std::string name() const;

    // One line on the first output that differs, or nothing.
    std::string disagreement(const RunResult& own, const RunResult& twin) const;

private:
    void add_overrides(const Node& node, const std::string& path);
    std::string disagreement(const Output& own, const Output& twin) const;

    Overrides overrides_;
    Tolerance tolerance_;
};

}  // namespace tilesim

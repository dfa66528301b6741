#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tilesim {

class Node;

using Overrides = std::vector<std::string>;  // each as PATH=VALUE

std::string assignment(const std::string& path, const Node& value);

// The cases that a job's `sweep` declares. A case is a number below size(), so none is ever stored.
// A job with no sweep has one case, whose label is empty.
class Sweep {
public:
    // Takes from `overrides` those that change the sweep itself. Throws InputError.
    explicit Sweep(const std::filesystem::path& job_file, const Overrides& overrides = {});

    bool is_empty() const { return axes_.empty(); }
    uint64_t size() const { return size_; }  // with the excluded cases
    bool is_excluded(uint64_t index) const;
    std::string label(uint64_t index) const;  // such as "pool=MAX,seed=3"
    Overrides overrides(uint64_t index) const;

    // The case with this label. An axis that it leaves out takes its first value. Throws InputError.
    uint64_t find(const std::string& label) const;

private:
    struct Axis {
        explicit Axis(const Node& node);
        void read_values(const Node& values);
        std::string label(uint64_t place) const;
        uint64_t find(const std::string& label) const;
        uint64_t place_in(uint64_t index) const { return index / stride % size; }

        std::string name;
        std::vector<std::string> paths;
        std::vector<std::string> labels;  // empty for a range, which counts from `first`
        std::vector<Overrides> values;
        uint64_t first = 0;
        uint64_t size = 0;
        uint64_t stride = 1;
    };

    struct Term {
        size_t axis;
        std::vector<uint64_t> places;  // any of them
    };
    using Condition = std::vector<Term>;  // all of them

    void read_axes(const Node& node);
    Condition read_condition(const Node& node) const;
    size_t find_axis(const std::string& name) const;
    bool holds(const Condition& condition, uint64_t index) const;

    std::vector<Axis> axes_;  // the last changes fastest
    std::vector<Condition> exclusions_;
    std::vector<std::pair<Condition, Overrides>> adjustments_;
    uint64_t size_ = 1;
};

}  // namespace tilesim

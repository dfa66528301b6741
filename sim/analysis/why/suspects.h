// The general signs that a step lost a value. None of them knows a kernel or a bug.
#pragma once

#include "sim/analysis/why/lineage.h"
#include "sim/job/compare.h"

namespace tilesim::why {

// The value that is being explained.
struct Target {
    bool is_expected(std::optional<double> value) const;
    bool is_wrong() const { return expected && !is_expected(actual); }

    double actual = 0;
    std::optional<double> expected;
    Tolerance tolerance;
};

struct Suspect {
    enum class Sign : uint8_t {
        Overwrite,    // it replaced the expected value, which nothing had read
        Invalidated,  // it read zero, because `other` had cleared the row's flag
        Unwritten,    // it read what nothing had written
        WrongSlot,    // the expected value lay at `elsewhere`
        Masked,
        Unmasked,
        Relu,
        Flush,
        Changed,   // a move or conversion did not preserve its value
        Rounding,  // the same, by a little
        Misread,   // it read a datum in another format than `other` wrote it in
        StaleSum,
        ExtraTerm,
        Precision,  // exact arithmetic gives `figure`
        Constant,   // `other` had replaced a constant, which was `figure`
        Skipped,    // `other` left the datum alone
        Finding,
        FirstSeen,
    };

    Sign sign;
    double weight;
    const Node* node;
    const Use* use = nullptr;  // the operand that it concerns
    const Step* other = nullptr;
    double figure = 0;
    Cell elsewhere{};
    bool may_be_intended = false;  // correct kernels do this too, and no expected value says otherwise
};

// A sign of this weight agrees with the expected value, and needs no further search.
constexpr double kConvincing = 85;

// The weightiest sign on each step, weightiest first.
std::vector<Suspect> find_suspects(const Lineage& lineage, const Replays& replays, const Target& target);

// The latest step before this one that changed the cell.
const Step* previous_writer(const History& history, Cell cell, const Step& step);
std::optional<uint32_t> setting_of(const Step& step, std::string_view name);

}  // namespace tilesim::why

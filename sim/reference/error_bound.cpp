#include "sim/reference/error_bound.h"

#include <cmath>
#include <vector>

#include "sim/reference/binary.h"

namespace tilesim::reference {

namespace {

constexpr size_t kFaceTerms = 16;
constexpr int kPhases = 4;
constexpr int kAlignedBits = 11;  // of a product beside the largest of its group, and in a sum for a 16-bit Dst
constexpr int kWideBits = 24;
constexpr size_t kLongSum = 256;  // terms

// A multiplier's input: the bits that the first phase takes, and those that all phases take.
struct Port {
    int first_bits;
    int all_bits;
};
constexpr Port kSrcA{5, 10};
constexpr Port kSrcB{7, 11};

double narrowed(double value, int bits, double smallest) {
    return std::abs(value) < smallest ? 0 : truncated(value, bits);
}

// The most that rounding changes a multiple of `grain` whose magnitude is at most `reach`.
double rounding_error(double reach, int bits, double grain) {
    const double step = last_place(reach, bits);
    return step > grain ? step / 2 : 0;
}

// An exact sum, with how far each way the hardware's may lie from it.
struct Tally {
    double positive = 0;
    double negative = 0;  // as a magnitude
    double below = 0;
    double above = 0;
    double noise = 0;  // either way
    double grain = HUGE_VAL;
    double squares = 0;  // of the terms

    void add(double value) {
        positive += std::max(value, 0.0);
        negative += std::max(-value, 0.0);
    }
    void may_change_by(double change) {
        above += std::max(change, 0.0);
        below += std::max(-change, 0.0);
    }
    double reach() const { return std::max(positive, negative); }
    double slack() const { return std::max(below, above) + noise; }

    // The worst case of a long sum can grow until it allows anything. No check should be that wide.
    Range range(size_t terms) const {
        const double sum = positive - negative;
        const double limit = terms > kLongSum ? std::max(std::abs(sum), std::sqrt(squares)) / 4 : HUGE_VAL;
        return {sum - std::min(below + noise, limit), sum + std::min(above + noise, limit)};
    }
};

class PooledSum {
public:
    PooledSum(const Precision& precision, Port data, Port weights)
        : precision_(precision),
          data_(data),
          weights_(weights),
          worth_{1, power_of_two(-data.first_bits), power_of_two(-weights.first_bits),
                 power_of_two(-data.first_bits - weights.first_bits)} {}

    Range of(std::span<const Term> terms, bool transposes) {
        faces_.reserve(terms.size() / kFaceTerms + 1);
        for (size_t first = 0; first < terms.size(); first += kFaceTerms) {
            multiply(terms.subspan(first, std::min(kFaceTerms, terms.size() - first)));
        }
        for (size_t count = 1; count <= faces_.size(); ++count) {
            const double reach = accumulate(faces_[count - 1], std::min(tally_.reach(), count * largest_face_));
            if (transposes && precision_.partial_bits < precision_.dst_bits &&
                (count % 2 == 0 || count == faces_.size())) {
                const double cut = 2 * rounding_error(reach, precision_.partial_bits, tally_.grain);
                tally_.may_change_by(tally_.positive > 0 || has_both_signs_ ? -cut : 0);
                tally_.may_change_by(tally_.negative > 0 || has_both_signs_ ? cut : 0);
            }
        }
        return tally_.range(terms.size());
    }

private:
    using ByPhase = std::array<double, kPhases>;

    struct Face {
        double top = 0;   // the power of two that its products are aligned to
        ByPhase sizes{};  // the sums of their magnitudes
    };

    std::pair<double, double> split(double value, Port port) const {
        const double held = narrowed(value, precision_.source_bits, precision_.smallest_source);
        const double first = truncated(held, port.first_bits);
        return {first, truncated(held, port.all_bits) - first};
    }

    void multiply(std::span<const Term> terms) {
        Face& face = faces_.emplace_back();
        double sum = 0;
        double size = 0;
        for (const Term& term : terms) {
            face.top = std::max(face.top, binade(std::abs(term.value) + term.error) * binade(term.weight));
            sum += term.value * term.weight;
            size += std::abs(term.value * term.weight);
            tally_.squares += term.value * term.weight * term.value * term.weight;
        }
        for (const Term& term : terms) {
            if (term.error > 0) {
                multiply_uncertain(term, face);
            } else if (term.value * term.weight != 0) {
                multiply_known(term, face);
            }
        }
        tally_.add(sum);
        largest_face_ = std::max(largest_face_, std::abs(sum));
        has_both_signs_ |= size != std::abs(sum);
    }

    void multiply_known(const Term& term, Face& face) {
        const auto [high, low] = split(term.value, data_);
        const auto [weight_high, weight_low] = split(term.weight, weights_);
        const ByPhase products{high * weight_high, low * weight_high, high * weight_low, low * weight_low};
        double kept = 0;
        for (int phase = 0; phase < std::min(precision_.phases, weight_low == 0 ? 2 : kPhases); ++phase) {
            const double size = std::abs(products[phase]);
            const double step = face.top * worth_[phase] * power_of_two(1 - kAlignedBits);
            const bool may_underflow = size < 2 * precision_.smallest_result;
            tally_.noise += may_underflow ? size : std::abs(size - nearest_multiple(size, step));
            face.sizes[phase] += size;
            kept += products[phase];
        }
        tally_.may_change_by(kept - term.value * term.weight);
        if (kept != 0) {
            tally_.grain = std::min(tally_.grain, grain_of(high + low) * grain_of(weight_high + weight_low));
        }
    }

    void multiply_uncertain(const Term& term, Face& face) {
        const double size = std::abs(term.value) + term.error;
        const double weight = std::abs(term.weight);
        const double low = last_place(size, data_.first_bits);
        const auto [weight_high, weight_low] = split(weight, weights_);
        const int phases = precision_.phases;
        const int bits = std::min(precision_.source_bits, phases > 1 ? data_.all_bits : data_.first_bits);
        const double lost = (last_place(size, bits) + precision_.smallest_source) * weight +
                            size * (weight - weight_high - (phases > 2 ? weight_low : 0)) +
                            (phases == 3 ? low * weight_low : 0);
        const double towards_zero = -std::copysign(lost, term.value * term.weight);
        tally_.may_change_by(towards_zero);
        tally_.may_change_by(std::abs(term.value) > term.error ? 0 : -towards_zero);
        tally_.noise += term.error * weight;
        const ByPhase sizes{size * weight_high, low * weight_high, size * weight_low, low * weight_low};
        for (int phase = 0; phase < phases; ++phase) {
            const double aligned = face.top * worth_[phase] * power_of_two(-kAlignedBits);
            tally_.noise += std::min(sizes[phase], std::max(aligned, 2 * precision_.smallest_result));
            face.sizes[phase] += sizes[phase];
        }
        tally_.grain = 0;
    }

    // Each phase aligns Dst and two sums of eight products to the largest of the three, adds them, and rounds.
    // Returns a limit on the magnitude that Dst then holds.
    double accumulate(const Face& face, double exact_reach) {
        const int aligned_bits = precision_.dst_bits == kWideBits ? kWideBits : kAlignedBits;
        const double grain = tally_.grain;
        const double underflow = grain < precision_.smallest_result ? precision_.smallest_result : 0;
        const double reach = exact_reach + tally_.slack() + face.sizes[1] + face.sizes[2] + face.sizes[3];
        for (int phase = 0; phase < precision_.phases; ++phase) {
            const double top = face.top * worth_[phase];
            const double rounding = 2 * rounding_error(std::max(reach, top), aligned_bits, grain) +
                                    rounding_error(reach, precision_.dst_bits, grain);
            // However large Dst is, a small addend can do little more than vanish.
            tally_.noise += rounding_error(top, aligned_bits, grain) + std::min(rounding, 3 * face.sizes[phase]) +
                            (face.sizes[phase] > 0 ? underflow : 0);
        }
        return reach;
    }

    const Precision& precision_;
    Port data_;
    Port weights_;
    ByPhase worth_;
    std::vector<Face> faces_;
    Tally tally_;
    double largest_face_ = 0;
    bool has_both_signs_ = false;
};

Range sum_in_any_order(std::span<const double> lanes, const Precision& precision) {
    Tally tally;
    for (const double value : lanes) {
        tally.add(value);
        tally.squares += value * value;
        tally.may_change_by(narrowed(value, precision.source_bits, precision.smallest_source) - value);
        tally.grain = value == 0 ? tally.grain : std::min(tally.grain, grain_of(value));
    }
    // The errors may raise the partial sums in turn, and with them the step.
    const double steps = static_cast<double>(lanes.size() - 1);
    const double first = steps * rounding_error(tally.reach(), precision.step_bits, tally.grain);
    const double reach = tally.reach() + std::min(2 * first, tally.positive + tally.negative);
    tally.noise = steps * rounding_error(reach, precision.step_bits, tally.grain);
    return tally.range(lanes.size());
}

Range product_in_any_order(std::span<const double> lanes, const Precision& precision) {
    double exact = 1;
    double held = 1;
    int bits = 1;
    for (const double value : lanes) {
        exact *= value;
        held *= narrowed(value, precision.source_bits, precision.smallest_source);
        const int digits = value == 0 ? 0 : std::ilogb(value) - std::ilogb(grain_of(value));
        bits = std::min(bits + (digits > 0 ? digits + 1 : 0), kDoubleBits + 1);
    }
    const double steps = bits <= precision.step_bits ? 0 : static_cast<double>(lanes.size() - 1);
    const double growth = std::expm1(steps * power_of_two(-precision.step_bits));
    return Range{exact, exact}.with(exact * (1 + growth)).with(held * (1 - std::min(growth, 1.0)));
}

// Widens the range to the multiples of the steps at its ends: to the next ones, or to the nearest.
Range on_grid(Range range, double low_step, double high_step, bool to_nearest) {
    const double low = range.low / low_step;
    const double high = range.high / high_step;
    return {(to_nearest ? std::ceil(low - 0.5) : std::floor(low)) * low_step,
            (to_nearest ? std::floor(high + 0.5) : std::ceil(high)) * high_step};
}

}  // namespace

Range pooled_sum(std::span<const Term> terms, Pooling pooling, const Precision& precision) {
    Precision own = precision;
    own.source_bits = std::min(own.source_bits, pooling == Pooling::OfPartials ? own.partial_bits : kWideBits);
    const Range range = PooledSum(own, kSrcA, kSrcB).of(terms, pooling == Pooling::Rows);
    return pooling == Pooling::Rows ? range.with(PooledSum(own, kSrcB, kSrcA).of(terms, false)) : range;
}

Range in_any_order(std::span<const double> lanes, Operation operation, double scale, const Precision& precision) {
    Range range{};
    if (selects(operation)) {
        std::vector<double> copy(lanes.begin(), lanes.end());
        const double chosen = reduce(copy, operation, Order::Sequential, format_named("f64"));
        const int bits = std::min(precision.source_bits, precision.partial_bits);
        range = Range{chosen, chosen}.with(narrowed(chosen, bits, precision.smallest_source));
    } else {
        range = (operation == Operation::Sum ? sum_in_any_order : product_in_any_order)(lanes, precision);
    }
    range = Range{range.low * scale, range.low * scale}.with(range.high * scale);
    for (const double end : {range.low, range.high}) {  // the product is rounded, and a store to Dst truncates
        const double rounded = nearest_multiple(end, last_place(end, precision.step_bits));
        range = range.with(rounded).with(narrowed(end, precision.dst_bits, precision.smallest_result));
    }
    return range;
}

Range packed(Range range, const NumberFormat& format, double largest_in_block) {
    // The packer rounds to the formats that have Float32's exponents, and may truncate to the others.
    const auto step = [&](double end) { return format.spacing(std::max(std::abs(end), largest_in_block)); };
    Range result = on_grid(range, step(range.low), step(range.high), format.has_infinity());
    // What is too small becomes 0, or keeps its mantissa under an exponent of 0.
    if (const double least = format.smallest_normal(); range.low < least && range.high > -least) {
        result = result.with({range.low < 0 ? -least : 0, range.high > 0 ? least : 0});
    }
    for (const double end : {result.low, result.high}) {
        result = std::abs(end) > format.highest ? result.with(format.round(end)) : result;
    }
    return result;
}

}  // namespace tilesim::reference

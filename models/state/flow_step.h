// How a unit describes one of its steps to the observers of data flow.
#pragma once

#include <memory>

#include "models/events/data_flow.h"
#include "models/state/tensix_state.h"

namespace tilesim {

using Role = Setting::Role;

// Collects settings as one thread sees them.
class Sampler {
public:
    Sampler(const TensixState& state, unsigned thread) : state_(state), thread_(thread) {}

    Arch arch() const { return state_.spec.arch; }

    // Each gives the value. A field that the chip lacks gives 0, and is left out.
    uint32_t add(Role role, ConfigField field, std::string_view label = {});
    uint32_t add(Role role, ThreadField field);
    void add_counter(Role role, std::string_view label, uint32_t value);
    void add_tag(Src src, unsigned bank);
    // The layout, and for a 16-bit access the debug bit that redirects it.
    void add_dst_view(bool wide);

    std::vector<Setting> settings;

private:
    const TensixState& state_;
    unsigned thread_;
};

constexpr Space space_of(Src src) { return src == Src::A ? Space::SrcA : Space::SrcB; }
constexpr unsigned row_of(Cell cell) { return cell.index / kColumns; }
constexpr unsigned column_of(Cell cell) { return cell.index % kColumns; }
constexpr Cell flag_cell(unsigned row) { return {Space::DstFlags, 0, row}; }
constexpr Cell cell_at(Space space, unsigned bank, unsigned row, unsigned column) {
    return {space, static_cast<uint16_t>(bank), row * kColumns + column};
}

// How Src and Dst hold numbers that came in this format.
Datum register_datum(DataFormat format, std::vector<Cell> cells = {});
Datum dst_datum(DataFormat format, unsigned high_row, unsigned column, bool wide);
// The datum that starts so many bits after `base`, without a block format's exponent.
Datum stored_datum(DataFormat format, Cell base, uint64_t first_bit, unsigned bits);
Derivation copy_of(Cell from, Cell to);
Derivation constant_in(Datum result, std::string_view note = {});

// A step is open from begin() until it is destroyed, and the unit does its work in between.
class FlowStep final : public DataFlow {
public:
    FlowStep(const TensixState& state, Interests kind, Cycle at, Cause by, Engine in)
        : DataFlow(at, by, in), state_(state), kind_(kind) {}
    FlowStep(const FlowStep&) = delete;
    FlowStep& operator=(const FlowStep&) = delete;
    ~FlowStep();

    Region l1(uint64_t address, uint64_t bytes, std::optional<DataFormat> format = {}) const;
    Region src(Src file, unsigned bank, unsigned first_row, unsigned rows) const;
    Region dst(unsigned first_row, unsigned rows) const;
    Region flags(unsigned first_row, unsigned rows) const;

    // A region joins an earlier one that it continues.
    void read(const Region& region) { read_.add(region); }
    void write(const Region& region) { written_.add(region); }

    // `sample(Sampler&)` and `make_derive()` run within this call or not at all.
    template <typename Sample, typename MakeDerive>
    void begin_lazily(const Sample& sample, const MakeDerive& make_derive) {
        sample_ = std::cref(sample);
        make_derive_ = std::cref(make_derive);
        announce();
    }
    // `derive` must hold copies of all that it needs.
    template <typename Sample, typename Function>
    void begin(const Sample& sample, const Function& derive) {
        begin_lazily(sample, [&] { return Derive(derive); });
    }

    std::vector<Setting> settings() const override;
    Derive derive() const override { return make_derive_ ? make_derive_() : Derive(); }

private:
    class Regions {
    public:
        Regions() {}  // NOLINT(modernize-use-equals-default): leaves `few_` uninitialised
        void add(const Region& region);
        std::span<Region> all() { return many_.empty() ? std::span(few_, count_) : many_; }

    private:
        static constexpr size_t kFew = 6;

        size_t count_ = 0;
        union {
            Region few_[kFew];
        };
        std::vector<Region> many_;
    };

    void announce();

    const TensixState& state_;
    Interests kind_;
    Regions read_;
    Regions written_;
    std::function<void(Sampler&)> sample_;
    std::function<Derive()> make_derive_;
    bool begun_ = false;
};

using OpenStep = std::unique_ptr<FlowStep>;

}  // namespace tilesim

#include "models/tile/dst_window.h"

#include "models/events/unmodelled.h"
#include "models/state/dst_place.h"
#include "models/state/flow_step.h"

namespace tilesim {
namespace {

enum class View : uint32_t { Float32, Int32, Float16, Bfloat16, Int16, Int8 };
constexpr uint32_t kInt8Exponent = 16;

// Dst keeps a cell's exponent below its mantissa. Moving the mantissa's bits round the same way undoes that.
uint32_t swap_fields(uint32_t cell, unsigned low_bits) {
    const uint32_t rest = cell & 0x7fff;
    return (cell & 0x8000) | ((rest >> low_bits | rest << (15 - low_bits)) & 0x7fff);
}

uint32_t to_twos_complement(uint32_t bits, uint32_t sign) { return (bits & sign) != 0 ? -(bits & (sign - 1)) : bits; }

uint32_t to_sign_magnitude(uint32_t bits, uint32_t sign) {
    return (bits & sign) != 0 ? sign | std::min(-bits & (2 * sign - 1), sign - 1) : bits;
}

// One TRISC's view at the time of an access.
class DstView {
public:
    DstView(TensixState& state, const Access& access) : state_(state), access_(access) {
        const unsigned thread = thread_of(access.client);
        const ConfigReader config(state.config, thread);
        if (config.is_set(cfg::RISC_DEST_ACCESS_CTRL_SEC_no_swizzle[thread])) {
            throw Unmodelled("a core's access to Dst with no_swizzle is not modelled", access.cause.origin);
        }
        view_ = static_cast<View>(config.get(cfg::RISC_DEST_ACCESS_CTRL_SEC_fmt[thread]));
        is_signed_ = !config.is_set(cfg::RISC_DEST_ACCESS_CTRL_SEC_unsigned_int[thread]);
        layout_ = DstLayout::read(config);
    }

    bool exists() const { return view_ <= View::Int8; }
    uint32_t datum_bytes() const { return view_ <= View::Int32 ? 4 : view_ == View::Int8 ? 1 : 2; }

    uint32_t read(uint32_t address) const {
        const auto [row, column] = locate(address);
        const OpenStep step = open(row, column, false);
        const uint32_t cell = state_.dst.rows[row.high][column];
        switch (view_) {
            case View::Float16: return swap_fields(cell, 5);
            case View::Bfloat16: return swap_fields(cell, 8);
            case View::Int16: return is_signed_ ? to_twos_complement(cell, 0x8000) & 0xffff : cell;
            case View::Int8:
                return (is_signed_ ? to_twos_complement((cell >> 8 & 0x80) | (cell >> 5 & 0x7f), 0x80) : cell >> 5) &
                       0xff;
            default:
                const uint32_t word =
                    swap_fields(cell, 8) << 16 | state_.dst.rows[row.high + DstLayout::kLowHalfOffset][column];
                return view_ == View::Int32 ? to_twos_complement(word, 0x80000000) : word;
        }
    }

    void write(uint32_t address, uint32_t value) const {
        const auto [row, column] = locate(address);
        const OpenStep step = open(row, column, true);
        state_.dst.valid[row.flag] = true;
        switch (view_) {
            case View::Float16: return set(row.high, column, swap_fields(value, 10));
            case View::Bfloat16: return set(row.high, column, swap_fields(value, 7));
            case View::Int16:
                return set(row.high, column, is_signed_ ? to_sign_magnitude(value & 0xffff, 0x8000) : value);
            case View::Int8: return set(row.high, column, int8_cell(value & 0xff));
            default:
                const uint32_t word = view_ == View::Int32 ? to_sign_magnitude(value, 0x80000000) : value;
                set(row.high, column, swap_fields(word >> 16, 7));
                set(row.high + DstLayout::kLowHalfOffset, column, word);
        }
    }

private:
    OpenStep open(DstPlace row, unsigned column, bool writes) const {
        if (!state_.events.wants(interest::kScalarFlow)) {
            return nullptr;
        }
        auto step =
            std::make_unique<FlowStep>(state_, interest::kScalarFlow, access_.cycle, access_.cause, Engine::Scalar);
        const bool wide = datum_bytes() == 4;
        for (const Region& region :
             {step->dst(row.high, 1), wide ? step->dst(row.high + DstLayout::kLowHalfOffset, 1) : Region{}}) {
            writes ? step->write(region) : step->read(region);
        }
        step->write(step->flags(row.flag, writes ? 1 : 0));
        using enum DataFormat;
        const DataFormat format = view_ == View::Float16 ? Float16
                                  : view_ == View::Int32 ? Int32
                                  : view_ == View::Int16 ? UInt16
                                  : view_ == View::Int8  ? Int8
                                                         : Float32;
        const auto sample = [&](Sampler& sampler) {
            sampler.add(Role::Format, cfg::RISC_DEST_ACCESS_CTRL_SEC_fmt[thread_of(access_.client)]);
            sampler.add_dst_view(wide);
        };
        step->begin(sample, [=](Cell cell) {
            return cell.space == Space::DstFlags ? constant_in({{cell}})
                   : column_of(cell) == column
                       ? constant_in(dst_datum(format, row.high, column, wide), "a core stores it")
                       : Derivation{};
        });
        return step;
    }

    std::pair<DstPlace, unsigned> locate(uint32_t address) const {
        const unsigned datum = (address - DstWindow::kAddress) / datum_bytes();
        const bool wide = datum_bytes() == 4 || (state_.debug_features & TensixState::kNarrowDstIsHighHalf) != 0;
        return {place_of(datum / kColumns, layout_, wide), datum % kColumns};
    }

    // The card leaves bit 7 set in the magnitude of a negative number.
    uint32_t int8_cell(uint32_t byte) const {
        const bool negative = is_signed_ && byte >= 0x80;
        return (negative ? 0x8000 | to_sign_magnitude(byte, 0x80) << 5 : byte << 5) | (byte != 0 ? kInt8Exponent : 0);
    }

    void set(unsigned row, unsigned column, uint16_t cell) const {
        state_.dst.rows[row][column] = cell;
        state_.events.emit(DstWritten{access_.cycle, access_.cause, row, state_.dst.rows[row], state_.dst.valid[row]});
    }

    TensixState& state_;
    const Access& access_;
    View view_;
    bool is_signed_;
    DstLayout layout_;
};

}  // namespace

Reply DstWindow::load(const Access& access) {
    const DstView view(state_, access);
    if (!view.exists()) {
        state_.events.report(access.cycle, access.cause, Rule::DstAccessFormat);
    }
    uint32_t word = 0;
    for (uint32_t at = 0; at < 4; at += view.datum_bytes()) {
        word |= view.read(access.address + at) << 8 * at;
    }
    return Reply::fleeting(word);
}

Reply DstWindow::store(const Access& access, uint32_t value) {
    const DstView view(state_, access);
    const bool several_allowed = access.client == Core::Trisc2;
    if (!view.exists() || access.bytes < view.datum_bytes() ||
        (access.bytes > view.datum_bytes() && !several_allowed)) {
        state_.events.report(access.cycle, access.cause, Rule::DstAccessFormat);
        return Reply::done();
    }
    for (uint32_t at = 0; at < access.bytes; at += view.datum_bytes()) {
        view.write(access.address + at, value >> 8 * at);
    }
    return Reply::done();
}

}  // namespace tilesim

#include <algorithm>

#include "models/spec/traits/vector.h"
#include "sim/fuzz/scenes.h"
#include "sim/fuzz/values.h"

namespace tilesim::fuzz {
namespace {

using enum Opcode;

constexpr uint32_t kWritableRegisters = 8;
constexpr uint32_t kZeroRegister = 9;
constexpr uint32_t kOneRegister = 10;
constexpr uint32_t kFlagStackDepth = 8;

// What bits 23 to 8 of an instruction hold.
enum class Operands : uint8_t { None, Vc, VcVb, VcSmall, VcByte, VcSigned, VcAny, Three, Sum, Product, Bf16 };

struct Form {
    Opcode opcode;
    uint32_t modes;  // a bit for each
    Operands operands;
    bool needs_gaps = false;  // hardware misses its dependence on a neighbour
};

template <typename... Mode>
constexpr uint32_t modes(Mode... mode) {
    return ((1U << mode) | ...);
}

constexpr Form kForms[] = {
    {Sfpmad, modes(0, 1, 2, 3), Operands::Three},
    {Sfpmad, modes(0), Operands::Three},
    {Sfpadd, modes(0, 1, 2, 3), Operands::Sum},
    {Sfpmul, modes(0, 1), Operands::Product},
    {Sfpmul24, modes(0, 1), Operands::Product},
    {Sfpmuli, modes(0), Operands::Bf16},
    {Sfpaddi, modes(0), Operands::Bf16},
    {Sfplutfp32, modes(2), Operands::None},
    {Sfpdivp2, modes(0, 1), Operands::VcSigned},
    {Sfpexexp, modes(0, 1, 2, 10), Operands::Vc},
    {Sfpexman, modes(0, 1), Operands::Vc},
    {Sfpiadd, modes(0, 2, 4, 6, 8, 10), Operands::Vc, true},
    {Sfpiadd, modes(1, 5, 9), Operands::VcAny, true},
    {Sfpshft, modes(0, 2), Operands::Vc, true},
    {Sfpshft, modes(1, 3, 5, 7), Operands::VcSigned, true},
    {Sfpmov, modes(0, 1, 2), Operands::Vc},
    {Sfpabs, modes(0, 1), Operands::Vc},
    {Sfpand, modes(0), Operands::Vc},
    {Sfpand, modes(1), Operands::VcVb, true},
    {Sfpor, modes(0), Operands::Vc},
    {Sfpor, modes(1), Operands::VcVb, true},
    {Sfpxor, modes(0), Operands::Vc},
    {Sfpnot, modes(0), Operands::Vc},
    {Sfplz, modes(0, 2, 4), Operands::Vc},
    {Sfpsetexp, modes(0, 2), Operands::Vc},
    {Sfpsetexp, modes(1), Operands::VcByte},
    {Sfpsetman, modes(0, 1), Operands::Vc},
    {Sfpsetsgn, modes(0), Operands::Vc, true},
    {Sfpsetsgn, modes(1), Operands::VcSmall},
    {SfpStochRnd, modes(1, 2, 3, 6, 7), Operands::Vc, true},
    {Sfpcast, modes(0, 3), Operands::Vc},
    {Sfpswap, modes(0, 1, 2, 3, 9), Operands::Vc, true},
    {Sfpshft2, modes(3, 4), Operands::Vc, true},
    {Sfpshft2, modes(5), Operands::VcVb, true},
    {Sfple, modes(1, 8), Operands::Vc},
    {Sfpgt, modes(1, 8), Operands::Vc},
    {Sfparecip, modes(0), Operands::Vc},
};

// The forms of a chip that has no later modes and never stalls for a result.
constexpr Form kEarlierForms[] = {
    {Sfpmad, modes(0), Operands::Three, true},
    {Sfpmad, modes(0), Operands::Three, true},
    {Sfpadd, modes(0), Operands::Sum, true},
    {Sfpmul, modes(0), Operands::Product, true},
    {Sfpmuli, modes(0), Operands::Bf16, true},
    {Sfpaddi, modes(0), Operands::Bf16, true},
    {Sfplutfp32, modes(2), Operands::None, true},
    {Sfplut, modes(0), Operands::None, true},
    {Sfpshft, modes(0), Operands::Vc},
    {Sfpshft, modes(1), Operands::VcSigned},
    {Sfpand, modes(0), Operands::Vc},
    {Sfpor, modes(0), Operands::Vc},
    {Sfpcast, modes(0), Operands::Vc},
    {Sfpshft2, modes(3), Operands::Vc, true},
    {Sfpshft2, modes(5), Operands::VcVb},
};

std::vector<Form> forms_of(const Builder& b) {
    std::vector<Form> forms(std::begin(kForms), std::end(kForms));
    if (!kVectorTraits[b.arch].has_later_modes) {
        std::erase_if(forms, [&](const Form& form) {
            return !b.has(form.opcode) || std::ranges::count(kEarlierForms, form.opcode, &Form::opcode) != 0;
        });
        forms.insert(forms.end(), std::begin(kEarlierForms), std::end(kEarlierForms));
    }
    return forms;
}

class VectorScene {
public:
    explicit VectorScene(Builder& b)
        : b_(b), random_(b.random), values_(b.random), forms_(forms_of(b)), wide_(b.draw_width()) {}

    void play() {
        b_.set(cfg::ALU_ACC_CTRL_Fp32_enabled, wide_ ? 1 : 0);
        b_.set(cfg::ALU_ACC_CTRL_SFPU_Fp32_enabled, wide_ ? 1 : 0);
        b_.set(cfg::ALU_ACC_CTRL_INT8_math_enabled, 0);
        b_.set(cfg::DISABLE_IMPLIED_SRCB_FMT_Base, 1);
        b_.set(cfg::ALU_FORMAT_SPEC_REG1_SrcB, random_.one_in(3) ? DataFormat::Float16 : DataFormat::Float16_b);
        modifier_ = draw_address_modifiers(b_, {.dst = 2});
        predicated_ = random_.one_in(2) && !b_.has_invalid_rows;  // Kept difference: sfpstore-validates-group.
        b_.push(op::Sfpencc{.immediate = predicated_ ? 3U : 2U, .mode = 10});
        if (!b_.used_vector_unit) {
            set_constants();
        }
        for (uint32_t vd = 0; vd < kWritableRegisters; ++vd) {
            if (!b_.used_vector_unit || random_.one_in(3)) {
                b_.push_word(random_.one_in(6) ? draw_immediate_load(vd) : draw_load(vd));
            }
        }
        b_.used_vector_unit = true;
        for (uint32_t count = random_.between(4, 20); count != 0; --count) {
            add_instruction();
        }
        for (; depth_ != 0; --depth_) {
            b_.push(op::Sfppopc{});
        }
    }

private:
    uint32_t destination() { return random_.below(kWritableRegisters); }
    uint32_t source() { return random_.below(random_.one_in(6) ? 16 : kWritableRegisters); }

    void push_with_gaps(uint32_t word) {
        b_.together([&] {
            b_.push(op::Sfpnop{});
            b_.push_word(word);
            b_.push(op::Sfpnop{});
        });
    }

    void set_constants() {
        for (uint32_t vd = 11; vd <= 14; ++vd) {
            const uint32_t value = values_.float32();
            b_.together([&] {
                b_.push(op::Sfploadi{.mode = 2, .immediate = value & 0xffff});
                b_.push(op::Sfploadi{.mode = 8, .immediate = value >> 16});
                push_with_gaps(op::Sfpconfig{.vd = vd, .mode = vd == 11 ? random_.bits(1) : 0}.encode(b_.arch));
            });
        }
    }

    uint32_t draw_immediate_load(uint32_t vd) {
        const uint32_t mode = random_.pick({0, 1, 2, 4, 8, 10});
        return op::Sfploadi{.vd = vd, .mode = mode, .immediate = mode == 1 ? values_.float16() : values_.bfloat16()}
            .encode(b_.arch);
    }

    uint32_t draw_load(uint32_t vd) {
        const uint32_t mode = wide_ ? random_.pick({0, 3, 3, 4, 12}) : random_.pick({0, 2, 2, 2, 6, 14, 15});
        return op::Sfpload{.vd = vd, .mode = mode, .addr_mod = modifier_(), .dst_row = 2 * random_.below(8)}.encode(
            b_.arch);
    }

    uint32_t draw_store() {
        uint32_t mode = wide_ ? random_.pick({0, 3, 4, 7, 9, 12}) : random_.pick({0, 2, 6, 14, 15});
        if (wide_ && mode < 4 && !kVectorTraits[b_.arch].fp32_stores_flush) {
            mode = 4;  // Kept difference: sfpstore-fp32-denormal.
        }
        return op::Sfpstore{
            .vd = random_.below(12), .mode = mode, .addr_mod = modifier_(), .dst_row = 2 * random_.below(16)}
            .encode(b_.arch);
    }

    uint32_t draw_operands(Operands operands) {
        const uint32_t vc = source();
        const uint32_t vb = source();
        const uint32_t va = source();
        switch (operands) {
            case Operands::None: return 0;
            case Operands::Vc: return vc;
            case Operands::VcVb: return vb << 4 | vc;
            case Operands::VcSmall: return random_.bits(1) << 4 | vc;
            case Operands::VcByte: return values_.exponent(8) << 4 | vc;
            case Operands::VcSigned: return ((random_.below(80) - 40) & 0xfff) << 4 | vc;
            case Operands::VcAny: return random_.bits(12) << 4 | vc;
            case Operands::Three: return va << 8 | vb << 4 | vc;
            case Operands::Sum:
                return (random_.one_in(2) ? kOneRegister << 8 | vb << 4 : va << 8 | kOneRegister << 4) | vc;
            case Operands::Product: return va << 8 | vb << 4 | kZeroRegister;
            default: return values_.bfloat16();
        }
    }

    uint32_t draw_from(const Form& form) {
        uint32_t mode = 0;
        do {
            mode = random_.bits(4);
        } while ((form.modes >> mode & 1) == 0);
        if (form.opcode == Sfplut) {
            return op::Sfplut{.vd = destination(), .mode = 4}.encode(b_.arch);
        }
        const uint32_t operands = draw_operands(form.operands);
        return static_cast<uint32_t>(form.opcode) << 24 | operands << 8 | destination() << 4 | mode;
    }

    // An instruction that is right beside any other.
    uint32_t draw_plain() {
        switch (random_.below(16)) {
            case 0: return draw_load(destination());
            case 1:
            case 2:
            case 3:
            case 4:
            case 5: return draw_store();
            case 6:
                return kVectorTraits[b_.arch].stalls_for_results
                           ? op::Sfplut{.vd = destination(), .mode = 4}.encode(b_.arch)
                           : draw_store();
            default: break;
        }
        const Form form = random_.among(forms_);
        return form.needs_gaps ? op::Sfptransp{}.encode(b_.arch) : draw_from(form);
    }

    void add_flag_instruction() {
        const uint32_t choice = random_.below(8);
        if (choice < 2 && depth_ < kFlagStackDepth) {
            b_.push(op::Sfppushc{});
            ++depth_;
        } else if (choice == 2 && depth_ != 0) {
            b_.push(op::Sfppopc{});
            --depth_;
        } else if (choice == 3) {
            b_.push(op::Sfpcompc{});
        } else if (choice == 4) {
            b_.push(op::Sfpencc{});
        } else {
            b_.push(op::Sfpsetcc{.vc = source(), .mode = 2 * random_.below(4)});
        }
    }

    // Registers 4 to 7 follow the swaps of 0 to 3. Kept difference: sfpswap-equal-negatives.
    void add_indexed_swap() {
        constexpr uint32_t kLaneConfig = 15;
        const uint32_t vd = random_.bits(2);
        const uint32_t vc = (vd + random_.between(1, 3)) % 4;
        b_.together([&] {
            b_.push(op::Sfpsetsgn{.vc = vd, .vd = vd, .mode = 1});
            push_with_gaps(
                op::Sfpconfig{.immediate = random_.pick({4, 0x100, 0x104}), .vd = kLaneConfig, .mode = 1}.encode(
                    b_.arch));
            push_with_gaps(op::Sfpswap{.vc = vc, .vd = vd, .mode = random_.pick({0, 1, 2, 3, 9})}.encode(b_.arch));
            push_with_gaps(op::Sfpconfig{.vd = kLaneConfig, .mode = 1}.encode(b_.arch));
        });
    }

    void add_instruction() {
        if (predicated_ && random_.one_in(4)) {
            add_flag_instruction();
        } else if (!predicated_ && random_.one_in(32)) {
            add_indexed_swap();
        } else if (random_.one_in(32)) {
            issue_expanded(b_, [this] { return draw_plain(); });
        } else if (random_.one_in(32)) {
            push_with_gaps(draw_immediate_load(destination()));
        } else if (random_.one_in(3)) {
            b_.push_word(draw_plain());
        } else if (const Form form = random_.among(forms_); form.needs_gaps) {
            push_with_gaps(draw_from(form));
        } else {
            b_.push_word(draw_from(form));
        }
    }

    Builder& b_;
    Random& random_;
    Values values_;
    std::vector<Form> forms_;
    bool wide_;
    bool predicated_ = false;
    uint32_t depth_ = 0;
    std::function<uint32_t()> modifier_;
};

}  // namespace

void vector_scene(Builder& b) { VectorScene(b).play(); }

}  // namespace tilesim::fuzz

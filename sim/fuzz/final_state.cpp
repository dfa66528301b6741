#include "sim/fuzz/scenes.h"

namespace tilesim::fuzz {
namespace {

using namespace cfg;

constexpr uint32_t kAllDstRows = 1024;
constexpr uint32_t kWorkedDstRows = 128;  // of 16-bit cells
constexpr uint32_t kSrcRows = 64;
constexpr uint32_t kInt32Mode = 4;

// Lets modifier 0 leave the counters alone, and makes Dst 32 bits wide.
void use_dst_plainly(Builder& b) {
    b.set(ADDR_MOD_SET_Base, 0);
    b.set_thread_word(ADDR_MOD_AB_SEC_SrcAIncr[0].on(b.arch).word, 0);
    b.set_thread_word(ADDR_MOD_DST_SEC_DestIncr[0].on(b.arch).word, 0);
    b.set(DEST_TARGET_REG_CFG_MATH_Offset, 0);
    b.set(ALU_ACC_CTRL_Fp32_enabled, 1);
    b.set(ALU_ACC_CTRL_SFPU_Fp32_enabled, 1);
    b.set(ALU_ACC_CTRL_INT8_math_enabled, 0);
    b.push(op::Setrwc{.select = 0xf});
}

// Each register fills the even or the odd columns of four rows. The last two places show the lane flags.
void bring_out_vector_registers(Builder& b) {
    constexpr uint32_t kRegisters = 8;
    constexpr uint32_t kCopyAllLanes = 2;
    use_dst_plainly(b);
    const auto store = [&b](uint32_t vd, uint32_t place) {
        b.push(op::Sfpstore{.vd = vd, .mode = kInt32Mode, .dst_row = 2 * place});
    };
    b.push(op::Sfppushc{});
    b.push(op::Sfpencc{.immediate = 2, .mode = 10});
    for (uint32_t vd = 0; vd < kRegisters; ++vd) {
        store(vd, vd);
    }
    b.push(op::Sfpmov{.vc = 9, .vd = 0, .mode = kCopyAllLanes});
    b.push(op::Sfppopc{});
    b.push(op::Sfploadi{.vd = 0, .mode = 0, .immediate = 0x3f80});
    b.push(op::Sfpencc{.immediate = 2, .mode = 10});
    store(0, kRegisters);
    store(0, kRegisters + 1);
    pack_raw(b, true, 0, 2 * (kRegisters + 2), "the vector registers");
}

// Tf32 style moves all 19 bits of a datum.
void bring_out_bank(Builder& b, Src src) {
    use_dst_plainly(b);
    b.set(ALU_ACC_CTRL_Zero_Flag_disabled_src, 1);
    b.set(DISABLE_IMPLIED_SRCA_FMT_Base, 1);
    b.set(DISABLE_IMPLIED_SRCB_FMT_Base, 1);
    b.set(ALU_FORMAT_SPEC_REG0_SrcA, DataFormat::Tf32);
    b.set(ALU_FORMAT_SPEC_REG1_SrcB, DataFormat::Tf32);
    for (uint32_t row = 0; row < kSrcRows; row += src == Src::A ? 8 : 4) {
        b.push_word(src == Src::A ? op::Mova2d{.src_row = row, .mode = 2, .dst_row = row}.encode(b.arch)
                                  : op::Movb2d{.src_row = row, .mode = 4, .dst_row = row}.encode(b.arch));
    }
    pack_raw(b, true, 0, kSrcRows, src == Src::A ? "SrcA" : "SrcB");
    b.push(op::Cleardvalid{.release = 1U << static_cast<unsigned>(src)});
}

}  // namespace

void bring_state_out(Builder& b) {
    const bool wide = b.fixed_width.value_or(false);
    const bool everything = b.random.one_in(16);
    const uint32_t rows = (everything ? kAllDstRows : kWorkedDstRows) / (wide ? 2 : 1);
    b.together([&] { pack_raw(b, wide, everything ? 0 : b.dst_base, rows, wide ? "32-bit Dst" : "16-bit Dst"); },
               "copy Dst out");
    if (b.used_vector_unit) {
        b.together([&] { bring_out_vector_registers(b); }, "copy the vector registers and lane flags out");
    }
    for (const Src src : {Src::A, Src::B}) {
        for (size_t held = b.banks[static_cast<unsigned>(src)].size(); held != 0; --held) {
            b.together([&] { bring_out_bank(b, src); },
                       src == Src::A ? "copy SrcA out and release it" : "copy SrcB out and release it");
        }
    }
}

}  // namespace tilesim::fuzz

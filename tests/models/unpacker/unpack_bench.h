#pragma once

#include <gmock/gmock.h>

#include "models/spec/timing.h"
#include "models/unpacker/unpackers.h"
#include "tests/support/register_datums.h"
#include "tests/support/unit_bench.h"

namespace tilesim::test {

// Both unpackers, set up for tiles of four faces as the vendor's library sets them up.
class Unpack : public testing::Test, private OwnedState, public UnitBench<Unpackers> {
protected:
    static constexpr uint32_t kTile = 0x20000;
    static constexpr uint32_t kNextFaceIn = 0x01;
    static constexpr uint32_t kNextFaceInAndOut = 0x11;

    explicit Unpack(const ChipSpec& chip = blackhole()) : OwnedState{TensixState(chip)}, UnitBench(owned_state) {
        set(cfg::SRCA_SET_SetOvrdWithAddr, 1);
        set(cfg::UNP_ADD_DEST_ADDR_CNTR_add_dest_addr_cntr[0], 1);
        for (unsigned index = 0; index < 2; ++index) {
            set(cfg::THCON_SEC_REG5_Dest_cntx_address[0][index], 4 * 16);
            set(cfg::THCON_SEC_REG5_Tile_x_dim_cntx[0][index], 256);
            set(cfg::THCON_SEC_REG2_Disable_zero_compress_cntx[0][index], 1);
            set(cfg::THCON_SEC_REG2_Disable_zero_compress_cntx[1][index], 1);
            set(cfg::THCON_SEC_REG3_Base_address[index], kTile / 16 - 1);
        }
        use_formats(DataFormat::Float32, DataFormat::Tf32);
        unpack_at_once(256);
        put(kTile, ramp());
    }

    // Each datum is its own index, which Tf32 holds exactly.
    static std::vector<float> ramp() {
        std::vector<float> values(2048);
        std::ranges::generate(values, [next = 0.0F]() mutable { return next++; });
        return values;
    }

    void use_formats(DataFormat in, DataFormat out) {
        for (unsigned unpacker = 0; unpacker < 2; ++unpacker) {
            const unsigned descriptor = cfg::THCON_SEC_REG0_TileDescriptor[unpacker].on(state.spec.arch).word;
            state.config.write(0, descriptor, 256 << 16 | static_cast<uint32_t>(in), now, Origin{});
            state.config.write(0, descriptor + 1, 4 << 16 | 1, now, Origin{});
            set(cfg::THCON_SEC_REG2_Out_data_format[unpacker], out);
            set(cfg::UNP_ADDR_CTRL_ZW_REG_1_Zstride[unpacker], 256 * address_unit_of(out));
        }
    }

    void unpack_at_once(uint32_t datums) {
        state.adc[0][0][1].x.set(datums - 1);
        state.adc[0][1][1].x.set(datums - 1);
    }

    void aim_at_dst(uint32_t row) {
        set(cfg::SRCA_SET_SetOvrdWithAddr, 0);
        set(cfg::THCON_SEC_REG2_Unpack_if_sel_cntx[0][0], 1);
        set(cfg::THCON_SEC_REG5_Dest_cntx_address[0][0], (4 + row) * 16);
    }

    static op::Unpacr move(Src src, uint32_t increments = 0, bool hand_over = false) {
        return {.unpacker = static_cast<uint32_t>(src),
                .increments = increments,
                .multi_context = 1,
                .hand_over = hand_over ? 1U : 0U};
    }
    static op::UnpacrNop clear(Src src, bool hand_over = false) {
        return {.unpacker = static_cast<uint32_t>(src), .hand_over = hand_over ? 1U : 0U, .mode = 1};
    }

    // Gives the cycle at which both unpackers are idle.
    Cycle finish() { return std::max(wait_for(state.busy.unpacker[0]), wait_for(state.busy.unpacker[1])); }
    Cycle run(const auto& op) {
        issue(op);
        return finish();
    }

    // As the matrix unit does when it has finished with its bank.
    void release(SrcFile& src) {
        src.give(src.matrix_index, BankOwner::Unpacker, now + state.timing.src_release_latency, now, Origin{});
        src.matrix_index ^= 1;
    }

    SrcBank& bank(Src src, unsigned index = 0) { return state.src[static_cast<unsigned>(src)].banks[index]; }
    static float at(const SrcBank& bank, unsigned row, unsigned column) {
        return value_of(float_bits(bank.rows[row], column));
    }
};

}  // namespace tilesim::test

#pragma once

#include <gmock/gmock.h>

#include "models/formats/layout.h"
#include "models/packer/packer.h"
#include "tests/support/register_datums.h"
#include "tests/support/unit_bench.h"

namespace tilesim::test {

// The packer, set up as the vendor's library sets it up. Each datum of the 32-bit view of Dst is its index plus one.
class Pack : public testing::Test, private OwnedState, public UnitBench<Packer> {
protected:
    static constexpr uint32_t kTile = 0x30000;
    static constexpr uint8_t kUntouched = 0xee;
    enum AddressModifier : uint32_t { kNextRows, kNextTile, kNextFace, kStay };

    Pack() : UnitBench(owned_state) {
        set(cfg::ADDR_MOD_PACK_SEC_YsrcIncr[kNextRows], 4);
        set(cfg::ADDR_MOD_PACK_SEC_YsrcClear[kNextTile], 1);
        set(cfg::ADDR_MOD_PACK_SEC_ZsrcClear[kNextTile], 1);
        set(cfg::ADDR_MOD_PACK_SEC_YsrcClear[kNextFace], 1);
        set(cfg::ADDR_MOD_PACK_SEC_ZsrcIncr[kNextFace], 1);
        set(cfg::THCON_SEC_REG1_Disable_zero_compress[0], 1);
        set(cfg::THCON_SEC_REG1_Exp_section_size[0], 4);
        set(cfg::THCON_SEC_REG1_L1_Dest_addr[0], 1U << 31 | (kTile / 16 - 1));
        set(cfg::PACK_COUNTERS_SEC_pack_reads_per_xy_plane[0], 16);
        set(cfg::PCK_EDGE_OFFSET_SEC_mask[0], 0xffff);
        set(cfg::PCK_DEST_RD_CTRL_Read_32b_data, 1);
        use_formats(DataFormat::Float32, DataFormat::Float32);
        counters()[1].x.set(15);
        for (unsigned index = 0; index < 512 * kColumns; ++index) {
            set_wide(index / kColumns, index % kColumns, bits_of(static_cast<float>(index + 1)));
        }
        put(kTile - 16, std::vector<uint8_t>(0x3000, kUntouched));
    }

    void use_formats(DataFormat in, DataFormat out) {
        set(cfg::THCON_SEC_REG1_In_data_format[0], in);
        set(cfg::THCON_SEC_REG1_Out_data_format[0], out);
        set(cfg::PCK0_ADDR_CTRL_XY_REG_0_Ystride, 16 * address_unit_of(in));
        set(cfg::PCK0_ADDR_CTRL_ZW_REG_0_Zstride, 256 * address_unit_of(in));
        set(cfg::PCK0_ADDR_CTRL_ZW_REG_0_Wstride, 1024 * address_unit_of(in));
    }

    static unsigned high_row(unsigned row) { return row / 8 * 16 + row % 8; }
    void set_wide(unsigned row, unsigned column, uint32_t bits) {
        state.dst.rows[high_row(row)][column] = high_cell(bits);
        state.dst.rows[high_row(row) + 8][column] = bits;
    }

    void issue_tile() {
        for (uint32_t index = 1; index <= 16; ++index) {
            issue(op::Pacr{.addr_mod = index == 16      ? kNextTile
                                       : index % 4 == 0 ? kNextFace
                                                        : kNextRows,
                           .last = index / 16});
        }
    }
    Cycle finish() { return wait_for(state.busy.packer); }
    std::vector<float> pack_tile() {
        issue_tile();
        finish();
        return get<float>(kTile, 1024);
    }
    void run(const op::Pacr& op) {
        issue(op);
        finish();
    }

    // The tile at Dst row 0 with `filler` wherever `kept(face, row, column)` is false.
    static std::vector<float> tile_where(auto kept, float filler = 0) {
        std::vector<float> values(1024);
        for (unsigned index = 0; index < values.size(); ++index) {
            values[index] = kept(index / 256, index / 16 % 16, index % 16) ? static_cast<float>(index + 1) : filler;
        }
        return values;
    }
    static std::vector<float> whole_tile() {
        return tile_where([](unsigned, unsigned, unsigned) { return true; });
    }

    // The first datum of each of the first Float32 rows in L1.
    std::vector<float> first_column(unsigned rows) const {
        std::vector<float> values(rows);
        for (unsigned row = 0; row < rows; ++row) {
            values[row] = get<float>(kTile + 64 * row, 1)[0];
        }
        return values;
    }
    bool is_untouched(uint32_t address) const { return get<uint8_t>(address, 1)[0] == kUntouched; }
    AddressCounters& counters() { return state.adc[0][kPackerCounters]; }
};

}  // namespace tilesim::test

#pragma once

#include <gmock/gmock.h>

#include <string>

#include "isa/ops.h"
#include "models/math/matrix_unit.h"
#include "tests/support/register_datums.h"
#include "tests/support/unit_bench.h"

namespace tilesim::test {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A matrix unit that owns bank 0 of both Src files, tagged Float16_b. Datums go in and out as IEEE bits.
class MatrixBench : public testing::Test, private OwnedState, public UnitBench<MatrixUnit> {
protected:
    // MOVB2D's modes, and the other moves' mode for a block of rows.
    static constexpr uint32_t kFourRowsOfB = 4;
    static constexpr uint32_t kBlock = 2;
    static constexpr uint32_t kWholeFace = 1;
    static constexpr op::Zeroacc kInvalidateAll{.mode = 3};

    explicit MatrixBench(const ChipSpec& chip = blackhole()) : OwnedState{TensixState(chip)}, UnitBench(owned_state) {
        for (SrcFile& src : state.src) {
            src.banks[0].owner = BankOwner::Matrix;
            src.banks[0].tag = DataFormat::Float16_b;
        }
    }

    SrcBank& a() { return state.src_a().matrix_bank(); }
    SrcBank& b() { return state.src_b().matrix_bank(); }
    void use_fp32(bool on = true) { set(cfg::ALU_ACC_CTRL_Fp32_enabled, on); }
    void use_bit_11() { state.debug_features = 0x800; }

    static void put_datum(WideRow& row, unsigned column, uint32_t bits) {
        row.high[column] = high_cell(bits);
        row.low[column] = bits & 0xe000;
    }
    static void fill(SrcBank& bank, unsigned first, unsigned rows, uint32_t bits) {
        for (unsigned i = 0; i < rows * kColumns; ++i) {
            put_datum(bank.rows[first + i / kColumns], i % kColumns, bits);
        }
    }
    static void fill(SrcBank& bank, float value) { fill(bank, 0, SrcBank::kRows, bits_of(value)); }

    static unsigned high_row(unsigned row) { return 16 * (row / 8) + row % 8; }
    uint32_t wide(unsigned row, unsigned column = 0) const {
        return float_bits(state.dst.rows[high_row(row)][column], state.dst.rows[high_row(row) + 8][column]);
    }
    uint32_t narrow(unsigned row, unsigned column = 0) const { return float_bits(state.dst.rows[row][column], 0); }
    void put_wide(unsigned row, uint32_t bits) {
        state.dst.rows[high_row(row)].fill(high_cell(bits));
        state.dst.rows[high_row(row) + 8].fill(bits & 0xffff);
    }
    void put_narrow(unsigned row, float value) { state.dst.rows[row].fill(high_cell(bits_of(value))); }

    std::vector<unsigned> rows_with_flag(bool valid) const {
        std::vector<unsigned> rows;
        for (unsigned row = 0; row < Dst::kRows; ++row) {
            if (state.dst.valid[row] == valid) {
                rows.push_back(row);
            }
        }
        return rows;
    }

    std::string last_detail;

private:
    void on(const Finding& finding) override {
        findings.push_back(finding.rule);
        last_detail = finding.detail;
    }
};

}  // namespace tilesim::test

#include <algorithm>

#include "models/state/dst_place.h"
#include "models/unpacker/unpack_job.h"

namespace tilesim {
namespace {

using Face = std::array<WideRow, kFaceRows>;

EncodedRows input_from(unsigned row, const UnpackJob& job, const TensixState& state) {
    return {state.l1.data() + job.datums_address + row * job.row_bytes, state.l1.data() + job.exponents_address + row};
}

// Calls `write(row of the register file, datums, how many of them count)` for each row of the job.
template <typename Write>
void for_each_row(const UnpackJob& job, const TensixState& state, Write write) {
    Face face;
    for (unsigned row = 0; row < job.rows(); ++row) {
        if (row % kFaceRows == 0) {
            decode_rows(job.decoding, input_from(row, job, state),
                        {face.data(), std::min(kFaceRows, job.rows() - row)});
        }
        write(job.first_row + row, face[row % kFaceRows], std::min(kColumns, job.datums - row * kColumns));
    }
}

// The general way, for runs that wrap or that end within a row or a transposed face.
void scatter_to_src(const UnpackJob& job, const TensixState& state, SrcBank& bank) {
    for_each_row(job, state, [&](unsigned row, const WideRow& datums, unsigned columns) {
        row %= SrcBank::kRows;
        for (unsigned column = 0; column < columns; ++column) {
            WideRow& to = bank.rows[job.transpose ? row - row % kFaceRows + column : row];
            const unsigned to_column = job.transpose ? row % kFaceRows : column;
            to.high[to_column] = datums.high[column];
            to.low[to_column] = datums.low[column];
        }
    });
}

void write_src(const UnpackJob& job, TensixState& state, SrcFile& src, Cycle now) {
    SrcBank& bank = src.unpacker_bank();
    unsigned first = job.first_row;
    unsigned rows = job.rows();
    const bool whole_rows = job.datums % kColumns == 0 && first + rows <= SrcBank::kRows;
    if (whole_rows && !job.transpose) {
        decode_rows(job.decoding, input_from(0, job, state), std::span(bank.rows).subspan(first, rows));
    } else if (whole_rows && (first | rows) % kFaceRows == 0) {
        for (unsigned row = 0; row < rows; row += kFaceRows) {
            decode_face_transposed(job.decoding, input_from(row, job, state),
                                   std::span(bank.rows).subspan(first + row).first<kFaceRows>());
        }
    } else {
        scatter_to_src(job, state, bank);
        first = 0;
        rows = SrcBank::kRows;
    }
    src.wrote(src.unpacker_index, first, rows, now, job.issue);
}

void write_dst(const UnpackJob& job, TensixState& state, Cycle now) {
    Dst& dst = state.dst;
    const bool wide = address_unit_of(job.tag) == sizeof(float);
    const bool wide_view = wide || (state.debug_features & TensixState::kNarrowDstIsHighHalf) != 0;
    const auto write_cells = [&](unsigned physical, const Row& cells, unsigned columns) {
        if (columns == kColumns) [[likely]] {
            dst.rows[physical] = cells;
        } else {
            std::copy_n(cells.begin(), columns, dst.rows[physical].begin());
        }
        state.events.emit(DstWritten{now, job.issue, physical, dst.rows[physical], dst.valid[physical]});
    };
    for_each_row(job, state, [&](unsigned row, const WideRow& datums, unsigned columns) {
        const DstPlace place = place_of(row, job.dst_layout, wide_view);
        dst.valid[place.flag] = true;
        dst.low_half_unspecified[place.flag] = wide_view && !wide;
        write_cells(place.high, datums.high, columns);
        if (wide) {
            write_cells(place.high + DstLayout::kLowHalfOffset, datums.low, columns);
        }
    });
}

}  // namespace

void UnpackWriter::clear(const UnpackJob& job, Cycle now) {
    SrcBank& bank = src_.unpacker_bank();
    if (bank.owner == BankOwner::Matrix) {
        state_.events.report(now, job.issue, Rule::ClearOfMatrixBank);
    }
    LastClear& last = last_clears_[src_.unpacker_index];
    if (last.action != job.action || last.bank_writes != bank.writes) {
        WideRow filler;
        if (job.action == UnpackJob::Action::ClearToMinusInfinity) {  // all nineteen bits set
            filler.high.fill(0xffff);
            filler.low.fill(0xe000);
        }
        bank.rows.fill(filler);
    }
    src_.wrote(src_.unpacker_index, 0, SrcBank::kRows, now, job.issue);
    last = {job.action, bank.writes};
}

void UnpackWriter::commit(const UnpackJob& job, Cycle now) {
    switch (job.action) {
        case UnpackJob::Action::Nothing: break;
        case UnpackJob::Action::ToSrc: write_src(job, state_, src_, now); break;
        case UnpackJob::Action::ToDst: write_dst(job, state_, now); break;
        case UnpackJob::Action::ClearToZero:
        case UnpackJob::Action::ClearToMinusInfinity: clear(job, now);
    }
    if (job.hands_over) {
        if (state_.spec.implied_src_formats) {
            src_.set_tag(src_.unpacker_index, job.tag, now, job.issue);
        }
        src_.give(src_.unpacker_index, BankOwner::Matrix, now, now, job.issue);
        src_.unpacker_index ^= 1;
    }
}

}  // namespace tilesim

#include "models/unpacker/unpack_commit.h"

#include <algorithm>

#include "models/state/dst_place.h"
#include "models/state/pinned.h"
#include "models/unpacker/datum_walk.h"
#include "models/unpacker/unpack_flow.h"

namespace tilesim {
namespace {

using Face = std::array<WideRow, kFaceRows>;

// The high and the low cell of each UnpackJob::Filler. Minus infinity has all nineteen bits set.
constexpr uint16_t kFillers[][2] = {{0, 0}, {0xffff, kTf32LowBits}, {15, 0}, {127, 0}, {16, 1 << 13}};

[[gnu::always_inline]] inline EncodedRows input_from(unsigned row, const UnpackJob& job, const TensixState& state) {
    const uint8_t* datums = state.l1.data() + job.datums_address + job.offset_of(row);
    EncodedRows rows{datums, &job.forced_exponent, 0, 0};
    if (job.reads_exponents) {
        rows.exponents = state.l1.data() + job.exponents_address + row;
        rows.exponent_step = 1;
    }
    (job.run_rows == 1 ? rows.row_gap : rows.gap) = job.gap;
    return rows;
}

// Calls `write(row of the register file, datums, how many of them count)` for each row of the job.
template <typename Write>
void for_each_row(const UnpackJob& job, const TensixState& state, Write write) {
    Face face;
    for (unsigned row = 0; row < job.rows(); ++row) {
        if (row % kFaceRows == 0) {
            const std::span rows(face.data(), std::min(kFaceRows, job.rows() - row));
            decode_rows(job.decoding, input_from(row, job, state), rows);
            if (job.action == UnpackJob::Action::ToDst && gives_fp16(job.decoding)) {
                narrow_fp16(rows);
            }
        }
        write(job.first_row + row, face[row % kFaceRows], std::min(kColumns, job.datums - row * kColumns));
    }
}

// The general way, for runs that wrap or that end within a row or a transposed face.
[[gnu::noinline]] void scatter_to_src(const UnpackJob& job, const TensixState& state, SrcBank& bank, Cycle now) {
    const auto put = [&](const WideRow& datums, unsigned from_column, unsigned row, unsigned column) {
        WideRow& to = bank.rows[job.transpose ? row - row % kFaceRows + column : row];
        const unsigned to_column = job.transpose ? row % kFaceRows : column;
        to.high[to_column] = datums.high[from_column];
        to.low[to_column] = datums.low[from_column];
    };
    if (job.walks) {
        return walk_datums(job, state, now,
                           [&](const WideRow& datum, unsigned row, unsigned column) { put(datum, 0, row, column); });
    }
    for_each_row(job, state, [&](unsigned row, const WideRow& datums, unsigned columns) {
        if (columns == kColumns && !job.transpose) {
            bank.rows[row % SrcBank::kRows] = datums;
            return;
        }
        for (unsigned column = 0; column < columns; ++column) {
            put(datums, column, row % SrcBank::kRows, column);
        }
    });
}

[[gnu::noinline]] void transpose_to_src(const UnpackJob& job, const TensixState& state, std::span<WideRow> rows) {
    for (unsigned row = 0; row < rows.size(); row += kFaceRows) {
        decode_face_transposed(job.decoding, input_from(row, job, state), rows.subspan(row).first<kFaceRows>());
    }
}

void write_src(const UnpackJob& job, TensixState& state, SrcFile& src, Cycle now) {
    SrcBank& bank = src.unpacker_bank();
    unsigned first = job.first_row;
    unsigned rows = job.rows();
    const bool whole_rows = !job.walks && job.datums % kColumns == 0 && first + rows <= SrcBank::kRows;
    if (whole_rows && !job.transpose) {
        decode_rows(job.decoding, input_from(0, job, state), std::span(bank.rows).subspan(first, rows));
    } else if (whole_rows && (first | rows) % kFaceRows == 0) {
        transpose_to_src(job, state, std::span(bank.rows).subspan(first, rows));
    } else {
        scatter_to_src(job, state, bank, now);
        first = 0;
        rows = SrcBank::kRows;
    }
    src.wrote(src.written_index(), first, rows, now, job.issue);
}

[[gnu::noinline]] void write_dst(const UnpackJob& job, TensixState& state, Cycle now) {
    Dst& dst = state.dst;
    const bool wide = address_unit_of(job.out_format) == sizeof(float);
    const bool wide_view = wide || (state.debug_features & TensixState::kNarrowDstIsHighHalf) != 0;
    const auto write_cells = [&](unsigned physical, const Row& cells, unsigned first, unsigned columns) {
        if (columns == kColumns) [[likely]] {
            dst.rows[physical] = cells;
        } else {
            std::copy_n(cells.begin(), columns, dst.rows[physical].begin() + first);
        }
        state.events.emit(DstWritten{now, job.issue, physical, dst.rows[physical], dst.valid[physical]});
    };
    const auto write_row = [&](unsigned row, const WideRow& datums, unsigned columns, unsigned first = 0) {
        const DstPlace place = place_of(row, job.dst_layout, wide_view);
        dst.valid[place.flag] = true;
        dst.low_half_unspecified[place.flag] = wide_view && !wide;
        write_cells(place.high, datums.high, first, columns);
        if (wide) {
            write_cells(place.high + DstLayout::kLowHalfOffset, datums.low, first, columns);
        }
    };
    if (!job.walks) {
        return for_each_row(job, state, write_row);
    }
    walk_datums(job, state, now, [&](const WideRow& walked, unsigned row, unsigned column) {
        WideRow datum = walked;
        if (gives_fp16(job.decoding)) {
            narrow_fp16({&datum, 1});
        }
        write_row(row, datum, 1, column);
    });
}

}  // namespace

inline void UnpackWriter::write(const UnpackJob& job, Cycle now) {
    const OpenStep step = unpack_flow::wanted(state_) ? unpack_flow::move(state_, job, now) : nullptr;
    src_.unpacked_to_dst = job.action == UnpackJob::Action::ToDst;
    src_.unpacked_format = job.out_format;
    if (src_.unpacked_to_dst) {
        write_dst(job, state_, now);
    } else {
        write_src(job, state_, src_, now);
    }
}

void UnpackWriter::clear(unsigned index, const UnpackJob& job, Cycle now) {
    SrcBank& bank = pinned(src_.banks[index]);
    if (bank.owner == BankOwner::Matrix) {
        state_.events.report(now, job.issue, Rule::ClearOfMatrixBank);
    }
    const OpenStep step = unpack_flow::wanted(state_) ? unpack_flow::clear(state_, job, index, now) : nullptr;
    LastClear& last = last_clears_[index];
    if (last.filler != job.filler || last.bank_writes != bank.writes) {
        const auto [high, low] = kFillers[static_cast<unsigned>(job.filler)];
        fill_rows(bank.rows, high, low);
    }
    src_.wrote(index, 0, SrcBank::kRows, now, job.issue);
    last = {job.filler, bank.writes};
}

[[gnu::noinline]] void UnpackWriter::set_register(const UnpackJob& job, Cycle now) {
    const Reply reply = state_.bus.store({now, job.register_address, Core::Host, job.issue}, job.register_value);
    if (reply.kind == Reply::Kind::Unmapped) {
        state_.events.report(now, job.issue, Rule::UndefinedOperand);
    }
}

void UnpackWriter::commit(const UnpackJob& job, Cycle now, Cycle done) {
    const bool clears = job.action == UnpackJob::Action::Clear;
    if (clears) {
        clear(src_.written_index(), job, now);
        if (job.both_banks) {
            clear(src_.written_index() ^ 1, job, now);
        }
    } else if (job.action == UnpackJob::Action::SetRegister) [[unlikely]] {
        set_register(job, now);
    } else if (job.action != UnpackJob::Action::Nothing) {
        write(job, now);
    }
    if (job.hands_over) {
        if (state_.spec.implied_src_formats) {
            src_.set_tag(src_.unpacker_index, job.out_format, now, job.issue);
        }
        if (job.needs == UnpackJob::Needs::NoBank && src_.banks[src_.unpacker_index].owner == BankOwner::Matrix) {
            state_.events.report(now, job.issue, Rule::HandOverOfMatrixBank);
        }
        src_.hand_over(clears, done, now, job.issue);
    }
}

}  // namespace tilesim

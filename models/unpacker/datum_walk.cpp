#include "models/unpacker/datum_walk.h"

#include <cstring>

namespace tilesim {
namespace {

// Compressed input stores 32 datums, and then for each a nibble that counts the zeros after it.
constexpr uint64_t kBlockDatums = 32;
constexpr uint32_t kZeroCountBits = 4;

class Walker {
public:
    Walker(const UnpackJob& job, const TensixState& state, const DatumSink& sink)
        : job_(job), walk_(job.walk), l1_(state.l1), sink_(sink), output_(job.walk.first_output) {}

    void run() {
        const uint32_t end = walk_.skipped + job_.datums;
        uint32_t yielded = 0;
        for (uint32_t input = 0; input < walk_.inputs && yielded < end; ++input) {
            WideRow datum = decode(input);
            current_ = input;
            for (uint32_t left = 1 + zeros_after(input); left != 0 && yielded < end;
                 --left, datum = {}, current_.reset()) {
                if (yielded++ >= walk_.skipped) {
                    emit(datum);
                }
            }
        }
    }

    WalkedDatum describe(unsigned row, unsigned column) const {
        return {row, column, current_ ? std::optional(address_of(*current_)) : std::nullopt,
                exponent_at(current_.value_or(0)) / 8};
    }

    bool left_l1 = false;
    bool left_src = false;

private:
    // All addresses here count bits.
    uint64_t wrapped(uint64_t address) const {
        const uint64_t limit = uint64_t{walk_.modes.fifo_limit} * 8;
        const uint64_t size = uint64_t{walk_.modes.fifo_bytes} * 8;
        return address > limit && size != 0 ? address - (address - limit + size - 1) / size * size : address;
    }

    uint32_t read(uint64_t address, uint32_t bits) {
        uint32_t word = 0;
        const uint32_t bytes = (bits + 7) / 8;
        if (!l1_.holds(address / 8, bytes)) {
            left_l1 = true;
            return 0;
        }
        std::memcpy(&word, l1_.data() + address / 8, bytes);
        return word >> address % 8 & ~0U >> (32 - bits);
    }

    uint64_t block_of(uint64_t index) const {
        return walk_.datums_base * 8 + index / kBlockDatums * kBlockDatums * (job_.datum_bits + kZeroCountBits);
    }

    // Addresses wrap only where a run of consecutive datums starts.
    uint64_t address_of(uint32_t input) const {
        if (walk_.modes.compressed) {
            const uint64_t index = walk_.first_input + input;
            return wrapped(block_of(index)) + index % kBlockDatums * job_.datum_bits;
        }
        const uint32_t run_rows = job_.run_rows;
        const uint32_t run_datums = run_rows * kColumns;
        const uint64_t first = walk_.datums_base * 8 + walk_.first_input * job_.datum_bits;
        return wrapped(first + job_.offset_of(input / run_datums * run_rows) * 8) +
               uint64_t{input % run_datums} * job_.datum_bits;
    }

    uint64_t exponent_at(uint32_t input) const {
        const uint64_t address = walk_.exponents_base + (walk_.first_input + input) / kColumns;
        return wrapped((address - address % kL1WordBytes) * 8) + address % kL1WordBytes * 8;
    }

    uint8_t exponent_of(uint32_t input) {
        return job_.reads_exponents ? read(exponent_at(input), 8) : job_.forced_exponent;
    }

    uint32_t zeros_after(uint32_t input) {
        if (!walk_.modes.compressed || job_.writes_zeros()) {
            return 0;
        }
        const uint64_t index = walk_.first_input + input;
        const uint64_t counts = wrapped(block_of(index) + kBlockDatums * job_.datum_bits);
        return read(counts + index % kBlockDatums * kZeroCountBits, kZeroCountBits);
    }

    WideRow decode(uint32_t input) {
        const std::array<uint32_t, kColumns> row = {read(address_of(input), job_.datum_bits)};
        const uint8_t exponent = exponent_of(input);
        WideRow datum;
        decode_rows(job_.decoding, {reinterpret_cast<const uint8_t*>(row.data()), &exponent}, {&datum, 1});
        return datum;
    }

    void emit(const WideRow& datum) {
        place(datum, output_);
        current_.reset();
        for (uint32_t step = 1; step < walk_.modes.spacing && !walk_.modes.interleave; ++step) {
            place({}, output_ + step);
        }
        output_ += walk_.modes.spacing;
    }

    void place(const WideRow& datum, uint32_t output) {
        uint32_t row = output / kColumns;
        uint32_t column = output % kColumns;
        if (job_.action == UnpackJob::Action::ToDst) {
            return sink_(datum, row - kRowsBeforeFirst, column);
        }
        if (job_.src == Src::A) {
            if (row < kRowsBeforeFirst || column < walk_.modes.column_shift) {
                return;
            }
            row -= kRowsBeforeFirst;
            column -= walk_.modes.column_shift;
        }
        if (walk_.wraps_src) {
            sink_(datum, row % SrcBank::kRows, column);
        } else if ((job_.src == Src::A && row >= kFaceRows) || row + walk_.row_pointer >= SrcBank::kRows) {
            left_src = true;
        } else {
            sink_(datum, row + walk_.row_pointer, column);
        }
    }

    const UnpackJob& job_;
    const DatumWalk& walk_;
    const ZeroedMemory& l1_;
    const DatumSink& sink_;
    uint32_t output_;
    std::optional<uint32_t> current_;  // the input that is being placed
};

}  // namespace

std::vector<WalkedDatum> survey_walk(const UnpackJob& job, const TensixState& state) {
    std::vector<WalkedDatum> walked;
    DatumSink sink;
    Walker walker(job, state, sink);
    sink = [&](const WideRow& /*datum*/, unsigned row, unsigned column) {
        walked.push_back(walker.describe(row, column));
    };
    walker.run();
    return walked;
}

void walk_datums(const UnpackJob& job, const TensixState& state, Cycle now, const DatumSink& sink) {
    Walker walker(job, state, sink);
    walker.run();
    if (walker.left_l1) {
        job.report(state.events, now, Rule::UnpackOutsideL1);
    }
    if (walker.left_src) {
        job.report(state.events, now, Rule::UnpackRange);
    }
}

}  // namespace tilesim

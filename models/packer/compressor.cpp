#include "models/packer/compressor.h"

#include <algorithm>

#include "models/formats/layout.h"

namespace tilesim {

void Compressor::add(uint16_t high, uint16_t low) {
    constexpr uint8_t kMostZeros = 15;
    if ((high | low) == 0 && !row_is_empty() && kept_.back().zeros < kMostZeros) {
        ++kept_.back().zeros;
    } else {
        kept_.push_back({high, low});
    }
}

// A row's last datum is kept, as its first is.
void Compressor::end_row() {
    if (!row_is_empty() && kept_.back().zeros != 0) {
        --kept_.back().zeros;
        kept_.emplace_back();
    }
    row_ends_.push_back(kept_.size());
}

uint32_t Compressor::zero_rows() const {
    uint32_t rows = 0;
    for (size_t row = 0; row < std::min<size_t>(row_ends_.size(), 32); ++row) {
        const auto is_zero = [](const Kept& datum) { return (datum.high | datum.low) == 0; };
        const auto first = kept_.begin() + (row == 0 ? 0 : row_ends_[row - 1]);
        rows |= std::all_of(first, kept_.begin() + row_ends_[row], is_zero) ? 1U << row : 0;
    }
    return rows;
}

std::vector<PackedSection> Compressor::finish(const Encoding& encoding) {
    constexpr size_t kGroup = 2 * size_t{kColumns};  // datums, which their counts follow
    std::vector<uint8_t> row_starts(2);
    for (const uint32_t end : row_ends_) {
        row_starts.insert(row_starts.end(), {static_cast<uint8_t>(end), static_cast<uint8_t>(end >> 8)});
    }
    std::vector<uint8_t> exponents;
    std::vector<uint8_t> datums;
    kept_.resize((kept_.size() + kGroup - 1) / kGroup * kGroup);
    for (size_t first = 0; first < kept_.size(); first += kGroup) {
        IntermediateRows rows;
        for (size_t index = 0; index < kGroup; ++index) {
            rows[index / kColumns].high[index % kColumns] = kept_[first + index].high;
            rows[index / kColumns].low[index % kColumns] = kept_[first + index].low;
        }
        PackedRows packed{};
        convert_late(encoding, rows, nullptr, packed);
        exponents.insert(exponents.end(), packed.exponents.begin(), packed.exponents.begin() + 2);
        datums.insert(datums.end(), packed.datums.begin(), packed.datums.begin() + 2 * size_t{encoding.row_bytes()});
        for (size_t index = first; index < first + kGroup; index += 2) {
            datums.push_back(kept_[index].zeros | kept_[index + 1].zeros << 4);
        }
    }
    *this = {};
    std::vector<PackedSection> sections{{0, row_starts}, {0, exponents}, {0, datums}};
    for (PackedSection& section : sections) {
        section.bytes.resize(section.bytes.size() + -section.bytes.size() % kL1WordBytes);
    }
    return sections;
}

}  // namespace tilesim

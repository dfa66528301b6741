#pragma once

#include <functional>

#include "models/unpacker/unpack_job.h"

namespace tilesim {

// Takes a datum that stands in column 0, and the row and column of the register file where it belongs.
using DatumSink = std::function<void(const WideRow& datum, unsigned row, unsigned column)>;

// Unpacks datum by datum, which serves every mode. Transposing is left to the sink.
void walk_datums(const UnpackJob& job, const TensixState& state, Cycle now, const DatumSink& sink);

// Where a datum of such a walk goes, and where it lies in L1.
struct WalkedDatum {
    unsigned row;
    unsigned column;
    std::optional<uint64_t> first_bit;  // none for a zero that the unpacker adds
    uint64_t exponent_address;
};
std::vector<WalkedDatum> survey_walk(const UnpackJob& job, const TensixState& state);

}  // namespace tilesim

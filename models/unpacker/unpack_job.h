#pragma once

#include "models/state/tensix_state.h"
#include "models/unpacker/unpack_settings.h"

namespace tilesim {

// Unpacker 0 counts its output from four rows before SrcA and Dst.
constexpr uint32_t kRowsBeforeFirst = 4;

// An unpack that has to go datum by datum.
struct DatumWalk {
    IrregularModes modes;
    uint64_t datums_base = 0;  // in L1, of the tile's first datum
    uint64_t exponents_base = 0;
    uint64_t first_input = 0;
    uint32_t inputs = 0;   // at most: compressed input can yield the job's datums sooner
    uint32_t skipped = 0;  // decompressed datums before the job's first
    uint32_t first_output = 0;
    uint32_t row_pointer = 0;
    bool wraps_src = false;
};

// What an instruction asks of the data path.
struct UnpackLoad {
    uint32_t cycles = 1;
    uint32_t exponent_ticks = 0;  // on top of those
    uint32_t input_bits = 0;
    bool takes_both_ports = false;
};

// What an unpacker instruction has left to do after it has sampled the configuration and the counters.
struct UnpackJob : UnpackStyle {
    enum class Action : uint8_t { Nothing, ToSrc, ToDst, Clear, SetRegister };
    // The bank that must be the unpacker's before the job can start.
    enum class Needs : uint8_t { NoBank, OwnBank, MatrixBank };
    enum class Filler : uint8_t { Zero, MinusInfinity, Fp16One, Bf16One, IntegerOne };

    bool writes_zeros() const { return decoding == Decoding::Zeros; }
    // For what goes wrong on the datums' way out. The vendor's LLK writes zeros in any format and aims them anywhere.
    void report(const EventStream& events, Cycle now, Rule rule, std::string_view detail = {}) const {
        if (!writes_zeros() || (rule != Rule::UnpackConversion && rule != Rule::UnpackRange)) {
            events.report(now, issue, rule, detail);
        }
    }

    uint32_t rows() const { return (datums + kColumns - 1) / kColumns; }
    // From the first datum to the start of a row.
    int64_t offset_of(uint32_t row) const {
        return int64_t{row} * datum_bits * kColumns / 8 + int64_t{row >> (run_rows - 1)} * gap;
    }

    Issue issue;
    Src src = Src::A;
    Action action = Action::Nothing;
    Needs needs = Needs::NoBank;
    bool hands_over = false;
    UnpackLoad load;

    // For Clear.
    Filler filler = Filler::Zero;
    bool both_banks = false;

    // For SetRegister.
    uint32_t register_address = 0;
    uint32_t register_value = 0;

    // For ToSrc and ToDst, as is the style. A hand-over tags its bank with the style's out_format.
    DataFormat in_format{};  // only while data flow is observed
    bool walks = false;
    uint32_t datums = 0;

    // For a job that goes row by row.
    uint32_t datums_address = 0;
    uint32_t exponents_address = 0;
    uint32_t first_row = 0;

    DatumWalk walk;
};

}  // namespace tilesim

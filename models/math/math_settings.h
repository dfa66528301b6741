#pragma once

#include <optional>
#include <string_view>

#include "models/spec/traits/matrix.h"
#include "models/state/dst.h"

namespace tilesim {

// The bits of a Src datum's two cells that the matrix unit ignores.
struct DroppedBits {
    uint16_t high = 0;
    uint16_t low = 0;
};

// The configuration that matrix instructions sample when they issue.
struct MathSettings {
    MatrixTraits traits{};
    DstLayout layout;
    uint32_t dst_base = 0;
    uint32_t base_phase = 0;
    std::optional<DataFormat> src_format;  // SrcA's configured format, when it overrides the banks' tags
    DataFormat unowned_bank_format = DataFormat::Float32;
    std::array<DroppedBits, 2> dropped{};  // for SrcA and SrcB
    bool fp32 = false;
    bool integer = false;
    bool wide_dst = false;
    bool stochastic = false;
    bool flush_denormals = true;
    bool ignores_dst_flags = false;  // takes effect one instruction late
    bool absolute_zeroacc = false;
    unsigned releasable = 0;  // bit 0 for SrcA and bit 1 for SrcB: a flip also hands the bank back

    // The first setting that the model lacks, if any: for all instructions that touch data, and for arithmetic.
    std::string_view unmodelled_data;
    std::string_view unmodelled_arithmetic;

    static MathSettings read(const ConfigReader& config, const ChipSpec& spec);
};

}  // namespace tilesim

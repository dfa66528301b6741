// The buffers' formats, and those that follow from them in the registers.
#pragma once

#include "core/job.h"

enum class DataFormat : uint32_t {
#define TILESIM_FORMAT(name, code) name = (code),
#define TILESIM_VARIANT TILESIM_FORMAT
#include <data_formats.inc>
};

namespace tilesim::llk {

// The hardware takes four bits, and learns the rest from flags.
ALWI constexpr uint32_t code_of(DataFormat format) { return static_cast<uint32_t>(format) % 16; }

ALWI constexpr uint32_t datum_bytes(DataFormat format) {
    return code_of(format) % 4 == 0 ? 4 : code_of(format) % 4 == 1 ? 2 : 1;
}

// Sets of formats, with a bit for each.
template <typename... Formats>
ALWI constexpr uint32_t set_of(Formats... formats) {
    return ((1U << static_cast<uint32_t>(formats)) | ...);
}
ALWI constexpr bool is_in(DataFormat format, uint32_t formats) { return (set_of(format) & formats) != 0; }

constexpr uint32_t a_blocks = set_of(DataFormat::Bfp8, DataFormat::Bfp4, DataFormat::Bfp2);
constexpr uint32_t b_blocks = set_of(DataFormat::Bfp8_b, DataFormat::Bfp4_b, DataFormat::Bfp2_b);
constexpr uint32_t byte_floats = set_of(DataFormat::Lf8, DataFormat::Fp8_e4m3);
constexpr uint32_t byte_integers = set_of(DataFormat::Int8, DataFormat::UInt8);
constexpr uint32_t word_integers = set_of(DataFormat::Int32, DataFormat::UInt32);
constexpr uint32_t integers = byte_integers | word_integers | set_of(DataFormat::UInt16);
constexpr uint32_t short_exponents = a_blocks | byte_floats | set_of(DataFormat::Float16);

ALWI constexpr DataFormat buffer_format([[maybe_unused]] uint32_t cb) {
#define TILESIM_FORMAT_CASE(index, format, to_dst) cb == (index) ? DataFormat::format:
    return TILESIM_BUFFERS(TILESIM_FORMAT_CASE) DataFormat::Float16_b;
#undef TILESIM_FORMAT_CASE
}

#define TILESIM_FORMAT_BIT(index, format, to_dst) | set_of(DataFormat::format)
constexpr uint32_t job_formats = 0 TILESIM_BUFFERS(TILESIM_FORMAT_BIT);
#undef TILESIM_FORMAT_BIT

// A flag that none of the kernel's formats needs is cleared once, at set-up.
ALWI constexpr bool job_has(uint32_t formats) { return (job_formats & formats) != 0; }

static_assert(wide_dst || !job_has(byte_integers | word_integers), "8-bit and 32-bit integers need fp32_dest_acc_en");

#define TILESIM_BUFFER_BIT(index, format, to_dst) | 1U << (index)
constexpr uint32_t job_buffers = 0 TILESIM_BUFFERS(TILESIM_BUFFER_BIT);
#undef TILESIM_BUFFER_BIT

// The first buffer says what kind of numbers the matrix unit works on.
constexpr DataFormat leading_format = buffer_format(job_buffers == 0 ? 0 : __builtin_ctz(job_buffers));
constexpr DataFormat narrow_dst_format =
    is_in(leading_format, short_exponents) ? DataFormat::Float16 : DataFormat::Float16_b;

// As in tt-metal, only 32-bit buffers can bypass the Src registers, and integers always do.
#define TILESIM_DIRECT_BIT(index, format, to_dst)                                                                   \
    | uint32_t{((to_dst) && DataFormat::format == DataFormat::Float32) || is_in(DataFormat::format, word_integers)} \
            << (index)
constexpr uint32_t direct_buffers = 0 TILESIM_BUFFERS(TILESIM_DIRECT_BIT);
#undef TILESIM_DIRECT_BIT
static_assert(direct_buffers == 0 || wide_dst, "unpack_to_dest on a Float32 buffer needs fp32_dest_acc_en");

ALWI constexpr bool unpacks_to_dst(uint32_t cb) { return ((direct_buffers >> cb) & 1) != 0; }

// What the unpacker reads. Tf32 is stored as Float32.
ALWI constexpr DataFormat unpack_l1_format(uint32_t cb) {
    return buffer_format(cb) == DataFormat::Tf32 ? DataFormat::Float32 : buffer_format(cb);
}

// What the unpacker delivers. A Src register has 19 bits, so Float32 cannot pass through one whole.
ALWI constexpr DataFormat unpack_register_format(uint32_t cb) {
    if (unpack_l1_format(cb) != DataFormat::Float32 || unpacks_to_dst(cb)) {
        return unpack_l1_format(cb);
    }
    return wide_dst ? DataFormat::Tf32 : narrow_dst_format;
}

// What the packer writes. From a 16-bit Dst, Tf32 and Float32 come to the same bits.
ALWI constexpr DataFormat pack_l1_format(uint32_t cb) { return wide_dst ? buffer_format(cb) : unpack_l1_format(cb); }

}  // namespace tilesim::llk

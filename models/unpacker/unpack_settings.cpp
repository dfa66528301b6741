#include "models/unpacker/unpack_settings.h"

#include <algorithm>
#include <bit>

#include "models/spec/timing.h"
#include "models/spec/traits/unpacker.h"

namespace tilesim {
namespace {

using namespace cfg;

// The fields of the tile descriptor, which spans four words.
constexpr FieldPlace kInFormat{0, 0, 4};
constexpr FieldPlace kUncompressed{0, 4, 1};
constexpr FieldPlace kNoExponentSection{0, 5, 1};
constexpr FieldPlace kBlobs{0, 8, 3};
constexpr FieldPlace kXDim{0, 16, 16};
constexpr FieldPlace kYDim{1, 0, 8};
constexpr FieldPlace kZDim{1, 16, 8};
constexpr FieldPlace kWDim{2, 0, 8};
constexpr FieldPlace kFirstBlobStarts{2, 16, 16};
constexpr FieldPlace kLastBlobStarts{3, 0, 16};
constexpr FieldPlace kDigestSize{3, 24, 8};

constexpr uint32_t kMaxRunBytes = 8192;

enum Throttle : uint32_t { kTimes1, kTimes2, kTimes4, kTimes8 };

constexpr uint64_t padded_to_words(uint64_t bytes) { return (bytes + kL1WordBytes - 1) / kL1WordBytes * kL1WordBytes; }

class ContextReader {
public:
    ContextReader(const ConfigReader& config, unsigned unpacker, std::optional<unsigned> index)
        : config_(config),
          traits_(kUnpackerTraits[config.arch()]),
          unpacker_(unpacker),
          index_(index.value_or(0)),
          multi_(index.has_value()) {}

    UnpackContext read(const Timing& timing) {
        context_.to_dst = unpacker_ == 0 && config_.is_set(multi_ ? THCON_SEC_REG2_Unpack_if_sel_cntx[0][index_]
                                                                  : THCON_SEC_REG2_Unpack_If_Sel[0]);
        context_.transpose = unpacker_ == 0 && config_.is_set(THCON_SEC_REG2_Haloize_mode[0]);
        context_.dst_layout = DstLayout::read(config_);
        // Each context's address is one word on from the last one's.
        context_.base_address = {config_, THCON_SEC_REG3_Base_address[unpacker_].further(index_)};
        context_.offset_address = {config_, THCON_SEC_REG7_Offset_address[unpacker_].further(set())};
        read_formats();
        read_modes();
        read_tile_shape();
        read_output_address();
        read_rate(timing);
        check_modes();
        context_.is_unusual = !context_.missing.empty() || context_.undefined || context_.irregular;
        return context_;
    }

private:
    uint32_t own(const auto& fields) const { return config_.get(fields[unpacker_]); }
    uint32_t described(FieldPlace field) const {
        return config_.get(THCON_SEC_REG0_TileDescriptor[unpacker_].part(field));
    }
    // Unpacker 0 has four sets of some fields, which contexts 4 to 7 use again.
    bool has_own_set() const { return multi_ && unpacker_ == 0; }
    unsigned set() const { return index_ % 4; }

    std::optional<uint32_t> chosen_throttle() const {
        if (traits_.has_wide_path && !config_.is_set(THCON_SEC_REG1_ovrd_default_throttle_mode[0])) {
            return std::nullopt;
        }
        return own(THCON_SEC_REG2_Throttle_mode);
    }

    Decoding decoding_of_32_bits(DataFormat in) {
        using enum DataFormat;
        const DataFormat out = context_.out_format;
        if (in == Int32 ? out != in || !context_.to_dst
                        : out != Tf32 && out != Float16_b && out != Float16 && (out != Float32 || !context_.to_dst)) {
            context_.undefined = Rule::UnpackConversion;
        } else if (in == Tf32 && (out != Tf32 || !context_.to_dst)) {
            context_.undefined = Rule::UnpackTf32Input;
        }
        if (out == Float16_b || out == Float16) {
            return out == Float16 ? Decoding::Float32ToFp16 : Decoding::Float32ToBf16;
        }
        return context_.to_dst ? Decoding::Float32 : Decoding::Float32ToTf32;
    }

    Decoding decoding_of(DataFormat in) {
        using enum DataFormat;
        if (in == Float32 || in == Tf32 || in == Int32) {
            return decoding_of_32_bits(in);
        }
        // The documentation wants the two formats equal, but the vendor's tests widen these on cards.
        const bool widens_block = (in == Bfp4_b || in == Bfp2_b) && context_.out_format == Bfp8_b;
        if (context_.out_format != in && !widens_block) {
            context_.undefined = Rule::UnpackConversion;
        }
        const bool pads = traits_.pads_largest_fp16;
        switch (in) {
            case Float16: return Decoding::Fp16;
            case Float16_b: return Decoding::Bf16;
            case UInt16: return Decoding::Opaque16;
            case Bfp8_b: return Decoding::Bfp8;
            case Bfp4_b: return Decoding::Bfp4;
            case Bfp2_b: return Decoding::Bfp2;
            case Bfp8: return pads ? Decoding::Bfp8a : Decoding::UnpaddedBfp8a;
            case Bfp4:
                if (!pads) {
                    return Decoding::UnpaddedBfp4a;
                }
                return chosen_throttle().value_or(kTimes4) == kTimes4 ? Decoding::Bfp4aAtFullRate : Decoding::Bfp4a;
            case Bfp2: return pads ? Decoding::Bfp2a : Decoding::UnpaddedBfp2a;
            case Lf8:
                return own(THCON_SEC_REG1_Unp_LF8_4b_exp) != 0 ? Decoding::Fp8E4M3
                       : pads                                  ? Decoding::Fp8E5M2
                                                               : Decoding::UnpaddedFp8;
            case Int8:
                return config_.is_set(unpacker_ == 0 ? ALU_FORMAT_SPEC_REG0_SrcAUnsigned
                                                     : ALU_FORMAT_SPEC_REG0_SrcBUnsigned)
                           ? Decoding::UInt8
                           : Decoding::Int8;
            default: context_.missing = name_of(in); return Decoding::Zeros;
        }
    }

    void read_formats() {
        const bool overridden = multi_ && own(THCON_SEC_REG2_Ovrd_data_format) != 0;
        context_.out_format = static_cast<DataFormat>(
            overridden ? config_.get(THCON_SEC_REG7_Unpack_out_data_format_cntx[unpacker_][index_])
                       : own(THCON_SEC_REG2_Out_data_format));
        context_.decoding = decoding_of(
            static_cast<DataFormat>(overridden ? config_.get(THCON_SEC_REG7_Unpack_data_format_cntx[unpacker_][index_])
                                               : described(kInFormat)));
        context_.datum_bits = input_bits_of(context_.decoding);
        context_.run_rows = traits_.has_wide_path ? rows_per_run(context_.datum_bits) : 1;
        context_.x_limit = kMaxRunBytes / std::max(context_.datum_bits / 8, 1U);
        context_.out_datum_shift = std::countr_zero(address_unit_of(context_.out_format));
        if (shares_exponents(context_.decoding)) {
            context_.reads_exponents = own(THCON_SEC_REG2_Force_shared_exp) == 0;
            context_.forced_exponent = own(UNP_FORCED_SHARED_EXP_shared_exp);
        }
    }

    void read_modes() {
        const auto shift = [&](unsigned set) { return config_.get(THCON_SEC_REG2_Shift_amount_cntx[unpacker_][set]); };
        context_.tilize = own(THCON_SEC_REG2_Tileize_mode) != 0;
        if (context_.tilize) {  // the shift amounts then hold the length of a line in L1
            const uint32_t line_bytes = (shift(0) | shift(1) << 4 | shift(2) << 8) * kL1WordBytes;
            context_.gap = static_cast<int32_t>(line_bytes - context_.run_rows * kColumns * context_.datum_bits / 8);
        }
        context_.modes = {
            .compressed = (multi_ ? config_.get(THCON_SEC_REG2_Disable_zero_compress_cntx[unpacker_][index_])
                                  : described(kUncompressed)) == 0,
            .fifo_limit = own(THCON_SEC_REG2_Unpack_limit_address) * kL1WordBytes,
            .fifo_bytes = own(THCON_SEC_REG2_Unpack_fifo_size) * kL1WordBytes,
            .spacing = 1U << own(THCON_SEC_REG2_Upsample_rate),
            .interleave = own(THCON_SEC_REG2_Upsample_and_interleave) != 0,
            .column_shift = context_.tilize || unpacker_ == 1 ? 0 : shift(set()),
        };
        context_.irregular = context_.modes.any();
    }

    void read_tile_shape() {
        StoredTileShape& tile = context_.tile;
        tile.x_dim = has_own_set() ? config_.get(THCON_SEC_REG5_Tile_x_dim_cntx[0][set()]) : described(kXDim);
        tile.y_dim = described(kYDim);
        tile.z_dim = std::max(described(kZDim), 1U);
        tile.blobs = described(kBlobs);
        tile.blob_starts = has_own_set() ? config_.get(set() < 2 ? UNP0_BLOBS_Y_START_CNTX_01_blobs_y_start
                                                                 : UNP0_BLOBS_Y_START_CNTX_23_blobs_y_start)
                                         : described(kFirstBlobStarts) | described(kLastBlobStarts) << 16;
        const uint64_t planes = uint64_t{tile.z_dim} * std::max(described(kWDim), 1U);
        tile.row_starts_offset = tile.exponents_offset = (1 + described(kDigestSize)) * kL1WordBytes;
        if (context_.modes.compressed) {
            tile.exponents_offset +=
                padded_to_words(((tile.blobs != 0 ? tile.blobs : tile.y_dim) * planes + 1) * sizeof(uint16_t));
        }
        tile.datums_offset = tile.exponents_offset;
        if (context_.reads_exponents && (context_.datum_bits == 8 || described(kNoExponentSection) == 0)) {
            tile.datums_offset += padded_to_words((planes * tile.x_dim * tile.y_dim + kColumns - 1) / kColumns);
        }
    }

    void read_output_address() {
        if (has_own_set()) {
            context_.out_offset = config_.get(THCON_SEC_REG5_Dest_cntx_address[0][set()]);
        }
        if (!has_own_set() || context_.to_dst || config_.is_set(UNP_ADD_DEST_ADDR_CNTR_add_dest_addr_cntr[0])) {
            context_.out_strides = {own(UNP_ADDR_BASE_REG_1_Base), own(UNP_ADDR_CTRL_XY_REG_1_Ystride),
                                    own(UNP_ADDR_CTRL_ZW_REG_1_Zstride), own(UNP_ADDR_CTRL_ZW_REG_1_Wstride)};
        }
    }

    uint32_t throttle() const {
        if (context_.datum_bits == 2 || context_.modes.compressed || context_.modes.spacing > 2) {
            return kTimes1;
        }
        if (context_.tilize) {
            return kTimes4;
        }
        const uint32_t wanted = chosen_throttle().value_or(context_.datum_bits == 8 ? kTimes8 : kTimes4);
        const bool halved = context_.modes.spacing == 2 || (context_.to_dst && context_.datum_bits == 4);
        return std::min<uint32_t>(wanted, halved ? kTimes2 : traits_.has_wide_path ? kTimes8 : kTimes4);
    }

    void read_rate(const Timing& timing) {
        constexpr uint32_t kLongestBurst = 8;
        const uint32_t mode = throttle();
        // For datums wider than a byte, x4 is the full rate already.
        const bool full = mode >= (context_.datum_bits > 8 || !traits_.has_wide_path ? kTimes4 : kTimes8);
        const uint32_t bits_per_cycle =
            8 * (full ? timing.unpack_bytes_per_cycle : timing.unpack_throttled_bytes_per_cycle << mode);
        context_.datum_rate = Rate(context_.datum_bits, bits_per_cycle);
        context_.exponent_rate = Rate(kTicksPerCycle, timing.unpack_exponents_per_cycle);
        context_.takes_both_ports =
            traits_.share_l1_ports ? mode >= kTimes2 : mode == kTimes8 && context_.datum_bits == 8;
        context_.splits_rows = traits_.has_wide_path;
        context_.extra_cycles = (context_.datum_bits == 32 ? timing.unpack_wide_extra_cycles : 0) +
                                (context_.modes.compressed ? timing.unpack_search_cycles : 0);
        context_.burst_rows = std::clamp(bits_per_cycle / (context_.datum_bits * kColumns), 1U, kLongestBurst);
    }

    std::string_view conflict() const {
        if (unpacker_ == 1 && index_ >= 2) {
            return "unpacker 1 has only contexts 0 and 1";
        }
        if (context_.tilize && (context_.datum_bits < 8 || context_.modes.compressed || context_.modes.spacing != 1)) {
            return "tilizing needs plain datums of a byte or more, and no upsampling";
        }
        if (chosen_throttle() == kTimes8 && !traits_.has_wide_path) {
            return "this chip has no x8 throttle mode";
        }
        if (chosen_throttle() == kTimes8 && context_.datum_bits != 8 && context_.datum_bits != 2) {
            return "the x8 throttle mode needs datums of a byte";
        }
        return {};
    }

    void check_modes() {
        if (const std::string_view why = conflict(); !why.empty()) {
            context_.undefined = Rule::UnpackModes;
            context_.why_undefined = why;
        } else if (context_.to_dst && (context_.transpose || context_.modes.column_shift != 0 ||
                                       config_.is_set(SRCA_SET_SetOvrdWithAddr))) {
            context_.undefined = Rule::UnpackToDstMode;
        }
    }

    const ConfigReader& config_;
    const UnpackerTraits& traits_;
    unsigned unpacker_;
    unsigned index_;
    bool multi_;
    UnpackContext context_;
};

}  // namespace

UnpackContext UnpackContext::read(const ConfigReader& config, unsigned unpacker, std::optional<unsigned> index,
                                  const Timing& timing) {
    return ContextReader(config, unpacker, index).read(timing);
}

UnpackSettings UnpackSettings::read(const ConfigReader& config, unsigned unpacker, const Timing& timing) {
    return {
        .contexts = {UnpackContext::read(config, unpacker, 0, timing),
                     UnpackContext::read(config, unpacker, 1, timing)},
        .cleared_tag = static_cast<DataFormat>(config.get(THCON_SEC_REG2_Out_data_format[unpacker])),
        .counted_contexts = config.is_set(THCON_SEC_REG2_Context_count_non_log2_en[unpacker])
                                ? 0
                                : 1U << config.get(THCON_SEC_REG2_Context_count[unpacker]),
        .first_src_row = config.get(unpacker == 0 ? SRCA_SET_Base : SRCB_SET_Base) * kFaceRows,
        .advances_src_row = config.is_set(THCON_SEC_REG2_Unpack_Src_Reg_Set_Upd[unpacker]),
        .address_picks_face = unpacker == 0 && config.is_set(SRCA_SET_SetOvrdWithAddr),
        .wraps_rows = kUnpackerTraits[config.arch()].wraps_rows_of_src_a,
    };
}

}  // namespace tilesim

#include "sim/toolchain/descriptors.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/job/names.h"

namespace tilesim {

namespace {

constexpr size_t kTableRows = 64;

std::string format_of(const Buffer& buffer) { return std::string(buffer.codec->name); }

bool has_short_exponent(const Buffer& buffer) {
    return find_name(format_of(buffer), {"Float16", "Bfp8", "Bfp4", "Bfp2", "Lf8"}).has_value();
}

// The formats that tt-metal chooses for the registers, which follow from all of a kernel's buffers together.
class RegisterFormats {
public:
    RegisterFormats(const Compute& compute, const std::vector<Buffer>& buffers)
        : compute_(compute), is_short_(std::ranges::any_of(buffers, has_short_exponent)) {}

    std::string unpacked(const Buffer& buffer) const {
        return format_of(buffer) != "Float32" || buffer.unpack_to_dest ? format_of(buffer)
               : compute_.fp32_dest_acc_en && !is_short_               ? "Tf32"
                                                                       : half();
    }

    std::string before_packing(const Buffer& buffer) const {
        const std::string format = format_of(buffer);
        const bool wide = compute_.fp32_dest_acc_en;
        if (format.starts_with("Bfp")) {
            const std::string family = has_short_exponent(buffer) ? "" : "_b";
            return !compute_.bfp8_pack_precise ? "Bfp8" + family : wide ? "Float32" : "Float16" + family;
        }
        if (format == "Fp8_e4m3" || (format == "Float32" && !wide)) {
            return half();
        }
        return format == "Float16" && wide ? "Float16_b" : format;
    }

private:
    std::string half() const { return is_short_ ? "Float16" : "Float16_b"; }

    const Compute& compute_;
    bool is_short_;
};

template <typename Cell>
std::string table(std::string_view type, const std::string& name, const std::vector<Buffer>& buffers,
                  const std::string& unused, const Cell& cell) {
    std::vector<std::string> rows(kTableRows, unused);
    for (const Buffer& buffer : buffers) {
        rows[buffer.cb] = fmt::to_string(cell(buffer));
    }
    return fmt::format("constexpr {} {}[] = {{{}}};\n", type, name, fmt::join(rows, ", "));
}

std::string tile_tables(const std::string& side, const std::vector<Buffer>& buffers) {
    const auto column = [&](const char* name, unsigned unused, const auto& cell) {
        return table("uint8_t", side + name, buffers, std::to_string(unused), [&](const Buffer& buffer) {
            return unsigned{cell(buffer.codec->tile.rows, buffer.codec->tile.columns)};
        });
    };
    const auto faces = [](unsigned extent) { return (extent + kFaceSide - 1) / kFaceSide; };
    return column("_tile_r_dim", 32, [](unsigned rows, unsigned) { return rows; }) +
           column("_tile_c_dim", 32, [](unsigned, unsigned columns) { return columns; }) +
           column("_tile_face_r_dim", 16, [](unsigned rows, unsigned) { return std::min(rows, kFaceSide); }) +
           column("_tile_num_faces", 4, [&](unsigned rows, unsigned columns) { return faces(rows) * faces(columns); }) +
           column("_num_faces_r_dim", 2, [&](unsigned rows, unsigned) { return faces(rows); }) +
           column("_num_faces_c_dim", 2, [&](unsigned, unsigned columns) { return faces(columns); }) +
           column("_partial_face", 0, [](unsigned rows, unsigned) { return rows < 32; }) +
           column("_narrow_tile", 0, [](unsigned, unsigned columns) { return columns < 32; }) +
           table("uint16_t", side + "_tile_size", buffers, "0",
                 [](const Buffer& buffer) { return buffer.codec->tile_bytes; });
}

}  // namespace

std::string buffer_descriptors(const Compute& compute, const std::vector<Buffer>& buffers) {
    const RegisterFormats registers(compute, buffers);
    const auto formats = [&](std::string_view type, const char* name, const auto& choose) {
        return table(type, name, buffers, "255",
                     [&](const Buffer& buffer) { return fmt::format("uint8_t(DataFormat::{})", choose(buffer)); });
    };
    return "#pragma once\n#include <cstdint>\n#include \"tensix_types.h\"\n" +
           formats("int32_t", "unpack_src_format", format_of) +
           formats("int32_t", "unpack_dst_format", [&](const Buffer& each) { return registers.unpacked(each); }) +
           formats("uint8_t", "pack_src_format", [&](const Buffer& each) { return registers.before_packing(each); }) +
           formats("uint8_t", "pack_dst_format", format_of) + tile_tables("unpack", buffers) +
           tile_tables("pack", buffers);
}

}  // namespace tilesim

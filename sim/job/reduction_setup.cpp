#include "sim/job/reduction_setup.h"

#include <cmath>

#include "sim/job/number_formats.h"
#include "sim/reference/binary.h"

namespace tilesim {

namespace {

constexpr int kFloat32Bits = 24;
constexpr int kTf32Bits = 11;  // as in Float16
constexpr int kBfloat16Bits = 8;
constexpr double kSmallestFloat16 = 0x1p-14;

bool has_short_exponents(const Buffer& buffer) {
    return number_format_of(*buffer.codec).smallest_normal() >= kSmallestFloat16;
}

bool bypasses_sources(const Buffer& buffer) {
    return buffer.unpack_to_dest && buffer.codec->format == DataFormat::Float32;
}

// A job from ELF files does not state its settings, so its output's format stands in for Dst's.
bool has_wide_dst(const Job& job, const Buffer& output) {
    return job.is_from_elf() ? output.codec->datum_bits == 32 : job.kernels[output.kernel].fp32_dest_acc_en;
}

int source_register_bits(const Job& job, const Buffer& input, const Buffer& output) {
    const bool is_tf32 = input.codec->datum_bits == 32 && has_wide_dst(job, output);
    return is_tf32 || has_short_exponents(input) ? kTf32Bits : kBfloat16Bits;
}

double first_value(const Buffer& buffer) {
    std::vector<std::byte> bytes(buffer.codec->tile_bytes);
    buffer.encode_input(0, {}, bytes.data());
    Tensor first(Shape{1}, buffer.codec->element);
    decode_tile(bytes.data(), *buffer.codec, 0, first);
    return first.at(0);
}

// Row and scalar reductions pass their partial results through a Src register, in the style of either operand.
void narrow_partial_results(const Job& job, const Buffer& output, Reduction& reduction) {
    reference::Precision& precision = reduction.precision;
    precision.partial_bits = precision.dst_bits;
    for (const size_t place : {reduction.data_buffer, reduction.scaler_buffer.value_or(reduction.data_buffer)}) {
        if (reduction.may_pool && reduction.axis != ReduceAxis::Column) {
            precision.partial_bits =
                std::min(precision.partial_bits, source_register_bits(job, job.buffers[place], output));
        }
    }
}

}  // namespace

Tensor stored_values(const Buffer& buffer, Pad pad, const std::optional<Shape>& padded_shape) {
    if (buffer.input && buffer.codec->format == DataFormat::Float32 && !padded_shape) {
        return *buffer.input;
    }
    Tensor values(padded_shape.value_or(buffer.shape), buffer.codec->element);
    std::vector<std::byte> bytes(buffer.codec->tile_bytes);
    for (size_t tile = 0, tiles = buffer.tiles(); tile < tiles; ++tile) {
        buffer.encode_input(tile, pad, bytes.data());
        decode_tile(bytes.data(), *buffer.codec, tile, values);
    }
    return values;
}

std::vector<size_t> loaded_tensors(const Job& job, const Buffer& output) {
    std::vector<size_t> places;
    for (size_t place = 0; place < job.buffers.size(); ++place) {
        const Buffer& buffer = job.buffers[place];
        if (buffer.kernel == output.kernel && (buffer.input || buffer.fill)) {
            places.push_back(place);
        }
    }
    return places;
}

reference::Precision precision_of(const Job& job, const Buffer& input, const Buffer& output) {
    const bool is_short = has_short_exponents(input);
    const bool is_wide = has_wide_dst(job, output);
    const std::string fidelity = job.is_from_elf() ? "HiFi4" : job.kernels[output.kernel].math_fidelity;
    reference::Precision precision{.phases = fidelity == "LoFi" ? 1 : fidelity.back() - '0'};
    precision.dst_bits = is_wide ? kFloat32Bits : is_short ? kTf32Bits : kBfloat16Bits;
    precision.source_bits = bypasses_sources(input) ? kFloat32Bits : source_register_bits(job, input, output);
    if (is_short) {
        precision.smallest_source = number_format_of(*input.codec).smallest_normal();
        precision.smallest_result = is_wide ? precision.smallest_result : kSmallestFloat16;
    }
    return precision;
}

Reduction reduction_of(const Job& job, size_t input, const Buffer& output) {
    const Buffer& buffer = job.buffers[input];
    const Element& element = buffer.codec->element;
    const char* steps = !element.is_integer() ? "Float32" : element.highest > INT32_MAX ? "UInt32" : "Int32";
    return {.data = stored_values(buffer),
            .tile = buffer.codec->tile,
            .step_format = &reference::format_named(steps),
            .output_tile = output.codec->tile,
            .output_format = number_format_of(*output.codec),
            .precision = precision_of(job, buffer, output),
            .may_pool = !bypasses_sources(buffer),
            .data_buffer = input};
}

void take_scale_from(const Job& job, size_t scaler, const Buffer& output, Reduction& reduction) {
    reduction.scaler_buffer = scaler;
    reduction.factor = first_value(job.buffers[scaler]);
    const double once = selects(reduction.operation) ? reference::binade(reduction.factor) : reduction.factor;
    reduction.scale = reduction.axis == ReduceAxis::Scalar ? once * once : once;
    narrow_partial_results(job, output, reduction);
}

void set_scale(const Job& job, double scale, const Buffer& output, Reduction& reduction) {
    const double wanted = reduction.axis == ReduceAxis::Scalar && scale > 0 ? std::sqrt(scale) : scale;
    reduction.scale = scale;
    reduction.factor = wanted;
    reduction.scaler_buffer.reset();
    for (const size_t place : loaded_tensors(job, output)) {
        const Buffer& buffer = job.buffers[place];
        if (place != reduction.data_buffer && buffer.tiles() == 1 && !reduction.scaler_buffer &&
            std::abs(first_value(buffer) - wanted) < number_format_of(*buffer.codec).spacing(wanted)) {
            reduction.scaler_buffer = place;
            reduction.factor = first_value(buffer);
        }
    }
    // No factor gives a negative scale when it is applied twice.
    reduction.may_pool =
        !bypasses_sources(job.buffers[reduction.data_buffer]) && (scale >= 0 || reduction.axis != ReduceAxis::Scalar);
    narrow_partial_results(job, output, reduction);
}

}  // namespace tilesim

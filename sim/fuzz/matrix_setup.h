// What the scenes of the matrix unit share.
#pragma once

#include "sim/fuzz/scenes.h"

namespace tilesim::fuzz {

using Formats = std::span<const DataFormat>;
constexpr DataFormat kEightBitExponents[] = {DataFormat::Float16_b, DataFormat::Float16_b, DataFormat::Tf32,
                                             DataFormat::Tf32,      DataFormat::Bfp8_b,    DataFormat::Bfp4_b};
constexpr DataFormat kBf16Styles[] = {DataFormat::Float16_b, DataFormat::Float16_b, DataFormat::Bfp8_b,
                                      DataFormat::Bfp4_b};
constexpr DataFormat kScalers[] = {DataFormat::Float16_b, DataFormat::Tf32};
constexpr DataFormat kOnlyTf32[] = {DataFormat::Tf32};
constexpr DataFormat kOnlyFloat16[] = {DataFormat::Float16};
constexpr DataFormat kOnlyLf8[] = {DataFormat::Lf8};
constexpr DataFormat kOnlyInt8[] = {DataFormat::Int8};

// Makes the matrix unit's current bank hold one of the formats.
void provide(Builder& b, Src src, Formats formats, Content content = Content::Random);
void configure_matrix(Builder& b, bool wide, bool integers, bool keeps_denormals);

uint32_t draw_counter_change(Random& random, bool moves_src);
uint32_t draw_zeroacc(Builder& b, bool wide, uint32_t modifier);

// Issues a few instructions, some through MOP or REPLAY.
void issue_some(Builder& b, const std::function<uint32_t()>& draw);

}  // namespace tilesim::fuzz

#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tilesim {

// Which of two sequences give their next item.
enum class Take : uint8_t { A, B, Pair };

// Pairs a longest common subsequence, each item as early as can be. It takes a.size() * b.size() / 64 steps and words.
std::vector<Take> align(std::span<const uint64_t> a, std::span<const uint64_t> b);

}  // namespace tilesim

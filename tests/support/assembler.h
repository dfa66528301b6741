#pragma once

#include <cstdint>
#include <string>
#include <vector>

// The cross compiler's binutils, as an encoder and decoder that share nothing with ours.
namespace tilesim::test {

std::vector<uint32_t> assemble(const std::string& source, uint32_t address);

// One line for each word, without aliases, as in "addi a0,a0,1".
std::vector<std::string> reference_disassembly(const std::vector<uint32_t>& words);

}  // namespace tilesim::test

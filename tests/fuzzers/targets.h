// The fuzz targets. scripts/fuzz links each with libFuzzer, and replay_test.cpp feeds them inputs that once failed.
// A target reads its input or throws an InputError. Any other ending is a bug.
#pragma once

#include <string_view>

namespace tilesim {

void fuzz_job(std::string_view input);  // the text, then any overrides, each after a zero byte
void fuzz_tensor(std::string_view input);
void fuzz_elf(std::string_view input);
void fuzz_trace(std::string_view input);  // two traces with a zero byte between them, or one
void fuzz_instruction(std::string_view input);

}  // namespace tilesim

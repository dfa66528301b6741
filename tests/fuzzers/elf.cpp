#include <algorithm>

#include "sim/toolchain/elf_file.h"
#include "sim/toolchain/source_map.h"
#include "tests/fuzzers/targets.h"

namespace tilesim {

void fuzz_elf(std::string_view input) {
    constexpr size_t kMostChunks = 4;
    constexpr size_t kMostCodeBytes = 256;
    const auto file = std::make_shared<const ElfFile>("input.elf", std::string(input));
    file->address_of("_start");
    SourceMap sources;
    sources.add(Core::Trisc0, file);
    for (size_t index = 0; index < std::min(file->chunks().size(), kMostChunks); ++index) {
        const ElfFile::Chunk& chunk = file->chunks()[index];
        const std::string loaded(chunk.bytes);
        for (uint32_t offset = 0; offset < std::min(loaded.size(), kMostCodeBytes); offset += 4) {
            const uint32_t pc = chunk.run_address + offset;
            sources.find(Core::Trisc0, pc);
            sources.function_starting_at(Core::Trisc0, pc);
            sources.api_calls_starting_at(Core::Trisc0, pc);
        }
    }
}

}  // namespace tilesim

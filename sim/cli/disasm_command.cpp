#include <fmt/core.h>

#include <cstring>

#include "models/isa/riscv.h"
#include "sim/cli/options.h"
#include "sim/job/files.h"
#include "sim/run/text.h"
#include "sim/toolchain/elf_file.h"
#include "sim/toolchain/source_map.h"

namespace tilesim {

namespace {

std::string source_note(const SourceLocation& source) {
    return source.file.empty() ? ""
                               : printable(fmt::format("# {}:{}{}{}\n", display_path(source.file), source.line,
                                                       source.api_call.empty() ? "" : " ", source.api_call));
}

void print_chunk(const ElfFile::Chunk& chunk, const std::multimap<uint32_t, const ElfFile::Symbol*>& labels,
                 const SourceMap& sources, Arch arch) {
    fmt::print("section {}\n", printable(chunk.name));
    std::string last_note;
    uint64_t data_end = 0;
    for (size_t offset = 0; offset + sizeof(uint32_t) <= chunk.bytes.size(); offset += sizeof(uint32_t)) {
        const uint32_t pc = chunk.run_address + offset;
        for (auto [label, end] = labels.equal_range(pc); label != end; ++label) {
            const ElfFile::Symbol& symbol = *label->second;
            fmt::print("\n{}:\n", printable(demangle(symbol.name)));
            data_end = std::max(data_end, symbol.is_data ? uint64_t{pc} + symbol.size : 0);
        }
        if (const std::string note = source_note(sources.find(Core::Brisc, pc)); note != last_note) {
            fmt::print("{}", last_note = note);
        }
        uint32_t word = 0;
        std::memcpy(&word, &chunk.bytes[offset], sizeof(word));
        fmt::print("{:8x}:  {:08x}  {}\n", pc, word, pc < data_end ? "(data)" : disassemble_riscv(word, pc, arch));
    }
    fmt::print("\n");
}

}  // namespace

ExitCode disasm_command(const Arguments& arguments) {
    const auto line =
        parse_command_line({"tilesim disasm FILE.elf [--chip CHIP]",
                            "Disassembles RISC-V and in-line Tensix code, with the kernel's source lines. A "
                            "run's report.json names its ELF files under \"programs\".",
                            {kChipOption},
                            1,
                            1},
                           arguments);
    if (!line) {
        return ExitCode::Passed;
    }
    const Arch arch = chosen_chip(*line).value_or(Arch::Blackhole);
    const auto file = std::make_shared<const ElfFile>(line->operands.front());
    SourceMap sources;
    sources.add(Core::Brisc, file);
    std::multimap<uint32_t, const ElfFile::Symbol*> labels;
    for (const ElfFile::Symbol& symbol : file->symbols()) {
        labels.emplace(symbol.address, &symbol);
    }
    for (const ElfFile::Chunk& chunk : file->chunks()) {
        if (chunk.is_code) {
            print_chunk(chunk, labels, sources, arch);
        }
    }
    return ExitCode::Passed;
}

}  // namespace tilesim

#include "tests/support/assembler.h"

#include <fmt/core.h>

#include <cstring>
#include <sstream>
#include <stdexcept>

#include "sim/job/files.h"
#include "sim/toolchain/elf_file.h"
#include "sim/toolchain/subprocess.h"

namespace tilesim::test {
namespace {

std::string run(std::vector<std::string> command) {
    const std::string name = "riscv64-unknown-elf-" + command[0];
    command[0] = find_program(name);
    const ToolResult result = command[0].empty() ? ToolResult{false, "not installed"} : run_tool(command);
    if (!result.succeeded) {
        throw std::runtime_error(name + ": " + result.output);
    }
    return result.output;
}

std::string build(const TemporaryFolder& folder, const std::string& source, uint32_t address) {
    const std::string stem = folder.path() / "program";
    write_atomically(stem + ".s", {".globl _start\n_start:\n", source, "\n"});
    run({"as", "-march=rv32imaf_zicsr_zifencei_zfh_zba_zbb_zbkb", "-mabi=ilp32", "-mno-relax", stem + ".s", "-o",
         stem + ".o"});
    run({"ld", "-melf32lriscv", fmt::format("-Ttext={:#x}", address), stem + ".o", "-o", stem + ".elf"});
    return stem + ".elf";
}

}  // namespace

std::vector<uint32_t> assemble(const std::string& source, uint32_t address) {
    const TemporaryFolder folder;
    const ElfFile elf(build(folder, source, address));
    const std::string_view bytes = elf.chunks().at(0).bytes;
    std::vector<uint32_t> words(bytes.size() / 4);
    std::memcpy(words.data(), bytes.data(), 4 * words.size());
    return words;
}

std::vector<std::string> reference_disassembly(const std::vector<uint32_t>& words) {
    std::string source;
    for (const uint32_t word : words) {
        source += fmt::format(".insn 4, {:#x}\n", word);
    }
    const TemporaryFolder folder;
    std::istringstream listing(run({"objdump", "-d", "-Mno-aliases", "--no-show-raw-insn", build(folder, source, 0)}));
    std::vector<std::string> lines;
    for (std::string line; std::getline(listing, line);) {
        if (const size_t colon = line.find(":\t"); colon != std::string::npos) {
            std::istringstream fields(line.substr(colon + 2));
            std::string mnemonic;
            std::string operands;
            fields >> mnemonic >> operands;
            lines.push_back(operands.empty() ? mnemonic : mnemonic.append(" ").append(operands));
        }
    }
    return lines;
}

}  // namespace tilesim::test

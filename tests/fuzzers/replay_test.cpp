// A sound input for each target, so that it keeps reaching its reader, and hostile ones that were once mishandled.
#include <elf.h>
#include <gtest/gtest.h>

#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "tests/fuzzers/targets.h"

namespace tilesim {
namespace {

std::string example(const std::string& name) { return read_file(std::filesystem::path(TILESIM_EXAMPLES_DIR) / name); }

std::string npy_with_shape(const std::string& shape) {
    const std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': " + shape + "}";
    const std::string lengths{1, 0, static_cast<char>(header.size()), static_cast<char>(header.size() >> 8)};
    return "\x93NUMPY" + lengths + header + std::string(4, 0);
}

std::string elf_with_segment_table_at(uint32_t offset) {
    const Elf32_Ehdr header{.e_ident = {ELFMAG0, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, EV_CURRENT},
                            .e_type = ET_EXEC,
                            .e_machine = EM_RISCV,
                            .e_phoff = offset,
                            .e_phnum = 1};
    const Elf32_Phdr segment{.p_type = PT_LOAD, .p_filesz = 4};
    std::string bytes(reinterpret_cast<const char*>(&header), sizeof(header));
    bytes.resize(offset);
    return bytes.append(reinterpret_cast<const char*>(&segment), sizeof(segment));
}

TEST(FuzzTargets, ReadSoundInputs) {
    EXPECT_NO_THROW(fuzz_job(example("add/job.json")));
    EXPECT_NO_THROW(fuzz_tensor(npy_with_shape("(1,)")));
    EXPECT_NO_THROW(fuzz_elf(elf_with_segment_table_at(sizeof(Elf32_Ehdr))));
    EXPECT_NO_THROW(fuzz_trace(example("../traces/broken/trace.jsonl")));
    EXPECT_NO_THROW(fuzz_instruction(example("add/expected.npy")));
}

TEST(FuzzTargets, RefuseHostileInputs) {
    EXPECT_THROW(fuzz_elf(elf_with_segment_table_at(sizeof(Elf32_Ehdr) + 2)), InputError);
    EXPECT_THROW(fuzz_tensor(npy_with_shape("(1e30,)")), InputError);
    EXPECT_THROW(fuzz_tensor(npy_with_shape("(1.5,)")), InputError);
    EXPECT_THROW(fuzz_tensor(npy_with_shape(std::string(32000, '[') + std::string(32000, ']'))), InputError);
}

}  // namespace
}  // namespace tilesim

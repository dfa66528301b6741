#include <random>

#include "sim/toolchain/elf_file.h"
#include "sim/toolchain/source_map.h"
#include "tests/sim/job/workspace.h"

namespace tilesim {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;

class ElfFiles : public Workspace {
protected:
    void build_elsewhere(const std::string& flags) {
        write("api.h", R"(inline void inner() { asm volatile("marker: nop"); }
template <int> inline void api_call() { inner(); })");
        write("main.cpp", "#include \"api.h\"\nextern \"C\" void _start() {\n    api_call<3>();\n}\n");
        ASSERT_EQ(shell("riscv64-unknown-elf-g++ -march=rv32im -mabi=ilp32 -nostdlib -O2 main.cpp -o a.elf " + flags),
                  0)
            << printed;
    }

    SourceLocation locate(const std::string& bytes) {
        const auto file = std::make_shared<const ElfFile>("a.elf", bytes);
        SourceMap sources;
        sources.add(Core::Trisc1, file);
        EXPECT_EQ(sources.find(Core::Trisc0, file->entry()).line, 0);
        return sources.find(Core::Trisc1, file->address_of("marker").value_or(0));
    }
};

TEST_F(ElfFiles, GiveTheirSectionsEntryAndSymbols) {
    assemble("a", "nop; here: nop; .data; .word 0x64636261", "0x8000", "-Wl,-Tdata=0xFFB00000");
    const ElfFile file(path("a.elf"));
    EXPECT_EQ(file.entry(), 0x8000);
    EXPECT_EQ(file.address_of("here"), 0x8004);
    EXPECT_EQ(file.address_of(".data"), 0xFFB00000);
    EXPECT_EQ(file.address_of("nowhere"), std::nullopt);
    ASSERT_EQ(file.chunks().size(), 2);
    EXPECT_EQ(file.chunks()[0].bytes, std::string("\x13\0\0\0\x13\0\0\0", 8));
    EXPECT_EQ(file.chunks()[1].bytes, "abcd");
}

TEST_F(ElfFiles, OfTheWrongKindAreRefused) {
    assemble("wide", "nop", "0", "-march=rv64im -mabi=lp64");
    assemble("compressed", "nop", "0", "-march=rv32imc");
    assemble("object", "nop", "0", "-c");
    assemble("empty", "", "0");
    write("foreign.elf", read("compressed.elf").replace(18, 1, "\x03"));
    write("text.elf", "void kernel_main() {}");
    const std::pair<const char*, const char*> cases[] = {{"wide.elf", "not 32-bit"},
                                                         {"compressed.elf", "compressed instructions"},
                                                         {"object.elf", "not a linked executable"},
                                                         {"empty.elf", "nothing to load"},
                                                         {"foreign.elf", "not RISC-V"},
                                                         {"text.elf", "not an ELF file"}};
    for (const auto& each : cases) {
        EXPECT_THAT(refusal([&] { ElfFile{path(each.first)}; }), AllOf(HasSubstr(each.first), HasSubstr(each.second)));
    }
}

TEST_F(ElfFiles, ThatAreDamagedAreReadOrRefusedByName) {
    build_elsewhere("-g");
    const std::string whole = read("a.elf");
    for (size_t size = 0; size < whole.size(); ++size) {
        ASSERT_THAT(refusal([&] { locate(whole.substr(0, size)); }), HasSubstr("a.elf")) << size;
    }
    std::mt19937 random(533);
    for (int trial = 0; trial < 5000; ++trial) {
        std::string bytes = whole;
        bytes[random() % bytes.size()] = static_cast<char>(random());
        ASSERT_THAT(refusal([&] { locate(bytes); }), testing::AnyOf("(accepted)", HasSubstr("a.elf")));
    }
}

TEST_F(ElfFiles, BuiltElsewhereMapToTheirMainSourceFile) {
    build_elsewhere("-g");
    const SourceLocation source = locate(read("a.elf"));
    EXPECT_THAT(source.file, EndsWith("/main.cpp"));
    EXPECT_EQ(std::tuple(source.line, source.function, source.api_call), std::tuple(3, "_start", "api_call"));
}

TEST_F(ElfFiles, WithNoDebugInformationMapToASymbol) {
    build_elsewhere("");
    const SourceLocation source = locate(read("a.elf"));
    EXPECT_EQ(std::tuple(source.file, source.function, source.in_kernel), std::tuple("", "_start", false));
}

}  // namespace
}  // namespace tilesim

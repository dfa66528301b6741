#include "sim/toolchain/compiler.h"

#include <algorithm>
#include <future>

#include "sim/toolchain/source_map.h"
#include "tests/sim/job/workspace.h"

namespace tilesim {
namespace {

using testing::AllOf;
using testing::HasSubstr;

// The real compiler, flags and linker scripts, with firmware and a library that are small and ours to change.
class Compiler : public Workspace {
protected:
    void SetUp() override {
        ASSERT_EQ(shell("mkdir root && cp -r '" TILESIM_SOURCE_DIR "/firmware' root/"), 0);
        write("root/firmware/brisc.cpp", "extern \"C\" void firmware_main() {}");
        write("root/firmware/ncrisc.cpp", "extern \"C\" void firmware_main() {}");
        write("root/firmware/trisc.h",
              "#include \"tilesim_job.h\"\nvoid kernel_main();\nextern \"C\" void firmware_main() { kernel_main(); }");
        write("root/llk/api.h", api("1"));
        write("my $kernel #1/kernel.cpp", "#include \"api.h\"\nvoid kernel_main() {\n    mark<0>();\n}\n");
        write("cxx", "#!/bin/sh\necho >> \"$0.calls\"\nexec riscv64-unknown-elf-g++ \"$@\"\n");
        ASSERT_EQ(shell("chmod +x cxx; mkdir mine"), 0);
        compute_ = {{.source = path("my $kernel #1/kernel.cpp"), .include_dirs = {path("mine")}}};
        toolchain_ = {path("cxx"), path("root"), path("generated"), path("cache")};
    }

    // Leaves the value of `expression` in the program's code.
    static std::string api(const std::string& expression) {
        return "template <int> [[gnu::always_inline]] inline void mark() { asm volatile(\".word %0\" :: \"i\"(0x5A5A00 "
               "+ " +
               expression + ")); }\n";
    }

    std::shared_ptr<const ElfFile> math_program() { return compile(compute_, {}, toolchain_)[2]; }
    static size_t mark_offset(const ElfFile& file) { return file.chunks()[0].bytes.find("\x5A\x5A") - 1; }

    int marked_value() {
        const auto file = math_program();
        return file->chunks()[0].bytes.at(mark_offset(*file));
    }

    SourceLocation marked_place() {
        const auto file = math_program();
        SourceMap sources;
        sources.add(Core::Trisc1, file,
                    [&](const std::string& name) { return is_kernel_file(name, compute_, toolchain_); });
        return sources.find(Core::Trisc1, file->chunks()[0].run_address + mark_offset(*file));
    }

    bool runs_the_compiler() {
        write("cxx.calls", "");
        math_program();
        return !read("cxx.calls").empty();
    }

    Compute compute_;
    Toolchain toolchain_;
};

TEST_F(Compiler, AWarmCacheStartsNoProcess) {
    EXPECT_TRUE(runs_the_compiler());
    EXPECT_FALSE(runs_the_compiler());
    write("root/llk/api.h", read("root/llk/api.h"));
    compute_.runtime_args = {{7}};
    EXPECT_FALSE(runs_the_compiler());
    write("cxx", read("cxx") + "# another release\n");
    EXPECT_TRUE(runs_the_compiler());
}

TEST_F(Compiler, SeesChangedHeadersDefinesSettingsAndFlags) {
    EXPECT_EQ(marked_value(), 1);
    write("root/llk/api.h", "#ifndef F\n#define F 0\n#endif\n" + api("F + N + TILESIM_FP32_DEST_ACC_EN"));
    compute_.defines = {{"N", "sizeof(\"$(a) 'b'\")"}};
    EXPECT_EQ(marked_value(), 9);
    compute_.defines = {{"N", "2"}};
    EXPECT_EQ(marked_value(), 2);
    compute_.fp32_dest_acc_en = true;
    EXPECT_EQ(marked_value(), 3);
    write("root/firmware/compile.flags", read("root/firmware/compile.flags") + " -DF=10");
    EXPECT_EQ(marked_value(), 13);
    write("root/firmware/memory.ld", read("root/firmware/memory.ld") + "\n");
    EXPECT_TRUE(runs_the_compiler());
}

TEST_F(Compiler, SeesANewHeaderThatShadowsAnOldOne) {
    EXPECT_EQ(marked_value(), 1);
    write("mine/api.h", api("2"));
    EXPECT_EQ(marked_value(), 2);
    write("my $kernel #1/api.h", "#if __has_include(<extra.h>)\n" + api("4") + "#else\n" + api("3") + "#endif\n");
    EXPECT_EQ(marked_value(), 3);
    write("root/llk/extra.h", "");
    EXPECT_EQ(marked_value(), 4);
    std::filesystem::remove(path("my $kernel #1/api.h"));
    EXPECT_EQ(marked_value(), 2);
}

TEST_F(Compiler, SurvivesADamagedOrUnwritableCache) {
    for (const std::string kind : {"elf", "json"}) {
        math_program();
        ASSERT_EQ(shell("truncate -s 100 cache/*." + kind), 0);
        EXPECT_EQ(marked_value(), 1);
    }
    toolchain_.cache = write("a file", "") / "cache";
    EXPECT_EQ(marked_value(), 1);
}

TEST_F(Compiler, ConcurrentBuildsShareTheCache) {
    std::array<std::future<int>, 3> builds;
    std::ranges::generate(builds, [&] { return std::async(std::launch::async, [&] { return marked_value(); }); });
    for (std::future<int>& build : builds) {
        EXPECT_EQ(build.get(), 1);
    }
    EXPECT_FALSE(runs_the_compiler());
}

TEST_F(Compiler, RemovesOnlyItsOwnOldFiles) {
    const std::string entry = "cache/" + std::string(32, 'a') + ".json";
    write(entry, "");
    write("cache/notes.json", "");
    ASSERT_EQ(shell("touch -d '1 year ago' cache/*"), 0);
    math_program();
    EXPECT_FALSE(has(entry));
    EXPECT_TRUE(has("cache/notes.json"));
}

TEST_F(Compiler, PassesOnWhatTheToolsSay) {
    compute_.source = write("bad.cpp", "void kernel_main() {\n    oops();\n}\n");
    EXPECT_THAT(refusal([&] { math_program(); }), AllOf(HasSubstr("bad.cpp:2:5"), HasSubstr("oops")));
    write("bad.cpp", "");
    EXPECT_THAT(refusal([&] { math_program(); }), AllOf(HasSubstr("bad.cpp"), HasSubstr("kernel_main")));
    toolchain_.compiler = "no-such-compiler";
    EXPECT_THAT(refusal([&] { math_program(); }), HasSubstr("install gcc-riscv64-unknown-elf"));
}

TEST_F(Compiler, SourceLinesAreTheInnermostOfTheUsersOwn) {
    write("mine/api.h", api("2"));  // a changed copy of a library header is still the library
    write("mine/helper.h", "#include <api.h>\ninline void helper() { [] { mark<1>(); }(); }\n");
    compute_.source = write("kernel.cpp", "#include <helper.h>\n\nvoid kernel_main() { helper(); }\n");
    const SourceLocation source = marked_place();
    EXPECT_EQ(std::tuple(source.file, source.line, source.api_call, source.in_kernel),
              std::tuple(path("mine/helper.h").string(), 2, "mark", true));
}

}  // namespace
}  // namespace tilesim

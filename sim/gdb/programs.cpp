#include "sim/gdb/programs.h"

#include <fmt/core.h>
#include <gelf.h>

#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <set>

#include "models/riscv/core_probe.h"
#include "sim/job/files.h"
#include "sim/toolchain/elf_file.h"

namespace tilesim {

namespace {

std::vector<GElf_Shdr> sections_of(const ElfFile& program) {
    std::vector<GElf_Shdr> headers;
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(program.handle(), section)) != nullptr;) {
        gelf_getshdr(section, &headers.emplace_back());
    }
    return headers;
}

// GDB takes global variables of one name for one variable, as a dynamic linker would. Here each core has its own.
std::string with_local_variables(const ElfFile& program) {
    size_t size = 0;
    const char* raw = elf_rawfile(program.handle(), &size);
    std::string bytes(raw, size);
    for (const GElf_Shdr& section : sections_of(program)) {
        const size_t end = section.sh_type == SHT_SYMTAB ? std::min(section.sh_offset + section.sh_size, size) : 0;
        for (size_t at = section.sh_offset + offsetof(Elf32_Sym, st_info); at < end; at += sizeof(Elf32_Sym)) {
            if (ELF32_ST_TYPE(bytes[at]) == STT_OBJECT) {
                bytes[at] = ELF32_ST_INFO(STB_LOCAL, STT_OBJECT);
            }
        }
    }
    return bytes;
}

}  // namespace

std::string target_description() {
    std::string integers;
    std::string floats;
    for (unsigned index = 0; index < CorePosition::kPc; ++index) {
        integers += fmt::format(R"(<reg name="x{}" bitsize="32"/>)", index);
        floats += fmt::format(R"(<reg name="f{}" bitsize="32" type="ieee_single"/>)", index);
    }
    return fmt::format(R"(<target version="1.0"><architecture>riscv:rv32</architecture><osabi>none</osabi>)"
                       R"(<feature name="org.gnu.gdb.riscv.cpu">{}<reg name="pc" bitsize="32" type="code_ptr"/>)"
                       R"(</feature><feature name="org.gnu.gdb.riscv.fpu">{}</feature></target>)",
                       integers, floats);
}

std::string write_libraries(const Programs& programs, const std::filesystem::path& folder) {
    create_folder(folder);
    std::set<std::filesystem::path> written;
    std::string list = "<library-list>";
    for (unsigned core = 0; core < kCoreCount; ++core) {
        if (!programs[core] || !written.insert(programs[core]->path()).second) {
            continue;
        }
        std::string offsets;  // by which the sections that take memory have moved
        for (const GElf_Shdr& section : sections_of(*programs[core])) {
            offsets += (section.sh_flags & SHF_ALLOC) != 0 ? R"(<section address="0"/>)" : "";
        }
        if (!offsets.empty()) {
            const std::string path = absolute(folder / fmt::format("{}.elf", name_of(static_cast<Core>(core))));
            write_atomically(path, {with_local_variables(*programs[core])});
            list += fmt::format(R"(<library name="{}">{}</library>)",
                                boost::property_tree::xml_parser::encode_char_entities(path), offsets);
        }
    }
    return list + "</library-list>";
}

std::string gdb_script(uint16_t port) {
    return fmt::format(R"(# Connects gdb-multiarch to a waiting `tilesim run --gdb`, which names the ELF files itself.
set architecture riscv:rv32
set osabi none
set sysroot /
# A later kernel of the job may be the first to have the place.
set breakpoint pending on
# So that a watchpoint in local RAM goes to the core that is selected when it is set.
set breakpoint always-inserted on
# An error finding, and the end of a job that is cut short.
handle SIGEMT SIGSTOP nopass
target remote 127.0.0.1:{}
sharedlibrary
)",
                       port);
}

}  // namespace tilesim

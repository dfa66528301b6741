#include "sim/toolchain/elf_file.h"

#include <fmt/core.h>
#include <gelf.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <cstring>

#include "sim/job/files.h"
#include "sim/job/input_error.h"

namespace tilesim {

namespace {

constexpr std::string_view kDamaged = "the ELF file is damaged or cut short";
constexpr size_t kMaxSegments = 256;
constexpr size_t kMaxNameBytes = 64 << 20;  // any number of symbols or sections can share one long name

}  // namespace

ElfFile::ElfFile(const std::filesystem::path& path) : ElfFile(path, read_file(path)) {}

ElfFile::ElfFile(std::filesystem::path path, std::string bytes) : path_(std::move(path)), bytes_(std::move(bytes)) {
    read_header();
    read_chunks();
    read_symbols();
}

void ElfFile::fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", display_path(path_), cause));
}

std::string_view ElfFile::slice(uint64_t offset, uint64_t size) const {
    if (offset + size > bytes_.size()) {
        fail(kDamaged);
    }
    return std::string_view(bytes_).substr(offset, size);
}

void ElfFile::read_header() {
    if (!bytes_.starts_with(ELFMAG)) {
        fail("it is not an ELF file");
    }
    elf_version(EV_CURRENT);
    elf_ = {elf_memory(bytes_.data(), bytes_.size()), elf_end};
    GElf_Ehdr header;
    if (gelf_getehdr(handle(), &header) == nullptr) {
        fail(kDamaged);
    }
    if (header.e_machine != EM_RISCV) {
        fail(fmt::format("it is not RISC-V code (its ELF machine number is {})", header.e_machine));
    }
    if (header.e_ident[EI_CLASS] != ELFCLASS32 || header.e_ident[EI_DATA] != ELFDATA2LSB) {
        fail("it is not 32-bit little-endian code; build it with -march=rv32im -mabi=ilp32");
    }
    if (header.e_type != ET_EXEC) {
        fail("it is an object file or a library, not a linked executable");
    }
    if ((header.e_flags & EF_RISCV_RVC) != 0) {
        fail("it uses compressed instructions, whose encodings Tensix takes for its own; build it with -march=rv32im");
    }
    if (header.e_phnum > kMaxSegments) {
        fail(fmt::format("it has {} segments, and the limit is {}", header.e_phnum, kMaxSegments));
    }
    if ((header.e_phoff | header.e_shoff) % alignof(Elf32_Word) != 0) {  // libelf would hand the tables out as they lie
        fail(kDamaged);
    }
    slice(header.e_phoff, header.e_phnum * sizeof(Elf32_Phdr));
    slice(header.e_shoff, header.e_shnum * sizeof(Elf32_Shdr));
    entry_ = header.e_entry;
}

void ElfFile::read_chunks() {
    std::vector<Elf32_Phdr> segments;
    for (GElf_Phdr entry{}; gelf_getphdr(handle(), static_cast<int>(segments.size()), &entry) != nullptr;) {
        segments.push_back(elf32_getphdr(handle())[segments.size()]);
    }
    std::erase_if(segments, [](const Elf32_Phdr& each) { return each.p_type != PT_LOAD || each.p_filesz == 0; });

    // Going by sections leaves out the padding and file headers that a linker puts in segments.
    size_t names = 0;
    size_t name_bytes = 0;
    elf_getshdrstrndx(handle(), &names);
    for (Elf_Scn* next = elf_nextscn(handle(), nullptr); next != nullptr; next = elf_nextscn(handle(), next)) {
        const Elf32_Shdr* section = elf32_getshdr(next);
        const char* name = section == nullptr ? nullptr : elf_strptr(handle(), names, section->sh_name);
        if (name == nullptr || (name_bytes += std::strlen(name)) > kMaxNameBytes) {
            fail(kDamaged);
        }
        sections_.push_back({name, section->sh_addr, section->sh_size, false});
        const auto segment = std::ranges::find_if(
            segments, [&](const Elf32_Phdr& each) { return section->sh_offset - each.p_offset < each.p_filesz; });
        const bool has_data = (section->sh_flags & SHF_ALLOC) != 0 && section->sh_type != SHT_NOBITS;
        if (has_data && section->sh_size > 0 && segment != segments.end()) {
            chunks_.push_back({name, segment->p_paddr + section->sh_offset - segment->p_offset, section->sh_addr,
                               slice(section->sh_offset, section->sh_size), (section->sh_flags & SHF_EXECINSTR) != 0});
        }
    }
    for (const Elf32_Phdr& segment : segments) {
        const std::string_view bytes = slice(segment.p_offset, segment.p_filesz);
        if (sections_.empty()) {
            chunks_.push_back({"segment", segment.p_paddr, segment.p_vaddr, bytes, (segment.p_flags & PF_X) != 0});
        }
    }
    if (chunks_.empty()) {
        fail("it has nothing to load");
    }
}

void ElfFile::read_symbols() {
    for (Elf_Scn* next = elf_nextscn(handle(), nullptr); next != nullptr; next = elf_nextscn(handle(), next)) {
        const Elf32_Shdr* section = elf32_getshdr(next);
        if (section->sh_type != SHT_SYMTAB) {
            continue;
        }
        Elf_Data* table = elf_getdata(next, nullptr);
        GElf_Sym symbol;
        size_t name_bytes = 0;
        for (int i = 0; gelf_getsym(table, i, &symbol) != nullptr; ++i) {
            const char* name = elf_strptr(handle(), section->sh_link, symbol.st_name);
            if (name != nullptr && (name_bytes += std::strlen(name)) > kMaxNameBytes) {
                fail(fmt::format("its symbols' names add up to more than the limit of {} MiB", kMaxNameBytes >> 20));
            }
            const int type = GELF_ST_TYPE(symbol.st_info);
            if (name != nullptr && *name != '\0' && *name != '$' && type != STT_FILE && symbol.st_shndx != SHN_UNDEF) {
                symbols_.push_back({name, static_cast<uint32_t>(symbol.st_value), static_cast<uint32_t>(symbol.st_size),
                                    type == STT_OBJECT});
            }
        }
        return;
    }
}

std::optional<uint32_t> ElfFile::address_of(std::string_view symbol_or_section) const {
    for (const auto* list : {&symbols_, &sections_}) {
        const auto found = std::ranges::find(*list, symbol_or_section, &Symbol::name);
        if (found != list->end()) {
            return found->address;
        }
    }
    return std::nullopt;
}

std::string demangle(const std::string& symbol) {
    return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

}  // namespace tilesim

#include "sim/toolchain/source_map.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <filesystem>
#include <unordered_map>
#include <vector>

#include "sim/job/names.h"
#include "sim/toolchain/elf_file.h"

namespace tilesim {

namespace {

bool is_translation_unit(const std::string& file) {
    return find_name(std::filesystem::path(file).extension().string(), {".cpp", ".cc", ".cxx", ".c", ".s"}).has_value();
}

std::string text_of(Dwarf_Die& die, unsigned name) {
    Dwarf_Attribute attribute;
    const char* text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
    return text == nullptr ? "" : text;
}

Dwarf_Word number_of(Dwarf_Die& die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(&die, name, &attribute), &number);
    return number;
}

std::string function_name(Dwarf_Die& die) {
    const std::string name = text_of(die, DW_AT_name);
    return name.starts_with("operator") ? name : name.substr(0, name.find('<'));
}

std::string full_path(Dwarf_Die& unit, const char* file) {
    return file == nullptr ? "" : (std::filesystem::path(text_of(unit, DW_AT_comp_dir)) / file).lexically_normal();
}

// Collects the functions that hold `pc`, outermost first. Unlike dwarf_getscopes, it follows the call sites, and it
// looks inside scopes that have no addresses of their own, where GCC puts lambdas.
bool find_calls(Dwarf_Die& scope, uint32_t pc, std::vector<Dwarf_Die>& calls, int depth = 0) {
    constexpr int kMaxDepth = 256;
    Dwarf_Die child;
    for (int end = dwarf_child(&scope, &child); end == 0 && depth < kMaxDepth; end = dwarf_siblingof(&child, &child)) {
        const int tag = dwarf_tag(&child);
        const bool holds_pc = dwarf_haspc(&child, pc) == 1;
        if (holds_pc && (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine)) {
            calls.push_back(child);
            find_calls(child, pc, calls, depth + 1);
            return true;
        }
        if ((calls.empty() || tag == DW_TAG_lexical_block) && find_calls(child, pc, calls, depth + 1)) {
            return true;
        }
    }
    return false;
}

// The inline chain, innermost frame first.
std::vector<SourceLocation> frames_at(Dwarf_Die& unit, uint32_t pc) {
    SourceLocation frame;
    if (Dwarf_Line* row = dwarf_getsrc_die(&unit, pc)) {
        int line = 0;
        dwarf_lineno(row, &line);
        frame = {full_path(unit, dwarf_linesrc(row, nullptr, nullptr)), static_cast<unsigned>(line)};
    }
    std::vector<Dwarf_Die> calls;
    if (!find_calls(unit, pc, calls)) {
        return {frame};
    }
    // The line table can pass over a Tensix instruction written as .word, and then names another function's line.
    if (const std::string home = full_path(unit, dwarf_decl_file(&calls.back())); !home.empty() && home != frame.file) {
        int line = 0;
        dwarf_decl_line(&calls.back(), &line);
        frame = {home, static_cast<unsigned>(line)};
    }
    Dwarf_Files* files = nullptr;
    dwarf_getsrcfiles(&unit, &files, nullptr);
    std::vector<SourceLocation> frames;
    for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
        frame.function = function_name(*call);
        frames.push_back(frame);
        frame = {.file = full_path(unit, dwarf_filesrc(files, number_of(*call, DW_AT_call_file), nullptr, nullptr)),
                 .line = static_cast<unsigned>(number_of(*call, DW_AT_call_line)),
                 .api_call = frames.back().function};
    }
    return frames;
}

}  // namespace

class SourceMap::Program {
public:
    Program(std::shared_ptr<const ElfFile> file, FileFilter is_kernel_file)
        : file_(std::move(file)),
          is_kernel_file_(is_kernel_file ? std::move(is_kernel_file) : is_translation_unit),
          dwarf_(dwarf_begin_elf(file_->handle(), DWARF_C_READ, nullptr), dwarf_end) {}

    const SourceLocation& find(uint32_t pc) {
        const auto [entry, is_new] = cache_.try_emplace(pc);
        if (is_new) {
            entry->second = locate(pc);
        }
        return entry->second;
    }

private:
    SourceLocation locate(uint32_t pc) const {
        SourceLocation location;
        Dwarf_Die unit;
        Dwarf_CU* cursor = nullptr;
        while (location.file.empty() &&
               dwarf_get_units(dwarf_.get(), cursor, &cursor, nullptr, nullptr, &unit, nullptr) == 0) {
            if (dwarf_haspc(&unit, pc) != 1) {
                continue;
            }
            std::vector<SourceLocation> frames = frames_at(unit, pc);
            for (SourceLocation& frame : frames) {
                frame.in_kernel = !frame.file.empty() && is_kernel_file_(frame.file);
                if (frame.in_kernel) {
                    return frame;
                }
            }
            location = frames.front();
        }
        for (const ElfFile::Symbol& symbol : file_->symbols()) {
            if (location.function.empty() && !symbol.is_data && pc - symbol.address < symbol.size) {
                location.function = demangle(symbol.name);
            }
        }
        return location;
    }

    std::shared_ptr<const ElfFile> file_;
    FileFilter is_kernel_file_;
    std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;  // null without debug information
    std::unordered_map<uint32_t, SourceLocation> cache_;
};

SourceMap::SourceMap() = default;
SourceMap::SourceMap(SourceMap&&) noexcept = default;
SourceMap& SourceMap::operator=(SourceMap&&) noexcept = default;
SourceMap::~SourceMap() = default;

void SourceMap::add(Core core, std::shared_ptr<const ElfFile> program, FileFilter is_kernel_file) {
    programs_[core] = std::make_unique<Program>(std::move(program), std::move(is_kernel_file));
}

const SourceLocation& SourceMap::find(Core core, uint32_t pc) const {
    static const SourceLocation unknown;
    const auto program = programs_.find(core);
    return program == programs_.end() ? unknown : program->second->find(pc);
}

}  // namespace tilesim

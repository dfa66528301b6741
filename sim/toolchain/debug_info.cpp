#include "sim/toolchain/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <filesystem>

#include "sim/toolchain/elf_file.h"

namespace tilesim {

namespace {

std::string text_of(Dwarf_Die& die, unsigned name) {
    Dwarf_Attribute attribute;
    const char* text = dwarf_formstring(dwarf_attr_integrate(&die, name, &attribute));
    return text == nullptr ? "" : text;
}

unsigned number_of(Dwarf_Die& die, unsigned name) {
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr_integrate(&die, name, &attribute), &number);
    return number;
}

std::string function_name(Dwarf_Die& die) {
    const std::string name = text_of(die, DW_AT_name);
    return name.substr(0, name.find(name.starts_with("operator") ? " <" : "<"));
}

std::vector<std::pair<uint32_t, uint32_t>> ranges_of(Dwarf_Die& die) {
    std::vector<std::pair<uint32_t, uint32_t>> ranges;
    Dwarf_Addr base = 0;
    Dwarf_Addr first = 0;
    Dwarf_Addr end = 0;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &first, &end)) > 0;) {
        ranges.emplace_back(first, end);
    }
    return ranges;
}

}  // namespace

class DebugInfo::Reader {
public:
    explicit Reader(const ElfFile& file) : dwarf_(dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr), dwarf_end) {
        Dwarf_Die unit;
        for (Dwarf_CU* cursor = nullptr;
             dwarf_get_units(dwarf_.get(), cursor, &cursor, nullptr, nullptr, &unit, nullptr) == 0;) {
            units.push_back(unit);
            collect(unit, unit, outermost, 0);
        }
    }

    Position position_of(Dwarf_Die& unit, Dwarf_Line* row) {
        int line = 0;
        int column = 0;
        dwarf_lineno(row, &line);
        dwarf_linecol(row, &column);
        return {full_path(unit, dwarf_linesrc(row, nullptr, nullptr)), static_cast<unsigned>(line),
                static_cast<unsigned>(column)};
    }

    std::vector<Dwarf_Die> units;
    std::vector<Function> functions;
    std::vector<size_t> outermost;

private:
    std::string_view full_path(Dwarf_Die& unit, const char* file) {
        const auto [entry, is_new] = paths_.try_emplace({unit.addr, file});
        if (is_new && file != nullptr) {
            entry->second = (std::filesystem::path(text_of(unit, DW_AT_comp_dir)) / file).lexically_normal();
        }
        return entry->second;
    }

    // Unlike dwarf_getscopes, this looks inside scopes that have no addresses of their own, where GCC puts lambdas.
    void collect(Dwarf_Die& unit, Dwarf_Die& scope, std::vector<size_t>& found, int depth) {
        constexpr int kMaxDepth = 256;
        Dwarf_Die child;
        for (int end = dwarf_child(&scope, &child); end == 0 && depth < kMaxDepth;
             end = dwarf_siblingof(&child, &child)) {
            const int tag = dwarf_tag(&child);
            Function function;
            if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
                function.ranges = ranges_of(child);
            }
            if (function.ranges.empty()) {
                collect(unit, child, found, depth + 1);
                continue;
            }
            function.name = function_name(child);
            function.declared = {full_path(unit, dwarf_decl_file(&child)), number_of(child, DW_AT_decl_line),
                                 number_of(child, DW_AT_decl_column)};
            if (Dwarf_Files* files = nullptr;
                tag == DW_TAG_inlined_subroutine && dwarf_getsrcfiles(&unit, &files, nullptr) == 0) {
                const char* file = dwarf_filesrc(files, number_of(child, DW_AT_call_file), nullptr, nullptr);
                function.called = {full_path(unit, file), number_of(child, DW_AT_call_line),
                                   number_of(child, DW_AT_call_column)};
            }
            collect(unit, child, function.inlined, depth + 1);
            (tag == DW_TAG_subprogram ? outermost : found).push_back(functions.size());
            functions.push_back(std::move(function));
        }
    }

    std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf_;  // null without debug information
    std::map<std::pair<const void*, const void*>, std::string> paths_;
};

DebugInfo::DebugInfo(const ElfFile& file) : reader_(std::make_unique<Reader>(file)) {}

DebugInfo::~DebugInfo() = default;

const std::vector<DebugInfo::Function>& DebugInfo::functions() const { return reader_->functions; }

std::vector<const DebugInfo::Function*> DebugInfo::functions_at(uint32_t pc) const {
    const auto holds_pc = [&](size_t function) {
        return std::ranges::any_of(functions()[function].ranges,
                                   [pc](const auto& range) { return range.first <= pc && pc < range.second; });
    };
    std::vector<const Function*> chain;
    for (const std::vector<size_t>* candidates = &reader_->outermost;; candidates = &chain.back()->inlined) {
        const auto holder = std::ranges::find_if(*candidates, holds_pc);
        if (holder == candidates->end()) {
            return chain;
        }
        chain.push_back(&functions()[*holder]);
    }
}

DebugInfo::Position DebugInfo::line_at(uint32_t pc) {
    for (Dwarf_Die& unit : reader_->units) {
        if (Dwarf_Line* row = dwarf_haspc(&unit, pc) == 1 ? dwarf_getsrc_die(&unit, pc) : nullptr) {
            return reader_->position_of(unit, row);
        }
    }
    return {};
}

std::multimap<DebugInfo::Position, uint32_t> DebugInfo::statements() {
    std::multimap<Position, uint32_t> statements;
    for (Dwarf_Die& unit : reader_->units) {
        Dwarf_Lines* rows = nullptr;
        size_t count = 0;
        dwarf_getsrclines(&unit, &rows, &count);
        for (size_t index = 0; index < count; ++index) {
            Dwarf_Line* row = dwarf_onesrcline(rows, index);
            bool begins = false;
            Dwarf_Addr address = 0;
            if (dwarf_linebeginstatement(row, &begins) == 0 && begins && dwarf_lineaddr(row, &address) == 0) {
                statements.emplace(reader_->position_of(unit, row), address);
            }
        }
    }
    return statements;
}

}  // namespace tilesim

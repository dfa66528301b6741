#include "sim/toolchain/source_map.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <unordered_map>

#include "sim/job/names.h"
#include "sim/toolchain/debug_info.h"
#include "sim/toolchain/elf_file.h"

namespace tilesim {

namespace {

bool is_translation_unit(const std::string& file) {
    return find_name(std::filesystem::path(file).extension().string(), {".cpp", ".cc", ".cxx", ".c", ".s"}).has_value();
}

}  // namespace

class SourceMap::Program {
public:
    Program(std::shared_ptr<const ElfFile> file, FileFilter filter, uint32_t shift)
        : file_(std::move(file)), filter_(filter ? std::move(filter) : is_translation_unit), shift_(shift) {}

    bool holds(uint32_t pc) const {
        return std::ranges::any_of(file_->chunks(), [&](const ElfFile::Chunk& chunk) {
            return chunk.is_code && pc - shift_ - chunk.run_address < chunk.bytes.size();
        });
    }

    const SourceLocation& find(uint32_t pc) {
        const auto [entry, is_new] = cache_.try_emplace(pc);
        if (is_new) {
            entry->second = locate(pc - shift_);
        }
        return entry->second;
    }

    std::string function_starting_at(uint32_t pc) {
        pc -= shift_;
        const ElfFile::Symbol* symbol = function_holding(pc);
        if (symbol == nullptr || symbol->address != pc) {
            return "";
        }
        const std::vector<const DebugInfo::Function*> chain = debug_info().functions_at(pc);
        return chain.empty() ? demangle(symbol->name) : chain.front()->name;
    }

    std::vector<SourceLocation> api_calls_starting_at(uint32_t pc) {
        if (!entries_) {
            find_entries();
        }
        const auto entry = entries_->find(pc - shift_);
        return entry == entries_->end() ? std::vector<SourceLocation>() : entry->second;
    }

    uint32_t word_at(uint32_t pc) const {
        uint32_t word = 0;
        for (const ElfFile::Chunk& chunk : file_->chunks()) {
            if (const uint64_t offset = pc - shift_ - chunk.run_address; offset + sizeof word <= chunk.bytes.size()) {
                chunk.bytes.copy(reinterpret_cast<char*>(&word), sizeof word, offset);
            }
        }
        return word;
    }

private:
    DebugInfo& debug_info() { return debug_info_ ? *debug_info_ : debug_info_.emplace(*file_); }

    bool is_kernel_file(const std::string& file) {
        const auto [entry, is_new] = kernel_files_.try_emplace(file);
        if (is_new) {
            entry->second = !file.empty() && filter_(file);
        }
        return entry->second;
    }

    const ElfFile::Symbol* function_holding(uint32_t pc) const {
        for (const ElfFile::Symbol& symbol : file_->symbols()) {
            if (!symbol.is_data && pc - symbol.address < symbol.size) {
                return &symbol;
            }
        }
        return nullptr;
    }

    SourceLocation locate(uint32_t pc) {
        const std::vector<const DebugInfo::Function*> chain = debug_info().functions_at(pc);
        DebugInfo::Position position = debug_info().line_at(pc);
        // The line table can pass over a Tensix instruction written as .word, and then names another function's line.
        if (!chain.empty() && !chain.back()->declared.file.empty() && chain.back()->declared.file != position.file) {
            position = chain.back()->declared;
        }
        SourceLocation innermost{std::string(position.file), position.line, chain.empty() ? "" : chain.back()->name};
        SourceLocation frame = innermost;
        for (size_t depth = chain.size(); depth > 1 && !is_kernel_file(frame.file); --depth) {
            const DebugInfo::Function& callee = *chain[depth - 1];
            frame = {std::string(callee.called.file), callee.called.line, chain[depth - 2]->name, callee.name};
        }
        frame.in_kernel = is_kernel_file(frame.file);
        if (frame.in_kernel) {
            return frame;
        }
        if (const ElfFile::Symbol* symbol = innermost.function.empty() ? function_holding(pc) : nullptr) {
            innermost.function = demangle(symbol->name);
        }
        return innermost;
    }

    // An unrolled loop has many copies of one inlined call. Only the line table marks where each begins.
    void find_entries() {
        entries_.emplace();
        const std::multimap<DebugInfo::Position, uint32_t> statements = debug_info().statements();
        for (const DebugInfo::Function& function : debug_info().functions()) {
            if (!is_kernel_file(std::string(function.called.file)) ||
                is_kernel_file(std::string(function.declared.file))) {
                continue;
            }
            const auto after = statements.upper_bound(function.called);
            if (after == statements.begin()) {
                continue;
            }
            const DebugInfo::Position& statement = std::prev(after)->first;
            if (statement.file == function.called.file && statement.line == function.called.line) {
                for (auto copy = statements.lower_bound(statement); copy != after; ++copy) {
                    (*entries_)[copy->second].push_back({.file = std::string(statement.file),
                                                         .line = statement.line,
                                                         .api_call = function.name,
                                                         .in_kernel = true});
                }
            }
        }
    }

    std::shared_ptr<const ElfFile> file_;
    FileFilter filter_;
    uint32_t shift_;
    std::optional<DebugInfo> debug_info_;  // read at the first need
    std::unordered_map<std::string, bool> kernel_files_;
    std::unordered_map<uint32_t, SourceLocation> cache_;
    std::optional<std::unordered_map<uint32_t, std::vector<SourceLocation>>> entries_;
};

SourceMap::SourceMap() = default;
SourceMap::SourceMap(SourceMap&&) noexcept = default;
SourceMap& SourceMap::operator=(SourceMap&&) noexcept = default;
SourceMap::~SourceMap() = default;

void SourceMap::add(Core core, std::shared_ptr<const ElfFile> program, FileFilter is_kernel_file, uint32_t shift) {
    programs_[core].push_back(std::make_shared<Program>(std::move(program), std::move(is_kernel_file), shift));
}

void SourceMap::add(const SourceMap& other) {
    for (const auto& [core, programs] : other.programs_) {
        std::ranges::copy(programs, std::back_inserter(programs_[core]));
    }
}

// The first program answers for whatever no later one holds.
SourceMap::Program* SourceMap::program_at(Core core, uint32_t pc) const {
    const auto found = programs_.find(core);
    if (found == programs_.end()) {
        return nullptr;
    }
    const auto& programs = found->second;
    return std::find_if(programs.rbegin(), programs.rend() - 1, [pc](const auto& each) { return each->holds(pc); })
        ->get();
}

const SourceLocation& SourceMap::find(Core core, uint32_t pc) const {
    static const SourceLocation unknown;
    Program* program = program_at(core, pc);
    return program == nullptr ? unknown : program->find(pc);
}

uint32_t SourceMap::word_at(Core core, uint32_t pc) const {
    const Program* program = program_at(core, pc);
    return program == nullptr ? 0 : program->word_at(pc);
}

std::string SourceMap::function_starting_at(Core core, uint32_t pc) const {
    Program* program = program_at(core, pc);
    return program == nullptr ? "" : program->function_starting_at(pc);
}

std::vector<SourceLocation> SourceMap::api_calls_starting_at(Core core, uint32_t pc) const {
    Program* program = program_at(core, pc);
    return program == nullptr ? std::vector<SourceLocation>() : program->api_calls_starting_at(pc);
}

}  // namespace tilesim

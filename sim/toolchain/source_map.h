#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/spec/basics.h"

namespace tilesim {

class ElfFile;

// Where an instruction came from. Whatever the debug information does not tell is empty, or 0.
struct SourceLocation {
    std::string file;
    unsigned line = 0;
    std::string function;    // the function that holds that line
    std::string api_call;    // what that line calls, without template arguments, such as "reduce_tile"
    bool in_kernel = false;  // false in firmware: then the line is the innermost one, and api_call is empty
};

// Maps a program counter to the innermost frame of its inline chain that lies in the user's kernel.
class SourceMap {
public:
    using FileFilter = std::function<bool(const std::string& file)>;

    SourceMap();
    SourceMap(SourceMap&&) noexcept;
    SourceMap& operator=(SourceMap&&) noexcept;
    ~SourceMap();

    // With no filter, as for a file built elsewhere, the kernel is every source file that is not a header.
    // A core may have several programs, such as firmware and a kernel. One runs `shift` bytes above its link address.
    void add(Core core, std::shared_ptr<const ElfFile> program, FileFilter is_kernel_file = {}, uint32_t shift = 0);
    // Shares all that `other` has read and will read of its programs.
    void add(const SourceMap& other);

    // Cached. The reference stays valid for as long as the map lives.
    const SourceLocation& find(Core core, uint32_t pc) const;

    // The instruction that its program has there, or 0.
    uint32_t word_at(Core core, uint32_t pc) const;

    // The function whose first instruction this is, or nothing.
    std::string function_starting_at(Core core, uint32_t pc) const;

    // The kernel's statements that begin at this instruction and call an inlined API function. The compiler marks most.
    std::vector<SourceLocation> api_calls_starting_at(Core core, uint32_t pc) const;

private:
    class Program;
    Program* program_at(Core core, uint32_t pc) const;

    std::map<Core, std::vector<std::shared_ptr<Program>>> programs_;
};

}  // namespace tilesim

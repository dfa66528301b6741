#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace tilesim {

class ElfFile;

// An index of a program's DWARF: its functions, inlined or not, and its line table. Empty if it has none.
class DebugInfo {
public:
    struct Position {
        std::string_view file;  // absolute; it lasts as long as the index
        unsigned line = 0;
        unsigned column = 0;

        bool operator<(const Position& other) const {
            return std::tie(file, line, column) < std::tie(other.file, other.line, other.column);
        }
    };

    struct Function {
        std::string name;  // without template arguments
        Position declared;
        Position called;  // if it is inlined
        std::vector<std::pair<uint32_t, uint32_t>> ranges;
        std::vector<size_t> inlined;  // places in functions()
    };

    explicit DebugInfo(const ElfFile& file);
    ~DebugInfo();

    const std::vector<Function>& functions() const;

    // The inline chain, outermost first.
    std::vector<const Function*> functions_at(uint32_t pc) const;
    Position line_at(uint32_t pc);

    // The addresses at which statements begin.
    std::multimap<Position, uint32_t> statements();

private:
    class Reader;
    std::unique_ptr<Reader> reader_;
};

}  // namespace tilesim

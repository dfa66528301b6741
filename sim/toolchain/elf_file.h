#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct Elf;

namespace tilesim {

// A checked 32-bit little-endian RISC-V executable. Anything else is an InputError that names the file.
class ElfFile {
public:
    // The initialised bytes of one section, or of a whole segment if the file has no section table.
    struct Chunk {
        std::string name;
        uint32_t load_address;
        uint32_t run_address;
        std::string_view bytes;
        bool is_code;
    };

    struct Symbol {
        std::string name;
        uint32_t address;
        uint32_t size;
        bool is_data;
    };

    explicit ElfFile(const std::filesystem::path& path);
    ElfFile(std::filesystem::path path, std::string bytes);
    ElfFile(const ElfFile&) = delete;
    ElfFile& operator=(const ElfFile&) = delete;

    const std::filesystem::path& path() const { return path_; }
    uint32_t entry() const { return entry_; }
    const std::vector<Chunk>& chunks() const { return chunks_; }
    const std::vector<Symbol>& symbols() const { return symbols_; }
    std::optional<uint32_t> address_of(std::string_view symbol_or_section) const;
    Elf* handle() const { return elf_.get(); }

private:
    [[noreturn]] void fail(std::string_view cause) const;
    std::string_view slice(uint64_t offset, uint64_t size) const;
    void read_header();
    void read_chunks();
    void read_symbols();

    std::filesystem::path path_;
    std::string bytes_;
    std::shared_ptr<Elf> elf_;
    uint32_t entry_ = 0;
    std::vector<Chunk> chunks_;
    std::vector<Symbol> symbols_;
    std::vector<Symbol> sections_;
};

std::string demangle(const std::string& symbol);

}  // namespace tilesim

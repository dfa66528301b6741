#include "sim/device/elf_index.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <cstring>
#include <optional>
#include <set>
#include <utility>

#include "sim/job/input_error.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr unsigned kDeepest = 12;
constexpr size_t kMostPadding = 63;

// The sizes in which a loader may write the file's code. Only headers are read: a cache has thousands of files.
std::set<size_t> image_sizes(const fs::path& file) {
    std::set<size_t> sizes;
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return sizes;
    }
    elf_version(EV_CURRENT);
    Elf* elf = elf_begin(descriptor, ELF_C_READ, nullptr);
    size_t whole = 0;
    GElf_Shdr section;
    for (Elf_Scn* next = nullptr; gelf_getshdr(next = elf_nextscn(elf, next), &section) != nullptr;) {
        if ((section.sh_flags & SHF_ALLOC) != 0 && section.sh_type != SHT_NOBITS) {
            whole += section.sh_size;
            sizes.insert((section.sh_flags & SHF_EXECINSTR) != 0 ? section.sh_size : 0);
        }
    }
    elf_end(elf);
    close(descriptor);
    sizes.insert(whole);
    sizes.erase(0);
    return sizes;
}

uint32_t word_at(std::string_view bytes, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, bytes.data() + offset, sizeof word);
    return word;
}

// How many words a loader changed to make the code movable, or nothing if it is other code. Such a loader turns a
// `lui` into an `auipc`, and mends the offsets of the instructions that use its register.
std::optional<size_t> relocated_words(std::string_view linked, std::string_view loaded) {
    constexpr uint32_t kOpcode = 0x7F;
    constexpr uint32_t kLui = 0x37;
    constexpr uint32_t kAuipc = 0x17;
    constexpr uint32_t kStore = 0x23;
    uint32_t bases = 0;
    uint32_t used = 0;
    size_t changed = 0;
    for (size_t offset = 0; offset + 4 <= linked.size(); offset += 4) {
        const uint32_t before = word_at(linked, offset);
        const uint32_t after = word_at(loaded, offset);
        if (before == after) {
            continue;
        }
        ++changed;
        if ((before & kOpcode) == kLui && (after & 0xFFF) == ((before & 0xF80) | kAuipc)) {
            bases |= 1U << (before >> 7 & 31);
        } else if (((before ^ after) & ((before & kOpcode) == kStore ? 0x01FFF07F : 0x000FFFFF)) == 0) {
            used |= 1U << (before >> 15 & 31);
        } else {
            return std::nullopt;
        }
    }
    return (used & ~bases) == 0 ? std::optional(changed) : std::nullopt;
}

}  // namespace

ElfIndex::Match ElfIndex::find(std::string_view image) {
    Match match = best_known(image);
    for (const bool is_thorough : {false, true}) {
        if (match.file == nullptr) {
            for (const fs::path& folder : folders_) {
                scan(folder, is_thorough, 0);
            }
            match = best_known(image);
        }
    }
    return match;
}

bool ElfIndex::has_changed(const fs::path& path) {
    std::error_code ignored;
    const Time time = fs::last_write_time(path, ignored);
    return std::exchange(seen_[path.string()], time) != time;
}

// tt-metal adds a folder below kernels/NAME for each new build. Only a thorough scan sees one that was built again.
void ElfIndex::scan(const fs::path& folder, bool is_thorough, unsigned depth) {
    const bool is_kernel = depth > 1 && folder.parent_path().filename() == "kernels";
    if (depth > kDeepest || (is_kernel && !has_changed(folder) && !is_thorough)) {
        return;
    }
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const fs::path& path = entry->path();
        if (std::error_code ignored; entry->is_directory(ignored) && !entry->is_symlink(ignored)) {
            scan(path, is_thorough, depth + 1);
        } else if (path.extension() == ".elf" && entry->is_regular_file(ignored) && has_changed(path)) {
            add(path);
        }
    }
}

void ElfIndex::add(const fs::path& file) {
    // These are tt-metal's reworked copies of the file beside them.
    if (!file.stem().string().ends_with("_weakened") && file.stem().extension() != ".xip") {
        for (const size_t size : image_sizes(file)) {
            by_size_.emplace(size, file);
        }
    }
}

ElfIndex::Match ElfIndex::match(const fs::path& path, std::string_view image) {
    std::shared_ptr<const ElfFile> file;
    try {
        file = std::make_shared<const ElfFile>(path);
    } catch (const InputError&) {  // gone, or still being written
        return {};
    }
    Match best;
    for (const ElfFile::Chunk& code : file->chunks()) {
        const bool fits = code.is_code && code.bytes.size() <= image.size();
        const std::optional<size_t> changed = fits ? relocated_words(code.bytes, image) : std::nullopt;
        if (!changed) {
            continue;
        }
        size_t likeness = code.bytes.size() - *changed;
        for (const ElfFile::Chunk& data : file->chunks()) {
            likeness += !data.is_code && image.find(data.bytes, code.bytes.size()) != std::string_view::npos ? 1 : 0;
        }
        best = likeness > best.likeness ? Match{file, code.run_address, likeness} : best;
    }
    return best;
}

// Of files with the same code, the one with the same data wins, and then the newest.
ElfIndex::Match ElfIndex::best_known(std::string_view image) {
    Match best;
    Time best_time;
    const auto end = by_size_.upper_bound(image.size());
    const size_t least = image.size() - std::min(image.size(), kMostPadding);
    for (auto entry = by_size_.lower_bound(least); entry != end; ++entry) {
        const Match found = match(entry->second, image);
        const Time time = seen_[entry->second.string()];
        if (found.file && std::pair(found.likeness, time) > std::pair(best.likeness, best_time)) {
            best = found;
            best_time = time;
        }
    }
    return best;
}

}  // namespace tilesim

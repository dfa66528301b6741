#include "sim/toolchain/dependencies.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <utility>

#include "sim/job/files.h"

namespace tilesim {

namespace fs = std::filesystem;

PathSet parse_make_rule(std::string_view text) {
    PathSet paths;
    std::string word;
    for (size_t i = text.find(": ") + 1; i < text.size() && text[i] != '\n'; ++i) {
        const std::string_view pair = text.substr(i, 2);
        if (pair == "\\ " || pair == "\\#" || pair == "$$") {
            word += text[++i];
        } else if (pair == "\\\n" || text[i] == ' ') {
            i += text[i] == ' ' ? 0 : 1;
            paths.insert(std::exchange(word, ""));
        } else {
            word += text[i];
        }
    }
    paths.insert(word);
    paths.erase("");
    return paths;
}

PathSet include_candidates(const PathSet& sources, const std::vector<fs::path>& search_path) {
    PathSet candidates = sources;
    PathSet names;
    for (const std::string& source : sources) {
        const std::string text = read_file(source);
        for (size_t at = text.find("include"); at != std::string::npos; at = text.find("include", at + 1)) {
            const size_t open = text.find_first_not_of("include_next( \t", at);  // also matches __has_include(
            if (open == std::string::npos || (text[open] != '"' && text[open] != '<')) {
                continue;
            }
            const std::string name = text.substr(open + 1, text.find_first_of("\">\n", open + 1) - open - 1);
            names.insert(name);
            if (text[open] == '"') {
                candidates.insert(fs::path(source).parent_path() / name);
            }
        }
        for (const fs::path& folder : search_path) {  // a name that a macro spelt shows only in the file found
            if (const std::string prefix = folder / ""; source.starts_with(prefix)) {
                names.insert(source.substr(prefix.size()));
            }
        }
    }
    for (const fs::path& folder : search_path) {
        for (const std::string& name : names) {
            candidates.insert(folder / name);
        }
    }
    return candidates;
}

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string fingerprint(const std::string& path) {
    constexpr off_t kLargestRead = 512 << 10;
    struct stat file {};
    if (stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) {
        return "";
    }
    return file.st_size <= kLargestRead
               ? digest(read_file(path))
               : fmt::format("{}@{}.{}", file.st_size, file.st_ctim.tv_sec, file.st_ctim.tv_nsec);
}

}  // namespace tilesim

#include "sim/toolchain/build_cache.h"

#include <simdjson.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/toolchain/subprocess.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr int kEntryVersion = 1;
constexpr std::chrono::days kLifetime{30};

bool is_entry(const fs::path& path) {
    if (path.extension() == ".draft") {
        return is_entry(path.stem().string().substr(1));
    }
    const std::string stem = path.stem();
    return (path.extension() == ".json" || path.extension() == ".elf") && stem.size() == digest("").size() &&
           stem.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace

fs::path default_cache_folder() {
    if (const std::string chosen = environment("TILESIM_CACHE_DIR"); !chosen.empty()) {
        return chosen;
    }
    const fs::path caches = environment("XDG_CACHE_HOME");
    return (caches.empty() ? fs::path(environment("HOME")) / ".cache" : caches) / "tilesim";
}

std::shared_ptr<const ElfFile> BuildCache::find(const std::string& key) {
    try {
        simdjson::dom::parser parser;  // an entry names hundreds of files, and every run reads five
        const simdjson::dom::object entry = parser.parse(read_file(folder_ / (key + ".json")));
        if (entry["version"].get_int64().value() != kEntryVersion) {
            return nullptr;
        }
        const simdjson::dom::object files = entry["files"];
        for (const auto [path, recorded] : files) {
            const auto [known, is_new] = fingerprints_.try_emplace(std::string(path));
            if (is_new) {
                known->second = fingerprint(known->first);
            }
            if (known->second != recorded.get_string().value()) {
                spdlog::debug("cache entry {} is stale: {} has changed", key, path);
                return nullptr;
            }
        }
        const std::string name(entry["elf"].get_string().value());
        std::string elf = read_file(folder_ / (name + ".elf"));
        return digest(elf) == name ? std::make_shared<ElfFile>(folder_ / (name + ".elf"), std::move(elf)) : nullptr;
    } catch (const std::exception& error) {
        spdlog::debug("no cache entry: {}", error.what());
        return nullptr;
    }
}

std::shared_ptr<const ElfFile> BuildCache::store(const std::string& key, std::string elf, const PathSet& dependencies,
                                                 fs::file_time_type started) const {
    const std::string name = digest(elf);
    try {
        nlohmann::json entry{{"version", kEntryVersion}, {"elf", name}};
        bool is_settled = true;
        for (const std::string& path : dependencies) {
            entry["files"][path] = fingerprint(path);
            std::error_code absent;
            const fs::file_time_type changed = fs::last_write_time(path, absent);
            is_settled = is_settled && (changed < started || changed > fs::file_time_type::clock::now());
        }
        create_folder(folder_);
        write_atomically(folder_ / (name + ".elf"), {elf});
        if (is_settled) {
            write_atomically(folder_ / (key + ".json"), {entry.dump()});
        }
    } catch (const std::exception& error) {
        if (!has_warned_.test_and_set()) {
            spdlog::warn("compiled programs are not cached: {}", error.what());
        }
    }
    return std::make_shared<ElfFile>(folder_ / (name + ".elf"), std::move(elf));
}

void BuildCache::remove_old_entries() const {
    std::error_code error;
    const fs::file_time_type oldest = fs::file_time_type::clock::now() - kLifetime;
    for (const fs::directory_entry& file : fs::directory_iterator(folder_, error)) {
        if (is_entry(file.path()) && file.last_write_time(error) < oldest && !error) {
            fs::remove(file.path(), error);
        }
    }
}

}  // namespace tilesim

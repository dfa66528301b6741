#include "sim/device/run_folder.h"

#include <fmt/chrono.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/toolchain/build_cache.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr size_t kRunsKept = 20;
constexpr uint64_t kBlockBytes = 4096;

// Other tools keep `runs/run-*` too, and a user may rename a run to keep it.
bool is_named_by_us(const fs::path& folder) {
    const std::string name = folder.filename();
    int length = 0;
    std::sscanf(name.c_str(), "run-%*8[0-9]-%*6[0-9]-%*[0-9-]%n", &length);
    return static_cast<size_t>(length) == name.size();
}

// The workers of one parallel test run must not remove each other's reports, so a recent run stays, up to a point.
void remove_old_runs(const fs::path& parent) {
    constexpr size_t kRecentRunsKept = 200;
    constexpr std::chrono::hours kRecent(1);
    std::vector<fs::path> runs;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
        if (is_named_by_us(entry.path())) {
            runs.push_back(entry.path());
        }
    }
    std::ranges::sort(runs, std::greater());
    for (size_t rank = kRunsKept - 1; rank < runs.size(); ++rank) {
        const bool is_recent = fs::file_time_type::clock::now() - fs::last_write_time(runs[rank], ignored) < kRecent;
        if (const FileLock lock(runs[rank], FileLock::Mode::Try);
            lock.error() == 0 && (!is_recent || rank >= kRecentRunsKept)) {
            fs::remove_all(runs[rank], ignored);
        }
    }
}

}  // namespace

RunFolder::RunFolder(const fs::path& parent, uint64_t most_bytes) : most_bytes_(most_bytes) {
    const fs::path home = parent.empty() ? fs::absolute(default_cache_folder()) / "runs" : parent;
    create_folder(home);
    if (parent.empty()) {
        remove_old_runs(home);
    }
    const std::string name = fmt::format("run-{:%Y%m%d-%H%M%S}-{}", fmt::localtime(std::time(nullptr)), getpid());
    path_ = home / name;
    std::error_code error;
    for (unsigned copy = 2; !fs::create_directory(path_, error); ++copy) {
        if (error && error != std::errc::file_exists) {
            throw InputError(fmt::format("{}: cannot create the folder: {}", display_path(path_), error.message()));
        }
        path_ = home / fmt::format("{}-{}", name, copy);
    }
    in_use_.emplace(path_, FileLock::Mode::Try);
}

fs::path RunFolder::of_launch(uint64_t number) const { return path_ / fmt::format("launch-{:05}", number); }

uint64_t RunFolder::bytes_in(const fs::path& folder) {
    uint64_t bytes = kBlockBytes;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder, ignored)) {
        bytes +=
            kBlockBytes + (entry.is_regular_file(ignored) ? entry.file_size(ignored) / kBlockBytes * kBlockBytes : 0);
    }
    return bytes;
}

}  // namespace tilesim

#pragma once

#include <filesystem>
#include <string>

namespace tilesim {

// Lets one process at a time build a program, so that the others find it in the cache. The locks end with this object
// or its process. They only save work: where there are none to be had, each process builds for itself.
class BuildLocks {
public:
    explicit BuildLocks(std::filesystem::path cache) : cache_(std::move(cache)) {}
    BuildLocks(const BuildLocks&) = delete;
    BuildLocks& operator=(const BuildLocks&) = delete;
    ~BuildLocks();

    // Waits for the cache key's lock. Callers take them in the order of the cores, so none can deadlock.
    void take(const std::string& key);

private:
    std::filesystem::path cache_;
    int descriptor_ = -1;
};

}  // namespace tilesim

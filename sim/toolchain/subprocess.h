#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/job/file_lock.h"

namespace tilesim {

struct ToolResult {
    bool succeeded;
    std::string output;  // standard output and standard error together
};

// Runs a build tool with no shell, under limits on processor time and memory. `command[0]` is a full path.
// With `scratch`, the tool keeps its temporary files there.
ToolResult run_tool(const std::vector<std::string>& command, const std::filesystem::path& scratch = {});

// Searches PATH as a shell would, unless the name has a slash. Empty if there is no such program.
std::filesystem::path find_program(const std::string& name);

// An empty folder that is removed, with what it holds, when this object goes.
// If the process is killed first, the next such object on this machine removes it.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    std::optional<FileLock> lock_;
};

// The variable's value, or empty.
std::string environment(const char* name);

}  // namespace tilesim

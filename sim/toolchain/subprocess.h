#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace tilesim {

struct ToolResult {
    bool succeeded;
    std::string output;  // standard output and standard error together
};

// Runs a build tool with no shell, under limits on processor time and memory. `command[0]` is a full path.
ToolResult run_tool(const std::vector<std::string>& command);

// Searches PATH as a shell would, unless the name has a slash. Empty if there is no such program.
std::filesystem::path find_program(const std::string& name);

// An empty folder that is removed, with what it holds, when this object goes.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

// The variable's value, or empty.
std::string environment(const char* name);

}  // namespace tilesim

#include "sim/toolchain/subprocess.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstring>
#include <system_error>

#include "sim/job/input_error.h"
#include "sim/job/names.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr rlimit kProcessorSeconds{120, 120};
constexpr rlimit kMemoryBytes{rlim_t{2} << 30, rlim_t{2} << 30};
constexpr size_t kMaxOutputBytes = 64 << 10;

// A lock on a folder does not reach other machines, so each clears only its own.
std::string scratch_prefix() {
    std::array<char, HOST_NAME_MAX + 1> host{};
    gethostname(host.data(), host.size() - 1);
    return "tilesim-scratch-" + std::to_string(getuid()) + "-" + host.data() + "+";
}

void remove_abandoned_folders(const fs::path& parent, const std::string& prefix) {
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(parent, ignored)) {
        if (!entry.path().filename().string().starts_with(prefix) || entry.is_symlink(ignored)) {
            continue;
        }
        if (const FileLock lock(entry.path(), FileLock::Mode::Try); lock.error() == 0) {
            fs::remove_all(entry.path(), ignored);
        }
    }
}

}  // namespace

ToolResult run_tool(const std::vector<std::string>& command, const fs::path& scratch) {
    std::string scratch_setting = "TMPDIR=" + scratch.string();
    std::vector<char*> settings;
    for (char** setting = environ; *setting != nullptr; ++setting) {
        if (scratch.empty() || !std::string_view(*setting).starts_with("TMPDIR=")) {
            settings.push_back(*setting);
        }
    }
    settings.insert(settings.end(), {scratch.empty() ? nullptr : scratch_setting.data(), nullptr});

    std::vector<char*> arguments;
    arguments.reserve(command.size() + 1);
    for (const std::string& word : command) {
        arguments.push_back(const_cast<char*>(word.c_str()));
    }
    arguments.push_back(nullptr);

    std::array<int, 2> pipe_ends{};
    const pid_t child = pipe2(pipe_ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
    if (child < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start " + command[0]);
    }
    if (child == 0) {
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(pipe_ends[1], STDOUT_FILENO);
        dup2(pipe_ends[1], STDERR_FILENO);
        setrlimit(RLIMIT_CPU, &kProcessorSeconds);
        setrlimit(RLIMIT_AS, &kMemoryBytes);
        execve(arguments[0], arguments.data(), settings.data());
        _exit(127);
    }
    close(pipe_ends[1]);
    std::string output;
    std::array<char, 4096> chunk{};
    for (ssize_t count = 0; (count = TEMP_FAILURE_RETRY(read(pipe_ends[0], chunk.data(), chunk.size()))) > 0;) {
        output.append(chunk.data(), output.size() < kMaxOutputBytes ? count : 0);
    }
    close(pipe_ends[0]);
    int status = -1;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return {status == 0, status != 0 && output.empty() ? command[0] + " failed with no message\n" : output};
}

fs::path find_program(const std::string& name) {
    for (const std::string& folder : split(name.find('/') == std::string::npos ? environment("PATH") : "", ':')) {
        const fs::path candidate = fs::path(folder) / name;
        if (access(candidate.c_str(), X_OK) == 0) {
            return fs::absolute(candidate);
        }
    }
    return {};
}

TemporaryFolder::TemporaryFolder() {
    const fs::path parent = environment("TMPDIR").empty() ? "/tmp" : fs::absolute(environment("TMPDIR"));
    const std::string prefix = scratch_prefix();
    remove_abandoned_folders(parent, prefix);
    while (!lock_ || lock_->error() == ENOENT) {  // until it is locked, another process may take it for abandoned
        std::string name = parent / (prefix + "XXXXXX");
        if (mkdtemp(name.data()) == nullptr) {
            throw InputError(parent.string() + ": cannot create a temporary folder there: " + std::strerror(errno));
        }
        path_ = name;
        lock_.emplace(path_, FileLock::Mode::Wait);
    }
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

}  // namespace tilesim

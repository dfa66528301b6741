#include "sim/job/job.h"

#include "sim/job/files.h"
#include "sim/job/names.h"
#include "sim/toolchain/subprocess.h"
#include "tests/fuzzers/targets.h"

namespace tilesim {

namespace {

// The files that the examples' jobs name, so that a job gets past them.
struct JobFolder : TemporaryFolder {
    JobFolder() {
        const std::filesystem::path examples = TILESIM_EXAMPLES_DIR;
        std::filesystem::copy(examples / "data", path() / "data");
        std::filesystem::copy(examples / "add", path() / "job");
        for (const char* name : {"x.npy", "ramp.npy"}) {
            std::filesystem::copy(examples / "row-reduce/ramp.npy", path() / "job" / name);
        }
    }
};

}  // namespace

void fuzz_job(std::string_view input) {
    static const JobFolder folder;
    const std::filesystem::path file = folder.path() / "job/job.json";
    const std::vector<std::string> parts = split(input, '\0');
    std::filesystem::remove(file);  // some file systems flush a file that replaces another
    write_atomically(file, {parts.front()});
    read_job(file, {parts.begin() + 1, parts.end()});
}

}  // namespace tilesim

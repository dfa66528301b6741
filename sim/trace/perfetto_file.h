#pragma once

#include <set>

#include "models/spec/chip_spec.h"
#include "sim/trace/trace_file.h"

namespace tilesim {

struct Stretch;

// Chrome's trace event format, with one microsecond a cycle. A worker is a process, and each track one of its threads.
class PerfettoFile {
public:
    // Throws InputError.
    PerfettoFile(const std::filesystem::path& folder, const ChipSpec& chip);

    // Each names its subject when first asked, so that there are no empty ones.
    unsigned process_of(Coordinate worker);
    // What an event of this track starts with, up to its time.
    std::string opening_of(Coordinate worker, unsigned track, const std::string& name);

    TraceFile& text() { return file_; }
    void write(Coordinate worker, const Stretch& stretch);
    // Throws InputError.
    void commit();

private:
    TraceFile file_;
    std::set<unsigned> processes_;
    std::set<unsigned> threads_;
};

}  // namespace tilesim

#pragma once

#include <fstream>

#include "sim/regress/record.h"
#include "sim/regress/sweep.h"

namespace tilesim {

std::filesystem::path baseline_file(const std::filesystem::path& job_file);  // sum.job.json has sum.baseline.jsonl

// The cycles and output digests that were recorded for one job's cases. They stay on disk, behind a small index.
class Baseline {
public:
    // A file that is absent is an empty baseline. One that is damaged is an InputError.
    explicit Baseline(std::filesystem::path file);

    bool exists() const { return stream_.is_open(); }

    // How a case differs from its record, or nothing. Its cycles may differ by `tolerance`, a fraction.
    std::string difference(const std::string& label, const Measurement& now, double tolerance);

    // Adds these cases to the file as it is now, and drops those that the sweep no longer has. Processes that update
    // one file take turns, and a reader sees all of an update or none.
    static void update(const std::filesystem::path& file, const Sweep& sweep,
                       const std::map<std::string, Measurement>& fresh);

private:
    using Entry = std::pair<std::string, Measurement>;

    Entry entry_at(std::streamoff offset);

    std::filesystem::path file_;
    std::ifstream stream_;
    std::vector<std::pair<size_t, std::streamoff>> index_;  // sorted by the hash of a label
};

}  // namespace tilesim

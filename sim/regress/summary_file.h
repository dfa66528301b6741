#pragma once

#include <functional>

#include "sim/regress/record.h"
#include "sim/regress/selection.h"
#include "sim/trace/trace_file.h"

namespace tilesim {

// The JSON summary, which docs/testing.md describes. Writers and readers hold one case at a time.
class SummaryWriter {
public:
    // The file appears at commit(). Throws InputError.
    SummaryWriter(const std::filesystem::path& file, const std::string& suite, Shard shard);

    void add(const Record& record);
    void commit();
    const Totals& totals() const { return totals_; }

private:
    TraceFile file_;
    Totals totals_;
};

struct SummaryHead {
    std::string suite;  // Selection::identity
    Shard shard;
    Totals totals;
};

using VisitRecord = std::function<void(const Record&)>;

// Throws InputError if the file is not a whole summary.
SummaryHead read_summary(const std::filesystem::path& file, const VisitRecord& visit = {});

// Writes the summary that one run of all the shards would have. Shards that are missing, repeated or of another
// suite are an InputError, and then nothing is written or visited.
Totals merge_summaries(const std::vector<std::filesystem::path>& shards, const std::filesystem::path& merged,
                       const VisitRecord& visit);

void write_junit(const std::filesystem::path& summary, const Totals& totals, const std::filesystem::path& file);

// What keeps two runs that name one result file from sharing its draft. It removes the drafts of killed runs.
std::string own_draft_suffix(const std::filesystem::path& file);

}  // namespace tilesim

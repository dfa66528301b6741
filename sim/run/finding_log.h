#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "models/events/observer.h"
#include "sim/run/result.h"

namespace tilesim {

// Collects a run's findings, merged by rule, thread and program counter, in the order in which they first occur.
class FindingLog : public Observer {
public:
    Interests interests() const override { return 0; }
    using Observer::on;
    void on(const Finding& event) override;

    // Those since the last call. The instruction is empty where a RISC-V core was the cause.
    std::vector<ReportedFinding> take(const SourceMap& sources);

private:
    std::map<std::tuple<Rule, Core, uint32_t, uint32_t>, size_t> positions_;
    std::vector<ReportedFinding> findings_;
};

}  // namespace tilesim

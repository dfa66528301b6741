#pragma once

#include <memory>

#include "models/events/observer.h"
#include "models/spec/chip_spec.h"
#include "sim/analysis/profile/profile.h"
#include "sim/toolchain/source_map.h"

namespace tilesim {

struct RunOptions;

// Accounts for every cycle of each launch. Its memory depends on the size of the programs alone.
class Profiler : public Observer {
public:
    explicit Profiler(Coordinate worker, const ChipSpec& chip = blackhole());
    ~Profiler() override;

    // Has a run call this observer, and begin() and end() around each of its launches.
    void attach_to(RunOptions& options, bool has_neighbours = false);

    // The sources must last until end().
    void begin(const std::string& kernel, const SourceMap& sources, Cycle start = 0);
    void end(Cycle cycle, bool finished);

    const std::vector<Profile>& profiles() const { return profiles_; }

    Interests interests() const override {
        return interest::kIssues | interest::kBanks | interest::kTransfers | interest::kControl | interest::kCores;
    }

    using Observer::on;
    void on(const InstructionIssued& event) override;
    void on(const ThreadStalled& event) override;
    void on(const EngineOccupied& event) override;
    void on(const BankChanged& event) override;
    void on(const SemaphoreChanged& event) override;
    void on(const L1Packed& event) override;
    void on(const NocTransferred& event) override;
    void on(const NocArrived& event) override;
    void on(const CoreExecuted& event) override;
    void on(const CoreStalled& event) override;
    void on(const CoreAccessed& event) override;

private:
    struct Launch;

    Coordinate worker_;
    const ChipSpec& chip_;
    std::vector<uint32_t> done_words_;
    bool has_neighbours_ = false;
    std::unique_ptr<Launch> launch_;
    std::vector<Profile> profiles_;
};

}  // namespace tilesim

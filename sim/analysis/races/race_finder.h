#pragma once

#include <map>
#include <tuple>

#include "models/events/observer.h"
#include "sim/analysis/races/idle_unpacks.h"
#include "sim/analysis/races/order.h"
#include "sim/analysis/races/race.h"
#include "sim/run/run.h"

namespace tilesim::races {

// Watches one tile for accesses that nothing orders.
class RaceFinder final : public Observer {
public:
    explicit RaceFinder(const ChipSpec& chip);

    void attach_to(RunOptions& options, Coordinate worker);
    const std::vector<Race>& races() const { return races_; }
    // A delay for each instruction that ran, with the number of times as its occurrence.
    const std::vector<Delay>& places() const { return places_; }

    Interests interests() const override;
    void on(const CoreExecuted& event) override { order_.follow(event); }
    void on(const CoreAccessed& event) override { order_.follow(event); }
    void on(const InstructionIssued& event) override { order_.follow(event); }
    void on(const BankChanged& event) override { order_.follow(event); }
    void on(const StreamWritten& event) override { order_.follow(event); }
    void on(const ConfigWritten& event) override;
    void on(const DebugFeaturesWritten& event) override;
    void on(const DataFlow& flow) override;
    void after(const DataFlow& flow) override;

private:
    struct OpenStep {
        Moment moment;
        std::vector<uint8_t> before;  // the rows that it writes
    };

    ShadowWord& shadow_of(Subject subject);
    Subject config_word(unsigned state, unsigned word) const;
    void read(Subject subject, const Moment& now, uint32_t bits);
    void write(Subject subject, const Moment& now, uint32_t bits, uint32_t changed);
    void report_found(Subject subject);
    void report(const std::vector<IdleUnpacks::Held>& released);
    void report(Subject subject, const Conflict& conflict);
    void note_places();

    const ChipSpec& chip_;
    Order order_;
    const Stage* stage_ = nullptr;
    std::array<std::array<std::vector<ShadowWord>, 2>, static_cast<size_t>(Subject::Kind::Semaphore)> shadows_;
    std::vector<OpenStep> steps_;  // the first `open_` have begun and have yet to end
    size_t open_ = 0;
    std::vector<Conflict> found_;
    IdleUnpacks idle_unpacks_;
    std::vector<Race> races_;
    // To places in races_, for this kernel.
    std::map<std::tuple<Subject::Kind, uint32_t, Core, uint32_t, Core, uint32_t>, size_t> known_;
    std::vector<Delay> places_;
};

}  // namespace tilesim::races

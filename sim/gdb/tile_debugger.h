#pragma once

#include <bitset>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "models/events/observer.h"
#include "sim/gdb/core_view.h"

namespace tilesim {

class TensixThread;
class TensixTile;

using Cores = std::bitset<kCoreCount>;

struct Watchpoint {
    MemoryAccess range;
    Core owner;  // Host for memory that all cores share
};

struct Stop {
    enum class Reason : uint8_t { Launch, Trap, Watch, Interrupt, Finding, CutShort };

    Reason reason;
    Core core;
    MemoryAccess watched{};            // the watchpoint's range
    const Finding* finding = nullptr;  // lasts for the call
};

// Stops a tile by not returning from a call that the tile makes. It never changes who runs when.
class TileDebugger final : public Observer {
public:
    struct Client {
        std::function<void(const Stop&)> on_stop;  // returns when the run is to go on
        std::function<bool()> is_interrupted;
    };

    TileDebugger(TensixTile& tile, Client client);
    ~TileDebugger() override;

    TensixTile& tile() const { return tile_; }
    TensixThread& thread(unsigned index) const;
    CoreView& view(Core core) { return views_[static_cast<unsigned>(core)]; }
    Cycle now() const { return now_; }

    // The views of cores that are not `running` stay where they are, though the cores themselves go on.
    void resume(Cores running, Cores stepping);
    void detach();

    // Stops before the next instruction of any core.
    void expect_launch();
    // The tile has run up to `cycle`, and no further.
    void reach(Cycle cycle);
    void stop(Stop stop);

    std::set<uint32_t> breakpoints;
    std::vector<Watchpoint> watchpoints;
    bool is_lockstep = false;  // no core runs ahead, which may shift cycles

    Interests interests() const override;
    void on(const InstructionIssued& event) override;
    void on(const L1Packed& event) override;
    void on(const NocTransferred& event) override;
    void on(const Finding& event) override;

private:
    class Probe;
    class Turn;

    bool before_instruction(Core core);
    void arrive(Core core);
    bool stops_at_access(Core core);
    const Watchpoint* watchpoint_for(const MemoryAccess& access, Core core) const;
    void note_transfer(const MemoryAccess& access, Cycle cycle, Core core);

    TensixTile& tile_;
    Client client_;
    std::vector<CoreView> views_;
    std::vector<std::unique_ptr<Probe>> probes_;
    std::vector<std::unique_ptr<Turn>> turns_;
    std::set<std::tuple<Rule, Core, uint32_t>> findings_seen_;
    Cores running_;
    Cores stepping_;
    Cores access_reported_;
    Cycle now_ = 0;
    unsigned calls_ = 0;
    bool expects_launch_ = false;
    bool is_attached_ = true;
};

}  // namespace tilesim

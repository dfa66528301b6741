#pragma once

#include <array>
#include <map>
#include <tuple>

#include "models/sched/ring.h"
#include "sim/analysis/profile/profile.h"
#include "sim/toolchain/source_map.h"

namespace tilesim {

// Follows one core through its program, and says on which line of the kernel, and in which API call, it is.
// Inlined code tells that by its address. Other code belongs to the line that called it.
class CallTracker {
public:
    CallTracker(Core core, const SourceMap& sources) : core_(core), sources_(sources) {}

    // Each returns the account of the instruction at `pc`.
    Cost& execute(uint32_t pc);
    Cost& stalled_at(uint32_t pc) { return last_ != nullptr && last_->pc == pc ? *last_cost_ : enter(site_at(pc)); }
    Cost& issued_by_own_thread(uint32_t pc);  // asked in the order of the pushes
    Cost& last_seen_at(uint32_t pc);
    Cost& firmware() { return cost_of("", 0, "", false); }

    // Grows with each store outside the stack, and each push.
    uint64_t effects() const { return effects_; }

    std::vector<Cost> costs() const;

private:
    enum class Kind : uint8_t { Plain, Effect, Jump, Call, Return };

    // An inlined call has no instruction to count it by, and parts of it may have moved far away. Two counts stand in,
    // each of which can only miss calls.
    struct Place : Cost {
        uint64_t marked = 0;  // how often its code ran after the line table's mark of its statement
        bool is_marked = false;
        uint64_t rounds = 0;  // how often its code ran anew, because of a loop other than its own
        uint64_t own_back_jumps = 0;
    };

    struct Site {
        uint32_t pc;
        Kind kind;
        Place* cost;
        Place* last_cost;  // differs from `cost` in code that the kernel calls
        bool is_inlined_call = false;
        uint64_t round = 0;        // of its place, when it last ran
        uint64_t outer_jumps = 0;  // likewise, the jumps back that were not its place's own
        std::vector<Place*> marks;
        std::string starts;  // the function that begins here
    };

    struct Push {
        uint32_t pc;
        Cost* cost;
    };

    // Code lies at the bottom of the address space, in L1, or in an instruction RAM at the start of its last 4 MiB.
    std::vector<uint32_t>& index_for(uint32_t pc) { return indices_[pc >> 31]; }
    static uint32_t word_of(uint32_t pc) { return pc % (1 << 22) / 4; }

    Site& site_at(uint32_t pc) {
        const std::vector<uint32_t>& index = index_for(pc);
        const uint32_t word = word_of(pc);
        return word < index.size() && index[word] != 0 ? *sites_[index[word] - 1] : add_site(pc);
    }
    Site& add_site(uint32_t pc);
    Kind kind_at(uint32_t pc) const;
    Place& cost_of(const std::string& file, unsigned line, const std::string& call, bool in_kernel);
    Place& enter(Site& site);
    void count_calls(Site& site);
    void note_effect(uint32_t pc, Cost& cost);

    Core core_;
    const SourceMap& sources_;
    std::array<std::vector<uint32_t>, 2> indices_;  // for each word of code, one more than its place in sites_
    std::vector<std::unique_ptr<Site>> sites_;
    std::map<std::tuple<std::string, unsigned, std::string, bool>, Place> costs_;
    std::map<std::pair<const Place*, uint32_t>, Place*> callees_;

    const Site* last_ = nullptr;
    Place* last_cost_ = nullptr;
    Place* departure_ = nullptr;  // where the last instruction jumped from, unless that was inside a call
    Place* caller_ = nullptr;     // of the code outside the kernel that now runs; null in firmware
    std::vector<Place*> callers_;
    Ring<Push, 1024> pushes_;  // and other stores, which cannot be told from pushes here
    uint64_t effects_ = 0;
    uint64_t back_jumps_ = 0;
};

}  // namespace tilesim

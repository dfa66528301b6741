#pragma once

#include "isa/ops.h"
#include "models/unpacker/unpack_job.h"

namespace tilesim {

// The stage that an unpacker instruction passes as it issues: it works out the addresses and steps the counters.
class UnpackPlanner {
public:
    UnpackPlanner(Src src, TensixState& state)
        : unpacker_(static_cast<unsigned>(src)), state_(state), src_(state.src[unpacker_]), settings_(state.config) {}

    void plan(const Issue& issue, UnpackJob& job);

private:
    // The datums of a tile that the address counters select.
    struct Selection {
        uint64_t tile = 0;  // its address in L1
        uint64_t first = 0;
        uint32_t inputs = 0;
        uint32_t skipped = 0;
        uint32_t outputs = 0;
    };

    void plan_nop(const op::UnpacrNop& op, const UnpackSettings& settings, UnpackJob& job) const;
    void plan_move(const op::Unpacr& op, const UnpackSettings& settings, UnpackJob& job);
    const UnpackContext& context_for(std::optional<unsigned> index, const UnpackSettings& settings, unsigned thread);
    void count_past(unsigned context, const UnpackSettings& settings, unsigned thread);

    void select_plain(const op::Unpacr& op, const AddressCounters& named, uint64_t plane, const UnpackContext& context,
                      const UnpackJob& job, Selection& selection) const;
    void select_compressed(const op::Unpacr& op, const AddressCounters& named, uint64_t plane,
                           const UnpackContext& context, const UnpackJob& job, Selection& selection) const;
    bool locate_rows(const Selection& selection, uint32_t output, const UnpackSettings& settings,
                     const UnpackContext& context, UnpackJob& job) const;
    void check_alignment(const Selection& selection, uint32_t output, const UnpackContext& context,
                         const UnpackJob& job) const;
    void step_counters(const op::Unpacr& op, const UnpackSettings& settings, unsigned thread, unsigned named);

    void report(const UnpackJob& job, Rule rule, std::string_view detail = {}) const {
        state_.events.report(job.issue.cycle, job.issue, rule, detail);
    }

    unsigned unpacker_;
    TensixState& state_;
    SrcFile& src_;
    CachedSettings<UnpackSettings> settings_;
    UnpackContext rare_context_;
};

}  // namespace tilesim

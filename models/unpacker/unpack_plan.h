#pragma once

#include "isa/ops.h"
#include "models/unpacker/selection.h"
#include "models/unpacker/unpack_job.h"

namespace tilesim {

// The stage that an unpacker instruction passes as it issues: it works out the addresses and steps the counters.
class UnpackPlanner {
public:
    UnpackPlanner(Src src, TensixState& state)
        : unpacker_(static_cast<unsigned>(src)), state_(state), src_(state.src[unpacker_]), settings_(state.config) {}

    void plan(const Issue& issue, UnpackJob& job);

private:
    void plan_nop(const op::UnpacrNop& op, const UnpackSettings& settings, UnpackJob& job) const;
    void plan_operation(uint32_t operation, UnpackJob& job);
    void plan_register_write(uint32_t operation, UnpackJob& job);
    void plan_move(const op::Unpacr& op, const UnpackSettings& settings, UnpackJob& job);
    const UnpackContext& context_for(std::optional<unsigned> index, const UnpackSettings& settings, unsigned thread);
    void count_past(unsigned context, const UnpackSettings& settings, const Issue& issue);
    bool locate_rows(const Selection& selection, uint32_t output, const UnpackSettings& settings,
                     const UnpackContext& context, UnpackJob& job) const;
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

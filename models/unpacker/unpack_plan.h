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
    // The configuration context that an UNPACR names, and the thread whose X and Y counters it uses.
    struct Choice {
        std::optional<unsigned> index;
        unsigned named;
    };

    const UnpackSettings& settings_of(unsigned thread) { return settings_.of(thread, unpacker_, state_.timing); }

    void plan_nop(UnpackJob& job);
    void plan_fields(const op::UnpacrNop& op, UnpackJob& job);
    void plan_operation(uint32_t operation, UnpackJob& job);
    void plan_register_write(uint32_t operation, UnpackJob& job);
    void plan_usual_unpack(UnpackJob& job);
    void plan_any_unpack(UnpackJob& job);
    Choice choose_context(const op::Unpacr& op, const UnpackSettings& settings, const UnpackJob& job);
    template <bool Usual>
    [[gnu::always_inline]] inline void plan_move(const op::Unpacr& op, const UnpackSettings& settings,
                                                 const UnpackContext& context, Choice choice, UnpackJob& job);
    void count_past(unsigned context, const UnpackSettings& settings, const Issue& issue);
    bool locate_rows(const Selection& selection, uint32_t output, const UnpackSettings& settings,
                     const UnpackContext& context, UnpackJob& job) const;
    void step_counters(const op::Unpacr& op, const UnpackSettings& settings, unsigned thread, unsigned named);

    [[gnu::cold]] void report(const UnpackJob& job, Rule rule, std::string_view detail = {}) const {
        job.report(state_.events, job.issue.cycle, rule, detail);
    }

    unsigned unpacker_;
    TensixState& state_;
    SrcFile& src_;
    CachedSettings<UnpackSettings> settings_;
    UnpackContext rare_context_;
};

}  // namespace tilesim

#pragma once

#include "isa/ops.h"
#include "models/state/tensix_state.h"
#include "models/unpacker/unpack_settings.h"

namespace tilesim {

// What an unpacker instruction has left to do after it has sampled the configuration and the counters.
struct UnpackJob {
    enum class Action : uint8_t { Nothing, ToSrc, ToDst, ClearToZero, ClearToMinusInfinity };
    // The bank that must be the unpacker's before the job can start.
    enum class Needs : uint8_t { NoBank, OwnBank, MatrixBank };

    uint32_t rows() const { return (datums + kColumns - 1) / kColumns; }

    Issue issue;
    Src src = Src::A;
    Action action = Action::Nothing;
    Needs needs = Needs::NoBank;
    bool hands_over = false;
    DataFormat tag{};
    uint32_t cycles = 1;  // for which it occupies the unpacker

    // For ToSrc and ToDst.
    Decoding decoding{};
    bool transpose = false;
    DstLayout dst_layout;
    uint32_t datums_address = 0;
    uint32_t exponents_address = 0;
    uint32_t row_bytes = 0;
    uint32_t datums = 0;
    uint32_t first_row = 0;
};

// The stage that an unpacker instruction passes as it issues: it works out the addresses and steps the counters.
class UnpackPlanner {
public:
    UnpackPlanner(Src src, TensixState& state)
        : unpacker_(static_cast<unsigned>(src)), state_(state), settings_(state.config) {}

    void plan(const Issue& issue, UnpackJob& job);

private:
    void plan_move(const op::Unpacr& op, const UnpackSettings& settings, UnpackJob& job);
    void plan_nop(const op::UnpacrNop& op, const UnpackSettings& settings, UnpackJob& job) const;
    void locate_input(const op::Unpacr& op, unsigned index, const UnpackContext& context, UnpackJob& job) const;
    void locate_output(const UnpackSettings& settings, const UnpackContext& context, UnpackJob& job) const;
    void step_counters(const op::Unpacr& op, const UnpackSettings& settings, unsigned thread);
    void report(const UnpackJob& job, Rule rule) const { state_.events.report(job.issue.cycle, job.issue, rule); }

    unsigned unpacker_;
    TensixState& state_;
    CachedSettings<UnpackSettings> settings_;
    std::array<uint32_t, kThreadCount> src_row_{};
};

// The last stage: it reads L1, writes the register file and hands the bank over.
class UnpackWriter {
public:
    UnpackWriter(Src src, TensixState& state) : state_(state), src_(state.src[static_cast<unsigned>(src)]) {}

    void commit(const UnpackJob& job, Cycle now);

private:
    // A copy clears a bank of SrcB for every face and writes nothing else there, so most clears can be skipped.
    struct LastClear {
        UnpackJob::Action action = UnpackJob::Action::Nothing;
        uint32_t bank_writes = 0;
    };

    void clear(const UnpackJob& job, Cycle now);

    TensixState& state_;
    SrcFile& src_;
    std::array<LastClear, 2> last_clears_{};
};

}  // namespace tilesim

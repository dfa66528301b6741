#pragma once

#include <random>

#include "isa/ops.h"
#include "models/packer/compressor.h"
#include "models/packer/pack_context.h"
#include "models/packer/pack_job.h"
#include "models/packer/pack_runs.h"
#include "models/packer/pack_settings.h"
#include "models/state/tensix_state.h"

namespace tilesim {

// What the packer's instructions do, in the three stages that it runs at different cycles.
class PackPipeline {
public:
    explicit PackPipeline(TensixState& state) : state_(state) {}

    // Samples the addresses and steps the counters. It is defined in pack_start.h.
    void start(const Issue& issue, PackJob& job);
    // It takes the place of start() on a chip without read interfaces.
    PackRuns& runs() { return runs_; }
    // Samples Dst, the edge masks and the formats for the jobs from `index` on that are due. Returns the next index.
    uint32_t convert_due(PackQueue& jobs, uint32_t index, Cycle now);
    // Writes and retires the jobs that are due among the first `converted`. Returns how many of those are left.
    uint32_t write_due(PackQueue& jobs, uint32_t converted, Cycle now);

private:
    friend class TileState;

    // A tile lasts from its first PACR to the one with Last. This is how start() sees it.
    struct StartedTile {
        bool is_open = false;
        uint32_t datums = 0;
        uint32_t rows = 0;
        uint32_t offset = 0;  // from the output counters
    };
    // The same tile, some cycles later.
    struct ConvertedTile {
        uint32_t address = 0;
        uint32_t next_datum = 0;
        uint32_t next_exponent = 0;
        TilePosition position;
        uint32_t first_datum = 0;
        // Datums of a block format that wait for the rest of their sixteen.
        uint32_t gathered = 0;
        WideRow block;
    };

    const PackSettings& settings_for(const PackJob& job) {
        if (job.sampled != nullptr) {
            return *job.sampled;
        }
        if (job.context == 0) [[likely]] {  // a predicted branch is faster here than an index
            return settings_[0].of(job.issue.thread, state_.timing, 0U);
        }
        return settings_[job.context].of(job.issue.thread, state_.timing, job.context);
    }

    bool continue_tile(const Issue& issue, PackJob& job);
    void start_unusual(const Issue& issue, PackJob& job);
    void start_pacr(const Issue& issue, PackJob& job);
    void start_register_write(PackJob& job);
    void choose_datums(const op::Pacr& op, const PackSettings& settings, const AddressCounters& counters, PackJob& job);
    void choose_rows(const op::Pacr& op, const PackSettings& settings, const AddressChannel& in, PackJob& job) const;
    void pad(const op::Pacr& op, const PackSettings& settings, PackJob& job);
    void follow_tile(const PackSettings& settings, const AddressChannel& out, PackJob& job);

    void convert_plain(PackJob& job, Cycle now);
    void convert_any(PackJob& job, Cycle now);
    void encode(const PackSettings& settings, const MaskedRows& rows, PackJob& job);
    bool views_wide_rows(const PackSettings& settings) const {
        return settings.formats.reads_wide_rows || (state_.debug_features & TensixState::kNarrowDstIsHighHalf) != 0;
    }
    void read_dst(const PackSettings& settings, const PackJob& job, Cycle now, MaskedRows& rows);
    void read_apart(const PackSettings& settings, const PackJob& job, Cycle now, MaskedRows& rows);
    void gather(const PackSettings& settings, const PackJob& job, Cycle now, MaskedRows& rows);
    void choose_masks(const PackSettings& settings, const PackJob& job, MaskedRows& rows);
    void read_l1(const PackSettings& settings, const PackJob& job, IntermediateRows& rows) const;
    bool counts_exponents() const {
        const auto enabled = [&](unsigned thread) { return state_.config.get(thread, cfg::ENABLE_ACC_STATS_Enable); };
        return (enabled(0) | enabled(1) | enabled(2)) != 0;
    }
    void convert_in_steps(const PackSettings& settings, const MaskedRows& masked, PackJob& job);
    void regroup(const PackSettings& settings, const WideRow& row, PackJob& job);
    const Noise* draw_noise(bool wanted);
    void compress(const PackSettings& settings, PackJob& job);
    void place_rows(const PackSettings& settings, uint32_t datums, PackJob& job);
    void place_zeros(const PackSettings& settings, PackJob& job);
    void end_tile(const PackSettings& settings, PackJob& job);
    void measure_tile(const PackSettings& settings, PackJob& job) const;

    void write_register(const PackJob& job, Cycle now);
    void write_any(PackJob& job, Cycle now);
    void write_unusual(PackJob& job, Cycle now);
    void write_outputs(const PackJob& job, Cycle now);
    void write_output(const PackJob::Output& output, const uint8_t* bytes, Adder adder, const Issue& issue, Cycle now);

    TensixState& state_;
    PackSettingsCache settings_{
        CachedSettings<PackSettings>(state_.config), CachedSettings<PackSettings>(state_.config),
        CachedSettings<PackSettings>(state_.config), CachedSettings<PackSettings>(state_.config)};
    PackRuns runs_{state_, settings_};

    StartedTile started_;
    bool has_run_ = false;
    uint32_t running_count_ = 0;  // of datums, for padding
    std::array<uint8_t, Config::kStates> context_counters_{};
    uint32_t register_value_ = 0;

    std::array<ConvertedTile, kPackContexts> tiles_;  // by packer
    std::array<Compressor, kPackContexts> compressors_;
    std::array<Row, DstLayout::kLowHalfOffset + kReadInterfaces> gathered_{};  // laid out as in Dst
    Noise noise_{};
    std::mt19937_64 random_;  // with its default seed, so that runs repeat

    std::vector<PackJob> unsettled_;  // output that waits for its tile's address
};

}  // namespace tilesim

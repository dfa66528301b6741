#pragma once

#include "isa/ops.h"
#include "models/packer/pack_job.h"
#include "models/packer/pack_settings.h"
#include "models/state/tensix_state.h"

namespace tilesim {

// The first stage on a chip with several packers. A PACR gives each packer that it names a run of datums, and this
// cuts the runs into jobs of up to four rows, which take the same way as the PACRs of a chip with read interfaces.
class PackRuns {
public:
    // What an instruction asks of the packers, which work side by side.
    struct Load {
        uint32_t cycles = 1;
        bool ends_tile = false;
        PackJob::TileEnd end;
    };

    PackRuns(TensixState& state, PackSettingsCache& settings) : state_(state), settings_(settings) {}

    // Samples the settings and the addresses, and steps the counters. No job of the last instruction may be left.
    Load start(const Issue& issue);
    bool has_job() const { return next_run_ < run_count_; }
    // Queues jobs until none is left or there is no room.
    void queue_jobs(PackQueue& jobs, Cycle reads_at, Cycle writes_at);

private:
    friend class TileState;

    enum class Source : uint8_t { Dst, L1, Zeros, Register };

    struct Run {
        const PackSettings* settings = nullptr;
        unsigned packer = 0;
        Source source = Source::Zeros;
        uint32_t next = 0;  // a datum of Dst, or a byte of L1
        uint32_t left = 0;
        uint16_t kept = UINT16_MAX;  // the columns that downsampling leaves
        uint32_t tile_word = 0;
        uint32_t first_face = 0;
    };
    // What a packer carries from one instruction to the next.
    struct Stream {
        bool is_open = false;
        uint32_t datums = 0;  // that its tile has so far
        DatumPosition position;
    };

    void start_pacr(const op::Pacr& op, Load& load);
    void start_register_write(const op::PacrSetreg& op);
    Run& add_run(unsigned packer, const PackSettings& settings);
    void choose_datums(const op::Pacr& op, const AddressCounters& counters, Run& run) const;
    void open_tile(const AddressChannel& out, Run& run) const;
    void add_load(const Run& run, Load& load) const;
    void describe_run(const Run& run, const AddressChannel& in) const;
    PackJob& add_job(const Run& run, PackQueue& jobs, Cycle reads_at, Cycle writes_at);
    static void open_stream(const Run& run, Stream& stream, PackJob& job);
    void take_whole_rows(Run& run, Stream& stream, PackQueue& jobs, Cycle reads_at, Cycle writes_at);
    void take_datums(Run& run, Stream& stream, PackJob& job);
    void follow_position(const Run& run, unsigned first_column, unsigned datums, PackJob& job);

    TensixState& state_;
    PackSettingsCache& settings_;
    std::array<Stream, kPackContexts> streams_{};
    uint64_t jobs_ = 0;

    // The instruction that is being cut.
    Issue issue_;
    std::array<Run, kPackContexts + 1> runs_{};  // one more for PACR_SETREG's store
    unsigned run_count_ = 0;
    unsigned next_run_ = 0;
    bool closes_ = false;
    bool is_last_ = false;
    uint32_t register_address_ = 0;
    uint32_t register_value_ = 0;
};

}  // namespace tilesim

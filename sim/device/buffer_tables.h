#pragma once

#include <span>

#include "models/chip/chip.h"
#include "sim/job/job.h"
#include "sim/job/worker_names.h"

namespace tilesim {

// One worker's circular buffers in a launch.
struct BufferTable {
    std::vector<Buffer> buffers;
    uint32_t first_stream = 0;  // the one that counts the pages of buffer 0
};

// Learns tt-metal's circular buffers, so that a hang report can count their pages. Nothing else depends on it.
class BufferTables final : private Observer {
public:
    explicit BufferTables(Chip& chip);

    void note_write(Coordinate worker, std::span<const uint8_t> bytes);
    // The table that the host has written since the last call, if any.
    BufferTable take(Coordinate worker);

private:
    Interests interests() const override { return has_counted_ ? 0 : interest::kStreams; }
    using Observer::on;
    void on(const StreamWritten& event) override;

    uint32_t l1_bytes_;
    ByWorker<std::vector<Buffer>> tables_;
    std::optional<uint32_t> first_stream_;
    bool has_counted_ = false;
};

}  // namespace tilesim

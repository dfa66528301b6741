#pragma once

#include "models/chip/chip.h"
#include "models/spec/data_format.h"

namespace tilesim {

// What the card asks about one worker's cores. Asking changes nothing.
class WorkerView {
public:
    enum class Activity : uint8_t { Finished, Waiting, Running };

    WorkerView(Chip& chip, Coordinate place);

    uint32_t word(uint32_t address) const;  // of L1
    std::span<const uint8_t> l1() const;
    bool brisc_polls(uint32_t address) const;

    // Of the cores and their threads, with or without BRISC.
    Activity activity(bool with_brisc) const;
    bool has_waiting_thread() const;
    Cycle reached(bool with_brisc) const;
    uint64_t retired_without_brisc() const;

    DataFormat packed_format() const;  // as the packer is set up now

    void detach(const Observer& observer);

private:
    TensixTile& tile_;
};

}  // namespace tilesim

#pragma once

#include <boost/icl/interval_set.hpp>
#include <map>

#include "models/chip/chip.h"

namespace tilesim {

using Ranges = boost::icl::interval_set<uint64_t>;

struct Excerpt {
    Coordinate place;
    uint64_t address;
    std::string bytes;
};

// What a launch takes from and leaves in memory other than its own workers' L1.
class Footprint {
public:
    struct Memory {
        Coordinate place;  // the first port, of a DRAM channel
        bool is_dram = false;
        Ranges known;  // read or written
        Ranges written;
        std::map<uint64_t, std::string> inputs;  // as they were before the launch
    };

    Footprint(Chip& chip, const ChipSpec& spec);

    void leave_out(Coordinate worker) { index_of(worker) = kLeftOut; }
    void note(Coordinate place, uint64_t address, uint32_t bytes, bool is_write);

    const std::vector<Memory>& memories() const { return memories_; }  // DRAM channels come first, in order
    std::vector<Excerpt> inputs() const;
    uint32_t first_dram_write_bytes() const { return first_dram_write_bytes_; }
    // Whether it used anything that a job cannot hold, such as the host's memory or another tile's registers.
    bool is_partial() const { return is_partial_; }

private:
    static constexpr int kLeftOut = -1;
    static constexpr int kNoMemory = -2;

    int& index_of(Coordinate place) { return indices_.try_emplace({place.x, place.y}, kNoMemory).first->second; }

    Chip& chip_;
    const ChipSpec& spec_;
    std::vector<Memory> memories_;
    std::map<std::pair<uint8_t, uint8_t>, int> indices_;
    uint32_t first_dram_write_bytes_ = 0;
    bool is_partial_ = false;
};

std::string read_bytes(Chip& chip, Coordinate place, uint64_t address, uint64_t bytes);

}  // namespace tilesim

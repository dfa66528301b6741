#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/trace/vcd_file.h"

namespace tilesim {

// What GTKWave shows when it opens a dump: groups of signals, and a stretch of time.
class GtkwaveLayout {
public:
    enum class Colour { Green = 0, Red = 1, Orange = 2, Yellow = 3, Blue = 5, Violet = 7 };
    enum class Fold { Open, Closed };

    // Skips null signals, and a group that has no others.
    void add_group(std::string_view name, const std::vector<VcdSignal*>& signals, Colour colour,
                   Fold fold = Fold::Open);

    // Shows the cycles around `marked` if there is one, and otherwise all. Throws InputError.
    void write(const std::filesystem::path& path, Cycle first_cycle, Cycle last_cycle,
               std::optional<Cycle> marked) const;

private:
    std::string traces_;
};

}  // namespace tilesim

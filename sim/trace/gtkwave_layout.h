#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/trace/vcd_file.h"

namespace tilesim {

// What GTKWave shows when it opens a dump: the main signals, groups with the others, and a stretch of time.
class GtkwaveLayout {
public:
    enum class Colour { Green = 0, Red = 1, Orange = 2, Yellow = 3, Blue = 5, Violet = 7 };

    // Shown signals come first, in the order given, and closed groups follow. Null signals are skipped.
    void show(const std::vector<VcdSignal*>& signals, Colour colour);
    void add_closed_group(std::string_view name, const std::vector<VcdSignal*>& signals, Colour colour);

    // Shows the cycles around `marked` if there is one, and otherwise all. Throws InputError.
    void write(const std::filesystem::path& path, Cycle first_cycle, Cycle last_cycle,
               std::optional<Cycle> marked) const;

private:
    std::string shown_;
    std::string groups_;
};

}  // namespace tilesim

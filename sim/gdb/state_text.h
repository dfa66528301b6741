#pragma once

#include <string>
#include <vector>

namespace tilesim {

class TensixTile;

using MonitorWords = std::vector<std::string>;

// A tile's state as lines of text. None of these changes it. A mistake in the operands is an InputError.
std::string dst_text(TensixTile& tile, const MonitorWords& operands);
std::string narrow_dst_text(TensixTile& tile, const MonitorWords& operands);
std::string wide_dst_text(TensixTile& tile, const MonitorWords& operands);
std::string src_a_text(TensixTile& tile, const MonitorWords& operands);
std::string src_b_text(TensixTile& tile, const MonitorWords& operands);
std::string lreg_text(TensixTile& tile, const MonitorWords& operands);
std::string config_text(TensixTile& tile, const MonitorWords& operands);
std::string counter_text(TensixTile& tile, const MonitorWords& operands);
std::string gpr_text(TensixTile& tile, const MonitorWords& operands);
std::string semaphore_text(TensixTile& tile, const MonitorWords& operands);

}  // namespace tilesim

#pragma once

#include <memory>
#include <vector>

#include "sim/run/device.h"
#include "sim/run/result.h"

namespace tilesim {

// The host's side of firmware/console.h, for one launch: it turns the cores' records into lines.
class Console {
public:
    Console(Device& device, Coordinate worker, const SourceMap& sources);
    ~Console();

    // Empties the rings. Returns false if they held nothing.
    bool drain();

    // The lines finished since the last call, in the order in which they were begun. At the end, unfinished ones too.
    std::vector<PrintedLine> take_lines(bool is_end);

private:
    class Channel;

    Device& device_;
    Coordinate worker_;
    std::vector<Channel> channels_;  // by core
};

}  // namespace tilesim

// Shipped kernels issue UNPACRs only to hand a bank over. Where those read from matters only if their rows are read.
#pragma once

#include <optional>
#include <vector>

#include "sim/analysis/races/race.h"

namespace tilesim::races {

// Holds back each conflict between a WRCFG of an L1 address and the UNPACR right after it.
class IdleUnpacks {
public:
    struct Held {
        Subject subject;
        Conflict conflict;
        Step unpack;
        std::optional<std::vector<Subject>> rows;  // that still hold its data, once it has written any
    };

    // False for a conflict of any other kind.
    bool hold(Subject subject, const Conflict& conflict, Arch arch);

    void on_write(Subject row, const Step& writer);
    // Each gives up the conflicts that count from now on.
    std::vector<Held> on_read(Subject row);
    std::vector<Held> on_kernel_end();

private:
    std::vector<Held> held_;
};

}  // namespace tilesim::races

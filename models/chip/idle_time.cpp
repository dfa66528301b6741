#include "models/chip/idle_time.h"

#include "models/chip/chip.h"
#include "models/noc/transaction.h"
#include "models/spec/timing.h"

namespace tilesim {

void idle_into_first_phase(Chip& chip) {
    const Cycle period = chip.spec().timing->dram_refresh_interval;
    if (chip.now() % period != 0 && !chip.run(0)) {
        sc_core::sc_start(as_time(period - chip.now() % period));
    }
}

}  // namespace tilesim

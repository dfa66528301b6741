// BRISC starts the other cores, drains the output tensors, and tells the host when the job is done.
#include "firmware/boot.h"
#include "firmware/data_mover.h"
#include "firmware/zones.h"

using namespace tilesim::firmware;

extern "C" void firmware_main() {
    start_tile();
    {
        TILESIM_FIRMWARE_ZONE("BRISC-KERNEL");
        DataMover<Direction::Output> writer;
        writer.run();
    }
    finish_launch();
}

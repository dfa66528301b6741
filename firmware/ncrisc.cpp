// NCRISC feeds the input tensors into their circular buffers.
#include "firmware/data_mover.h"
#include "firmware/zones.h"

using namespace tilesim::firmware;

extern "C" void firmware_main() {
    TILESIM_FIRMWARE_ZONE("NCRISC-KERNEL");
    DataMover<Direction::Input> reader;
    reader.run();
}

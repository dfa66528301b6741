// NCRISC feeds the input tensors into their circular buffers.
#include "firmware/data_mover.h"

using namespace tilesim::firmware;

extern "C" void firmware_main() {
    DataMover<Direction::Input> reader;
    reader.run();
}

// Timing parameters: TIMING(name, value on Blackhole, source). Values are cycles unless the name says otherwise.
#include "models/spec/timing/math.inc"
#include "models/spec/timing/packer.inc"
#include "models/spec/timing/sfpu.inc"
#include "models/spec/timing/tile.inc"
#include "models/spec/timing/unpacker.inc"

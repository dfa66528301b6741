// TIMING(name, value on Blackhole, lowest and highest value that a job may set, source).
// Values are cycles unless the name says otherwise.
#include "models/spec/timing/control.inc"
#include "models/spec/timing/frontend.inc"
#include "models/spec/timing/math.inc"
#include "models/spec/timing/noc.inc"
#include "models/spec/timing/packer.inc"
#include "models/spec/timing/riscv.inc"
#include "models/spec/timing/sfpu.inc"
#include "models/spec/timing/unpacker.inc"

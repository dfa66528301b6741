// TIMING(name, value on Wormhole, source). A parameter that is not here has its value on Blackhole.
#include "models/spec/timing/wormhole/control.inc"
#include "models/spec/timing/wormhole/frontend.inc"
#include "models/spec/timing/wormhole/math.inc"
#include "models/spec/timing/wormhole/noc.inc"
#include "models/spec/timing/wormhole/packer.inc"
#include "models/spec/timing/wormhole/riscv.inc"
#include "models/spec/timing/wormhole/sfpu.inc"
#include "models/spec/timing/wormhole/unpacker.inc"

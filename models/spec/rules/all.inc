// The rule table: RULE(name, id, severity, confidence, source, message, advice), and last its Arch if one chip alone has it.
// An erratum keeps the vendor's id. Sources are pages of the ISA documentation or public reports.
#include "models/spec/rules/checks.inc"
#include "models/spec/rules/math.inc"
#include "models/spec/rules/noc.inc"
#include "models/spec/rules/packer.inc"
#include "models/spec/rules/sfpu.inc"
#include "models/spec/rules/tile.inc"
#include "models/spec/rules/unpacker.inc"

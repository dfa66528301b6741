#include "models/sfpu/vector_unit.h"

#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"

namespace tilesim {

Dispatch VectorUnit::present(const Issue& issue) {
    // Only other vector instructions could observe what these set.
    constexpr uint32_t kEnableAllLanes = op::Sfpencc{.immediate = 3, .mode = 10}.encode();
    constexpr uint32_t kLoadMinusOne = op::Sfpconfig{.vd = 11, .mode = 1}.encode();
    if (issue.word != kEnableAllLanes && issue.word != kLoadMinusOne && opcode_of(issue.word) != Opcode::Sfpnop) {
        unmodelled(issue);
    }
    state_.events.emit(InstructionIssued{issue});
    state_.busy.vector.busy_until(issue.thread, issue.cycle + 1);
    return Dispatch::taken(issue.cycle + 1);
}

}  // namespace tilesim

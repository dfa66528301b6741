#pragma once

#include "models/isa/tensix.h"
#include "sim/run/checks/check.h"

namespace tilesim {

// Counts each semaphore's SEMWAITs. More of them than gets or posts show a hang report which step was left out.
class SemaphoreWaits : public Check {
public:
    struct Counts {
        uint64_t for_post = 0;
        uint64_t for_room = 0;
    };

    using Check::Check;
    using Check::on;
    Interests interests() const override { return interest::kIssues; }
    void on(const InstructionIssued& event) override {
        const auto wait = op::Semwait::decode(event.issue.word);
        for (unsigned index = 0; opcode_of(event.issue.word) == Opcode::Semwait && index < counts.size(); ++index) {
            if ((wait.semaphores >> index & 1) != 0) {
                counts[index].for_post += wait.conditions & 1;
                counts[index].for_room += wait.conditions >> 1 & 1;
            }
        }
    }

    std::array<Counts, 8> counts;
};

}  // namespace tilesim

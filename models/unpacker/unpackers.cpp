#include "models/unpacker/unpackers.h"

namespace tilesim {

Unpackers::Unpackers(const sc_core::sc_module_name& name, TensixState& state)
    : sc_module(name), unpackers_{{{Src::A, state, both_ports_free_at_}, {Src::B, state, both_ports_free_at_}}} {}

Dispatch Unpackers::present(const Issue& issue) {
    if (issue.cycle < address_stage_free_at_) {
        return Dispatch::retry_at(address_stage_free_at_, Stall::UnpackerBusy);
    }
    // UNPACR_NOP names its unpacker with the same bit.
    const Dispatch answer = unpackers_[op::Unpacr::decode(issue.word).unpacker].present(issue);
    if (answer.stall == Stall::None) {
        address_stage_free_at_ = answer.next;
    }
    return answer;
}

void Unpackers::add_waits(std::vector<Wait>& waits) {
    for (Unpacker& unpacker : unpackers_) {
        if (auto wait = unpacker.waiting()) {
            waits.push_back(std::move(*wait));
        }
    }
}

}  // namespace tilesim

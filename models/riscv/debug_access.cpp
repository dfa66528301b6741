// What a debugger reads and writes in a RiscvCore.
#include "models/riscv/riscv_core.h"

namespace tilesim {

CorePosition RiscvCore::position() const {
    CorePosition position{cycle_, retired()};
    std::copy_n(x_.begin(), CorePosition::kPc, position.registers.begin());
    position.registers[CorePosition::kPc] = pc_;
    std::ranges::copy(f_, position.registers.begin() + CorePosition::kPc + 1);
    return position;
}

bool RiscvCore::accept_change() {
    if (paused_in_.value_or(mode_) != Mode::Running) {
        return false;
    }
    poll_.reset();
    return true;
}

bool RiscvCore::set_register(unsigned number, uint32_t value) {
    if ((number == CorePosition::kPc && !can_fetch(value)) || !accept_change()) {
        return false;
    }
    if (number == CorePosition::kPc) {
        move_to(value, retired());
    } else if (number > CorePosition::kPc) {
        f_.at(number - CorePosition::kPc - 1) = value;
    } else if (number != 0) {
        x_[number] = value;
    }
    return true;
}

void RiscvCore::pause(Cycle now) {
    if (mode_ == Mode::Reset || paused_in_) {
        return;
    }
    if (mode_ == Mode::Polling) {
        wake_from_poll(now);
    }
    paused_in_ = mode_ == Mode::Blocked ? Mode::Blocked : Mode::Running;
    mode_ = Mode::Stopped;
}

void RiscvCore::resume(Cycle now) {
    if (paused_in_) {
        cycle_ = std::max(cycle_, now);
        account_until(cycle_);
        mode_ = *paused_in_;
        paused_in_.reset();
        poll_.reset();
        wake(cycle_);
    }
}

}  // namespace tilesim

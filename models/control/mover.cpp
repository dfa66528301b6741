#include "models/control/mover.h"

#include <cstring>

#include "models/formats/layout.h"
#include "models/spec/timing.h"
#include "models/state/memory_flow.h"

namespace tilesim {
namespace {

constexpr uint32_t kConfigWindowBytes = 0x10000;

enum Direction : uint32_t { kClearL1, kCopyToConfig, kClearConfig, kCopyToL1 };

// Word indices of the registers. The four parameters come first.
enum TdmaRegister : unsigned { kCommand = 4, kStatus = 5, kClockGate = 9, kClockHysteresis = 10, kCompactBase = 11 };
enum Command : uint32_t { kMove = 0x40, kWaitForMover = 0x46, kWriteL1 = 0x66, kNoCommand = 0x89 };

// A core's command is taken only when the mover is free, so the queue always reads as empty with room for four.
constexpr uint32_t kQueueEmpty = 1 << 3 | 1 << 5 | 4 << 8;

}  // namespace

Dispatch Mover::present(const Issue& issue) {
    if (issue.cycle < state_.busy.mover_until) {
        return Dispatch::retry_at(state_.busy.mover_until, Stall::MoverBusy);
    }
    state_.events.emit(InstructionIssued{issue});
    const ConfigReader config(state_.config, issue.thread);
    move({config.get(cfg::THCON_SEC_REG6_Source_address[0]), config.get(cfg::THCON_SEC_REG6_Destination_address[0]),
          config.get(cfg::THCON_SEC_REG6_Buffer_size[0]), config.get(cfg::THCON_SEC_REG6_Transfer_direction[0])},
         issue.cycle, issue);
    return Dispatch::taken(issue.cycle + 1);
}

void Mover::move(const Move& request, Cycle now, Cause cause) {
    const uint32_t direction = request.direction % 4;
    const bool copies = direction == kCopyToConfig || direction == kCopyToL1;
    const bool to_l1 = direction == kClearL1 || direction == kCopyToL1;
    const uint64_t words = request.words & 0xffff;
    const uint64_t bytes = words * kL1WordBytes;
    const uint64_t from = uint64_t{request.source} * kL1WordBytes;
    const uint64_t to = uint64_t{request.destination} * kL1WordBytes;
    if ((copies && !state_.l1.holds(from, bytes)) || (to_l1 && !state_.l1.holds(to, bytes))) {
        state_.events.report(now, cause, Rule::UndefinedOperand);
        return;
    }
    state_.busy.mover_until = now + 1 + (copies ? (words * state_.timing.mover_cycles_per_eight_words + 7) / 8 : words);
    state_.events.emit(EngineOccupied{cause, Engine::Mover, now, state_.busy.mover_until});
    const OpenStep step = state_.events.wants(interest::kScalarFlow)
                              ? open_copy(state_, now, cause, Engine::Mover, l1_bytes(from, copies ? bytes : 0),
                                          l1_bytes(to, to_l1 ? bytes : 0))
                              : nullptr;
    uint8_t* l1 = state_.l1.data();
    if (to_l1) {
        copies ? std::memmove(l1 + to, l1 + from, bytes) : std::memset(l1 + to, 0, bytes);
        state_.write_watch.written(to, bytes, now);
        return;
    }
    for (uint64_t at = 0; at < bytes && to + at < kConfigWindowBytes; at += 4) {
        uint32_t value = 0;
        if (copies) {
            std::memcpy(&value, l1 + from + at, sizeof value);
        }
        config_.write_window((to + at) / 4, value, now, cause);
    }
}

Reply Mover::load(const Access& access) {
    switch (const unsigned index = (access.address - kAddress) / 4) {
        case kStatus: return Reply::fleeting(kQueueEmpty | (access.cycle < state_.busy.mover_until ? 1 : 0));
        case kClockGate:
        case kClockHysteresis: return Reply::fleeting(clock_gating_[index - kClockGate]);
        case kCompactBase: return Reply::fleeting(compact_bases_[static_cast<unsigned>(access.client)]);
        default:
            if (index > kCommand) {
                unmodelled_register(access);
            }
            return Reply::done(0);
    }
}

Reply Mover::store(const Access& access, uint32_t value) {
    switch (const unsigned index = (access.address - kAddress) / 4) {
        case kCommand:
            if (access.cycle < state_.busy.mover_until) {
                return Reply::again_at(state_.busy.mover_until);
            }
            command(access, value);
            break;
        case kStatus: break;
        case kClockGate:
        case kClockHysteresis: clock_gating_[index - kClockGate] = value; break;
        case kCompactBase: compact_bases_[static_cast<unsigned>(access.client)] = value; break;
        default:
            if (index >= parameters_.size()) {
                unmodelled_register(access);
            }
            parameters_[index] = value;
    }
    return Reply::done();
}

void Mover::command(const Access& access, uint32_t word) {
    const bool compact = (word >> 31) != 0;
    const uint32_t kind = word & 0xff;
    const uint32_t write_bytes = (word & 0x100) != 0 ? 8 : 4;
    if (kind == kMove && compact) {
        move({compact_bases_[static_cast<unsigned>(access.client)] + (word >> 8 & 0xff), word >> 16 & 0xff,
              word >> 24 & 0x3f, (word >> 30 & 1) != 0 ? kCopyToL1 : kCopyToConfig},
             access.cycle, access.cause);
    } else if (kind == kMove) {
        move({parameters_[0], parameters_[1], parameters_[2], parameters_[3]}, access.cycle, access.cause);
    } else if (kind == kWriteL1 && !compact && (word & 0x600) == 0x600 &&
               state_.l1.holds(parameters_[0], write_bytes)) {
        const OpenStep step = state_.events.wants(interest::kScalarFlow)
                                  ? open_copy(state_, access.cycle, access.cause, Engine::Mover, {},
                                              l1_bytes(parameters_[0], write_bytes))
                                  : nullptr;
        std::memcpy(state_.l1.data() + parameters_[0], &parameters_[2], write_bytes);
        state_.write_watch.written(parameters_[0], write_bytes, access.cycle);
    } else if (kind != kWaitForMover && kind != kNoCommand) {
        state_.events.report(access.cycle, access.cause, Rule::UndefinedOperand);
    }
}

}  // namespace tilesim

#include "models/control/mover.h"

#include <cstring>

#include "models/control/tdma_registers.h"
#include "models/formats/layout.h"
#include "models/spec/timing.h"
#include "models/spec/traits/core.h"
#include "models/state/memory_flow.h"

namespace tilesim {
namespace {

constexpr uint32_t kConfigWindowBytes = 0x10000;
constexpr uint32_t kInstructionRamWindow = 0x40000;  // of the same size

enum Direction : uint32_t { kClearL1, kCopyToConfig, kClearConfig, kCopyToL1 };

// Word indices of the registers. The four parameters come first.
enum TdmaRegister : unsigned { kCommand = 4, kStatus = 5, kClockGate = 9, kClockHysteresis = 10, kCompactBase = 11 };
enum Command : uint32_t { kMove = 0x40, kWaitForMover = 0x46, kWriteL1 = 0x66, kNoCommand = 0x89 };

constexpr unsigned kQueueEntries = 4;
constexpr unsigned kParameterSets = 2;

bool is_compact(uint32_t command) { return (command >> 31) != 0; }

// NCRISC and the NoC share TRISC0's.
unsigned base_of(Core client) { return static_cast<unsigned>(client < Core::Ncrisc ? client : Core::Trisc0); }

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
    const Cycle start = std::max(now, state_.busy.mover_until);
    state_.busy.mover_until =
        start + 1 + (copies ? (words * state_.timing.mover_cycles_per_eight_words + 7) / 8 : words);
    state_.events.emit(EngineOccupied{cause, Engine::Mover, start, state_.busy.mover_until});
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
    if (to - kInstructionRamWindow < kConfigWindowBytes) {
        return copy_to_instruction_ram(to - kInstructionRamWindow, copies ? l1 + from : nullptr, bytes, now, cause);
    }
    for (uint64_t at = 0; at < bytes && to + at < kConfigWindowBytes; at += 4) {
        uint32_t value = 0;
        if (copies) {
            std::memcpy(&value, l1 + from + at, sizeof value);
        }
        config_.write_window((to + at) / 4, value, now, cause);
    }
}

// Without a source it clears. On a chip without that RAM the bytes are lost.
void Mover::copy_to_instruction_ram(uint64_t offset, const uint8_t* source, uint64_t bytes, Cycle now, Cause cause) {
    const uint32_t size = kCoreTraits[state_.spec.arch].ncrisc_instruction_ram_bytes;
    if (offset + bytes <= size) {
        const std::vector<uint8_t> zeros(source == nullptr ? bytes : 0);
        write_instruction_ram(offset, {source != nullptr ? source : zeros.data(), bytes}, now, cause);
    } else if (size != 0) {
        state_.events.report(now, cause, Rule::UndefinedOperand, "The instruction RAM ends before the copy does.");
    }
}

// Also drops the commands that have started.
unsigned Mover::parameters_queued(Cycle now) {
    while (!queue_.empty() && queue_.front().starts_at <= now) {
        queue_.pop();
    }
    unsigned sets = 0;
    for (unsigned index = 0; index < queue_.size(); ++index) {
        sets += queue_[index].has_parameters ? 1 : 0;
    }
    return sets;
}

uint32_t Mover::status(Cycle now) {
    const unsigned sets = parameters_queued(now);
    const auto bit = [](unsigned place, bool is_set) { return is_set ? 1U << place : 0; };
    return bit(0, now < state_.busy.mover_until) | bit(2, queue_.full()) | bit(3, queue_.empty()) |
           bit(4, sets >= kParameterSets) | bit(5, sets == 0) | (kQueueEntries - queue_.size()) << 8;
}

// Where no queue is documented, a command waits until the mover is free.
Reply Mover::enqueue(const Access& access, uint32_t word) {
    if (!is_documented_ && access.cycle < state_.busy.mover_until) {
        return Reply::again_at(state_.busy.mover_until);
    }
    const unsigned sets = parameters_queued(access.cycle);
    if (queue_.full()) {
        return Reply::again_at(queue_.front().starts_at);
    }
    if (!is_compact(word) && sets >= kParameterSets) {
        state_.events.report(access.cycle, access.cause, Rule::MoverQueueOverrun);
    }
    const bool needs_mover = (word & 0xff) == kMove || (word & 0xff) == kWaitForMover;
    const Cycle ahead = queue_.empty() ? 0 : queue_.back().starts_at;
    queue_.push({std::max(ahead, needs_mover ? state_.busy.mover_until : 0), !is_compact(word)});
    command(access, word);
    return Reply::done();
}

Reply Mover::load(const Access& access) {
    switch (const unsigned index = (access.address - kAddress) / 4) {
        case kStatus: return Reply::fleeting(status(access.cycle));
        case kClockGate:
        case kClockHysteresis: return Reply::fleeting(clock_gating_[index - kClockGate]);
        case kCompactBase: return Reply::fleeting(compact_bases_[base_of(access.client)]);
        default:
            if (const auto reply = index <= kCommand ? Reply::done(0) : load_tdma_register(access, state_)) {
                return *reply;
            }
            unmodelled_register(access);
    }
}

Reply Mover::store(const Access& access, uint32_t value) {
    switch (const unsigned index = (access.address - kAddress) / 4) {
        case kCommand: return enqueue(access, value);
        case kStatus: break;
        case kClockGate:
        case kClockHysteresis:
            clock_gating_[index - kClockGate] = value;
            store_tdma_register(access, value, state_);
            break;
        case kCompactBase: compact_bases_[base_of(access.client)] = value; break;
        default:
            if (index < parameters_.size()) {
                parameters_[index] = value;
            } else if (!store_tdma_register(access, value, state_)) {
                unmodelled_register(access);
            }
    }
    return Reply::done();
}

void Mover::command(const Access& access, uint32_t word) {
    const bool compact = is_compact(word);
    const uint32_t kind = word & 0xff;
    const uint32_t write_bytes = (word & 0x100) != 0 ? 8 : 4;
    if (kind == kMove && compact) {
        move({compact_bases_[base_of(access.client)] + (word >> 8 & 0xff), word >> 16 & 0xff, word >> 24 & 0x3f,
              (word >> 30 & 1) != 0 ? kCopyToL1 : kCopyToConfig},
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

// A NocInterface's registers.
#include "models/noc/noc_interface.h"

#include <fmt/core.h>

#include <utility>

#include "models/spec/grid.h"

namespace tilesim {
namespace {

using namespace niu;

constexpr unsigned kFifoEntries = 16;
constexpr uint32_t kFirstReturnedOffset = 0x378;
constexpr uint32_t kAllReturnedOffset = 0x37C;
constexpr uint32_t kKeepsReturned = 1 << 28;
constexpr uint32_t kClearsOverflow = 1 << 4;
constexpr uint32_t kDdrColumns = 3 << 10;

struct RegisterPlace {
    RegisterPlace(uint32_t address, const Layout& layout)
        : noc((address - NocInterface::kAddress) / NocInterface::kBytesPerNoc),
          offset(address % NocInterface::kBytesPerNoc),
          initiator(offset >> std::countr_zero(layout.initiator_bytes)),
          word((offset & (layout.initiator_bytes - 1)) / 4) {}

    unsigned config() const { return (offset - kConfigOffset) / 4; }
    unsigned counter() const { return (offset - kCountersOffset) / 4; }

    unsigned noc;
    uint32_t offset;
    unsigned initiator;
    unsigned word;
};

}  // namespace

NocInterface::NocInterface(const sc_core::sc_module_name& name, Coordinate place, TensixState& state, Noc& noc)
    : sc_module(name),
      Actor(state.scheduler, ActorId::Noc),
      place_(place),
      state_(state),
      noc_(noc),
      layout_(layout_of(state.spec.noc_version)),
      units_{Unit{Registers(state.spec, 0, place)}, Unit{Registers(state.spec, 1, place)}} {}

Reply NocInterface::load(const Access& access) {
    const RegisterPlace at(access.address, layout_);
    Unit& unit = units_[at.noc];
    if (at.counter() < unit.registers.counters.size()) {
        unit.counters_read |= uint64_t{1} << at.counter();
        return Reply::done(unit.registers.counters[at.counter()]);
    }
    if (at.initiator < kInitiators && at.word == layout_.start_word) {
        return Reply::done(is_busy(access, at.noc, at.initiator) ? 1 : 0);
    }
    if (at.initiator < kInitiators && at.word < layout_.initiator_words) {
        return Reply::done(unit.registers.initiators[at.initiator][at.word]);
    }
    if (at.config() < layout_.config_words) {
        return Reply::done(unit.registers.config[at.config()]);
    }
    if (const std::optional<Reply> reply = load_status(access, at.noc, at.offset)) {
        return *reply;
    }
    unmodelled_register(access);
}

std::optional<Reply> NocInterface::load_status(const Access& access, unsigned noc, uint32_t offset) {
    const ChipSpec& spec = state_.spec;
    Registers& registers = units_[noc].registers;
    const uint32_t repeated = offset < kInitiators * layout_.initiator_bytes ? offset % layout_.initiator_bytes : 0;
    if (repeated == 4 * (layout_.start_word + 1)) {
        const uint32_t moves_along_x_first = noc == 0 ? 1 : 0;
        return Reply::done(encode(as_seen_on(spec, noc, place_)) | spec.grid_size.x << 12 | spec.grid_size.y << 19 |
                           moves_along_x_first << 28);
    }
    if (repeated == 4 * (layout_.start_word + 2)) {
        const auto index = std::ranges::find(spec.workers, place_) - spec.workers.begin();
        return Reply::done(layout_.tensix_endpoint_id | index | noc << 24);
    }
    if (repeated == layout_.status_offset) {
        uint32_t status = 0;
        for (unsigned initiator = 0; initiator < kInitiators; ++initiator) {
            if (!layout_.has_fifos) {
                status |= (is_busy(access, noc, initiator) ? 1 : 0) << initiator;
            } else if (uses_fifos(noc)) {
                status |= (kFifoEntries - waiting_in(noc, initiator, access.cycle)) << 8 * initiator;
            }
        }
        return Reply::fleeting(status);
    }
    if (!layout_.has_fifos) {
        return std::nullopt;
    }
    if (repeated == layout_.status_offset + 4) {
        return Reply::fleeting(registers.overflowed);
    }
    if (offset == kFirstReturnedOffset) {
        const uint32_t options = registers.config[kInterruptOptions];
        const uint32_t raised = registers.returned_to_zero & options;
        registers.returned_to_zero &= (options & kKeepsReturned) != 0 ? ~0U : ~(raised & -raised);
        return Reply::fleeting(raised == 0 ? 0 : std::countr_zero(raised));
    }
    return offset == kAllReturnedOffset ? std::optional(Reply::fleeting(registers.returned_to_zero)) : std::nullopt;
}

Reply NocInterface::store(const Access& access, uint32_t value) {
    const RegisterPlace at(access.address, layout_);
    Unit& unit = units_[at.noc];
    const auto check_free = [&] {
        if (access.cycle < unit.taken_at[at.initiator] && !uses_fifos(at.noc)) [[unlikely]] {
            state_.events.report(access.cycle, access.cause, Rule::NocInitiatorBusy,
                                 fmt::format("It is initiator {} of NoC {}.", at.initiator, at.noc));
        }
    };
    if (at.initiator < kInitiators && at.word < layout_.initiator_words) {
        if (std::exchange(unit.registers.initiators[at.initiator][at.word], value) != value) {
            check_free();
        }
    } else if (at.initiator < kInitiators && at.word == layout_.start_word) {
        if ((value & 1) != 0 && uses_fifos(at.noc) && waiting_in(at.noc, at.initiator, access.cycle) == kFifoEntries) {
            unit.registers.overflowed |= 1U << at.initiator;
            state_.events.report(access.cycle, access.cause, Rule::NocFifoOverflow);
        } else if ((value & 1) != 0) {
            check_free();
            start(access, at.noc, at.initiator);
        }
    } else if (at.config() < layout_.config_words) {
        store_config(access, at.noc, at.config(), value);
    } else if (at.offset == layout_.clear_offset) {
        for (unsigned id = 0; id < kIds; ++id) {
            unit.registers.counters[kOutstandingById + id] &= (value >> id & 1) != 0 ? 0 : ~0U;
        }
        state_.write_watch.written(access.address - at.offset + kCountersOffset + 4 * kOutstandingById, 4 * kIds,
                                   access.cycle);
    } else {
        unmodelled_register(access);
    }
    state_.write_watch.written(access.address, 4, access.cycle);
    return Reply::done();
}

void NocInterface::store_config(const Access& access, unsigned noc, unsigned word, uint32_t value) {
    Registers& registers = units_[noc].registers;
    if (word == kLastDdrTable && (value & kDdrColumns) != 0) {
        unmodelled_register(access);
    } else if (word == kResetCounters) {
        registers.overflowed &= (value & kClearsOverflow) != 0 ? 0 : ~0U;
    } else if (word == kClearReturnsToZero) {
        registers.returned_to_zero &= ~value;
    } else {
        registers.config[word] = value;
    }
}

std::string NocInterface::describe(uint32_t address) const {
    const RegisterPlace at(address, layout_);
    switch (at.counter()) {
        case kAtomicsAnswered: return fmt::format("NoC {}'s count of answered atomics", at.noc);
        case kWritesAcknowledged: return fmt::format("NoC {}'s count of acknowledged writes", at.noc);
        case kReadsAnswered: return fmt::format("NoC {}'s count of finished reads", at.noc);
        case kWritesSentPair: return fmt::format("NoC {}'s count of sent writes", at.noc);
        case kWritesSentPair + 1: return fmt::format("NoC {}'s count of sent posted writes", at.noc);
        default:
            return at.counter() - kOutstandingById < kIds
                       ? fmt::format("NoC {}'s count of open requests with id {}", at.noc, at.counter() % kIds)
                       : fmt::format("NoC {} register {:#x}", at.noc, at.offset);
    }
}

bool NocInterface::is_busy(const Access& access, unsigned noc, unsigned initiator) {
    const std::pair change{units_[noc].taken_at[initiator], access.address};
    if (access.cycle < change.first && std::ranges::count(polled_, change) == 0) {
        polled_.insert(std::ranges::upper_bound(polled_, change), change);
        wake(change.first);
    }
    return access.cycle < change.first;
}

bool NocInterface::uses_fifos(unsigned noc) const {
    return layout_.has_fifos && (units_[noc].registers.config[kOptions] & kHasFifos) != 0;
}

unsigned NocInterface::waiting_in(unsigned noc, unsigned initiator, Cycle now) {
    auto& waiting = units_[noc].waiting;
    std::erase_if(waiting, [now](const auto& request) { return request.first <= now; });
    return std::ranges::count(waiting, initiator, &std::pair<Cycle, unsigned>::second);
}

}  // namespace tilesim

// From DebugInterface.md. The places of the pc signals are those that tt-exalens reads.
#include "models/tile/debug_port.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "models/events/unmodelled.h"

namespace tilesim {
namespace {

enum Register : uint32_t {
    kBusSelect = 0xFFB12054,
    kBusData = 0xFFB1205C,
    kControl = 0xFFB12080,
    kToWrite = 0xFFB12084,
    kEcho = 0xFFB12088,
    kWasRead = 0xFFB1208C,
};

constexpr uint32_t kTrigger = 1U << 31;
constexpr uint32_t kIndexMask = 0x7FF;

// Each core's own registers.
enum CoreRegister : uint32_t { kStatus, kCommand, kWhere, kWhat, kResult };

enum Command : uint32_t {
    kPause = 1U << 0,
    kStep = 1U << 1,
    kResume = 1U << 2,
    kReadRegister = 1U << 3,
    kWriteRegister = 1U << 4,
    kReadMemory = 1U << 5,
    kWriteMemory = 1U << 6,
    kClearRegisters = 1U << 7,
    kWritePc = 1U << 8,
};

constexpr uint32_t kIsPaused = 1U << 0;
constexpr uint32_t kHitEbreak = 1U << 3;
constexpr uint32_t kFirstWatchpoint = 10;

bool is_write(uint32_t control) { return (control >> 16 & 1) != 0; }
unsigned core_of(uint32_t control) { return control >> 17 & 3; }

[[noreturn]] void lacks(std::string_view feature, const Access& access) {
    throw Unmodelled(fmt::format("{} is not modelled; `tilesim run --gdb` debugs a job or a captured launch", feature),
                     access.cause.origin);
}

}  // namespace

bool DebugPort::holds(uint32_t address) {
    return address == kBusSelect || address == kBusData || (address >= kControl && address <= kWasRead);
}

Reply DebugPort::load(const Access& access) {
    switch (access.address) {
        case kBusSelect: return Reply::fleeting(bus_select_);
        case kBusData: return Reply::fleeting(bus_signal(access));
        case kControl: return Reply::fleeting(control_);
        case kToWrite: return Reply::fleeting(to_write_);
        case kEcho:
            return Reply::fleeting((control_ & (kTrigger | kIndexMask)) | uint32_t{has_read_} << 30 |
                                   uint32_t{is_write(control_)} << (13 + core_of(control_)));
        default: return Reply::fleeting(was_read_);
    }
}

Reply DebugPort::store(const Access& access, uint32_t value) {
    if (access.address == kBusSelect) {
        bus_select_ = value;
    } else if (access.address == kToWrite) {
        to_write_ = value;
    } else if (access.address == kControl && (value & ~std::exchange(control_, value) & kTrigger) != 0) {
        transfer(access);
    }
    return Reply::done();
}

void DebugPort::transfer(const Access& access) {
    const uint32_t index = control_ & kIndexMask;
    const RiscvCore& core = cores_[core_of(control_)];
    CoreRegisters& registers = registers_[core_of(control_)];
    has_read_ = !is_write(control_);
    if (has_read_) {
        registers[kStatus] = (core.is_stopped() ? kIsPaused : 0) | (is_at_ebreak(core) ? kHitEbreak : 0);
        was_read_ = index < registers.size() ? registers[index] : 0;
    } else if (index >= kFirstWatchpoint && to_write_ != 0) {
        lacks("a hardware breakpoint or watchpoint", access);
    } else if (index != kResult && index < registers.size()) {
        registers[index] = to_write_;
        if (index == kCommand) {
            obey(static_cast<Core>(core_of(control_)), registers, access);
        }
    }
}

void DebugPort::obey(Core which, CoreRegisters& registers, const Access& access) {
    RiscvCore& core = cores_[static_cast<unsigned>(which)];
    const auto wants = [&](Command command) { return (registers[kCommand] & command) != 0; };
    if (wants(kPause) || core.is_stopped()) {
        core.pause(access.cycle);
    }
    if (!core.is_stopped()) {
        return;
    }
    const auto set_register = [&](unsigned number, uint32_t value) {
        if (!core.set_register(number, value)) {
            lacks("changing a core that is paused in the middle of an access, or sending it out of L1,", access);
        }
    };
    if (wants(kStep) && !wants(kWritePc)) {
        lacks("a single step through the debug port", access);
    }
    if (wants(kReadRegister)) {
        registers[kResult] = core.position().registers[std::min(registers[kWhere], CorePosition::kPc)];
    }
    if (wants(kWriteRegister)) {
        set_register(registers[kWhere] % CorePosition::kPc, registers[kWhat]);
    }
    for (unsigned number = 1; wants(kClearRegisters) && number < CorePosition::kPc; ++number) {
        set_register(number, 0);
    }
    if (wants(kReadMemory) || wants(kWriteMemory)) {
        registers[kResult] =
            access_memory(which, registers[kWhere] & ~3U, wants(kWriteMemory) ? &registers[kWhat] : nullptr, access);
    }
    if (wants(kWritePc)) {
        set_register(CorePosition::kPc, registers[kWhat]);
    }
    if (wants(kResume)) {
        if (is_at_ebreak(core)) {
            set_register(CorePosition::kPc, core.position().pc() + 4);
        }
        core.resume(access.cycle + 1);
    }
}

uint32_t DebugPort::access_memory(Core which, uint32_t address, const uint32_t* stored, const Access& access) {
    const std::span<uint8_t> local = cores_[static_cast<unsigned>(which)].local_ram();
    const uint32_t offset = address - RiscvCore::kLocalRamAddress;
    uint32_t value = 0;
    if (address < state_.l1.size() || offset < local.size()) {
        uint8_t* word = offset < local.size() ? &local[offset] : state_.l1.data() + address;
        if (stored != nullptr) {
            std::memcpy(word, stored, sizeof value);
            state_.write_watch.written(address, sizeof value, access.cycle);
        }
        std::memcpy(&value, word, sizeof value);
        return value;
    }
    const Access own{access.cycle, address, which, access.cause};
    const Reply reply = stored != nullptr ? state_.bus.store(own, *stored) : state_.bus.load(own);
    if (reply.kind == Reply::Kind::Unmapped || reply.kind == Reply::Kind::Again) {
        lacks(fmt::format("an access to {:#x} through the debug port of {}", address, name_of(which)), access);
    }
    return reply.value;
}

bool DebugPort::is_at_ebreak(const RiscvCore& core) const {
    constexpr uint32_t kEcall = 0x00000073;
    constexpr uint32_t kEbreak = 0x00100073;
    uint32_t word = 0;
    if (const uint32_t pc = core.position().pc(); core.is_stopped() && pc < state_.l1.size()) {
        std::memcpy(&word, state_.l1.data() + pc, sizeof word);
    }
    return word == kEcall || word == kEbreak;
}

uint32_t DebugPort::bus_signal(const Access& access) const {
    constexpr uint32_t kCoreChain = 1U << 29 | 7U << 16;
    constexpr PerArch<uint32_t> kPcWord{.blackhole = 1U << 25 | 1, .wormhole = 0};
    constexpr std::array<uint32_t, kCoreCount> kSignals = {10, 12, 14, 16, 24};
    for (unsigned core = 0; core < kCoreCount; ++core) {
        if (bus_select_ == (kCoreChain | kPcWord[state_.spec.arch] | kSignals[core])) {
            return cores_[core].position().pc();
        }
    }
    throw Unmodelled("the debug bus is not modelled, but for each core's pc", access.cause.origin);
}

}  // namespace tilesim

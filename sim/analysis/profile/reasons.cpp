#include "sim/analysis/profile/reasons.h"

#include "models/events/wait.h"
#include "models/frontend/thread_registers.h"
#include "models/noc/noc_interface.h"
#include "models/sched/register_bus.h"
#include "sim/run/page_counters.h"

namespace tilesim {
namespace {

CoreUse use_of_noc_register(uint32_t offset) {
    switch ((offset - niu::kCountersOffset) / 4) {
        case niu::kReadsAnswered: return CoreUse::NocRead;
        case niu::kWritesAcknowledged:
        case niu::kWritesSentPair:
        case niu::kWritesSentPair + 1: return CoreUse::NocWrite;
        default: return CoreUse::Noc;
    }
}

// No kernel polls the registers that count pages on the other chip.
CoreUse use_of_stream_register(uint32_t address) {
    const uint32_t stream = firmware::stream_at(address);
    if (stream >= firmware::first_stage_stream) {
        return CoreUse::OtherCores;
    }
    for (const Arch arch : kArchs) {
        if (address == firmware::stream_word(stream, kCounterRegisters[arch].pushed)) {
            return CoreUse::BufferData;
        }
        if (address == firmware::stream_word(stream, kCounterRegisters[arch].popped)) {
            return CoreUse::BufferSpace;
        }
    }
    return CoreUse::Register;
}

}  // namespace

CoreUse use_of_polling(uint32_t address) {
    if (address < RegisterBus::kFirstAddress) {
        return CoreUse::L1Word;
    }
    if (address - NocInterface::kAddress < 2 * NocInterface::kBytesPerNoc) {
        return use_of_noc_register(address % NocInterface::kBytesPerNoc);
    }
    if (firmware::stream_at(address) < 64) {
        return use_of_stream_register(address);
    }
    return address - SyncState::kSemaphoreAddress < 32  ? CoreUse::Semaphore
           : address - ThreadRegisters::kThreadIdle < 8 ? CoreUse::TensixSync
           : SyncState::is_mailbox(address)             ? CoreUse::Mailbox
                                                        : CoreUse::Register;
}

CoreUse use_of(const CoreStalled& stall) {
    switch (stall.reason) {
        case CoreStall::Fetch: return CoreUse::Fetch;
        case CoreStall::Mispredict: return CoreUse::Mispredict;
        case CoreStall::Operand: return CoreUse::Operand;
        case CoreStall::Divide: return CoreUse::Divide;
        case CoreStall::Serialize: return CoreUse::Serialize;
        case CoreStall::StoreQueue: return CoreUse::StoreQueue;
        case CoreStall::FifoFull: return CoreUse::FifoFull;
        case CoreStall::Halted: return CoreUse::Halted;
        case CoreStall::Reset: return CoreUse::Reset;
        case CoreStall::Register:
        case CoreStall::Polling: break;
    }
    return use_of_polling(stall.address);
}

std::string_view name_of(CoreUse use) {
    constexpr std::array<std::string_view, static_cast<unsigned>(CoreUse::Reset) + 1> kNames = {
        "busy",      "fetch",       "mispredict", "operand",     "divide",  "serialize", "store_queue",
        "fifo_full", "tensix_sync", "mailbox",    "register",    "cb_data", "cb_space",  "semaphore",
        "noc_read",  "noc_write",   "noc",        "other_cores", "l1_word", "halted",    "reset"};
    return kNames[static_cast<unsigned>(use)];
}

Limit limit_of(Engine engine) {
    using enum Limit;
    constexpr std::array<Limit, kEngineCount> kLimits = {Unpackers, Unpackers, Matrix, Vector,   Packer,
                                                         Scalar,    Config,    Mover,  NocReads, NocWrites};
    return kLimits[static_cast<unsigned>(engine)];
}

std::string_view name_of(Limit limit) {
    constexpr std::array<std::string_view, kLimitCount> kNames = {
        "brisc",       "trisc0",    "trisc1",     "trisc2",      "ncrisc", "unpack_thread", "math_thread",
        "pack_thread", "unpackers", "matrix",     "vector",      "packer", "scalar",        "config",
        "mover",       "noc_reads", "noc_writes", "other_tiles", "startup"};
    return kNames[static_cast<unsigned>(limit)];
}

}  // namespace tilesim

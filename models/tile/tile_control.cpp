#include "models/tile/tile_control.h"

#include <cstring>

#include "models/events/unmodelled.h"
#include "models/spec/traits/tile.h"

namespace tilesim {
namespace {

enum Register : uint32_t {
    kConfigProbeIndex = TileControl::kAddress + 0x58,
    kArrayProbeEnable = TileControl::kAddress + 0x60,
    kArrayProbeSelect = TileControl::kAddress + 0x64,
    kDebugFeatures = TileControl::kAddress + 0x68,
    kArrayProbeData = TileControl::kAddress + 0x6C,
    kConfigProbeData = TileControl::kAddress + 0x78,
    kSoftReset = TileControl::kAddress + 0x1B0,
    kTriscResetPc = TileControl::kAddress + 0x228,  // one for each
    kTriscResetPcEnable = TileControl::kAddress + 0x234,
    kNcriscResetPc = TileControl::kAddress + 0x238,
    kNcriscResetPcEnable = TileControl::kAddress + 0x23C,
};

// These save power and change nothing else.
constexpr uint32_t kClockGating[] = {TileControl::kAddress + 0x70, TileControl::kAddress + 0x74,
                                     TileControl::kAddress + 0x7C, TileControl::kAddress + 0x240,
                                     TileControl::kAddress + 0x244};

// tt-metal pulses this on an idle packer after it has probed Dst.
constexpr uint32_t kPackerResetBit = 1U << 2;
// These have no effect, by SoftReset.md. tt-umd sets the highest to ask for a staggered start.
constexpr uint32_t kIdleResetBits = ~0U << 23;

uint32_t probe_config(const TensixState& state, uint32_t index, const Access& access) {
    if (index >= state.spec.config_words) {
        throw Unmodelled("a debug read of configuration beyond state 0 is not modelled", access.cause.origin);
    }
    return state.config.word(0, index);
}

// Gives two cells of a physical row, whether the row is valid or not.
uint32_t probe_dst(const Dst& dst, bool enabled, uint32_t select, const Access& access) {
    constexpr uint32_t kDstArray = 2;
    const uint32_t row = select & 0xFFF;
    const uint32_t column = 2 * (select >> 12 & 0xF);
    if (!enabled || select >> 16 != kDstArray || row >= Dst::kRows || column >= kColumns) {
        throw Unmodelled("a debug read of anything but a row of Dst is not modelled", access.cause.origin);
    }
    return dst.rows[row][column] | uint32_t{dst.rows[row][column + 1]} << 16;
}

}  // namespace

TileControl::TileControl(TensixState& state, std::span<RiscvCore, kCoreCount> cores,
                         std::span<const TensixThread, kThreadCount> threads)
    : state_(state), cores_(cores), timestamper_(state), counters_(state, threads) {
    for (const CoreSpec& core : state.spec.cores) {
        core_reset_bits_ |= 1U << core.soft_reset_bit;
    }
    words_ = {{kSoftReset, core_reset_bits_}};
    for (const uint32_t address : {kDebugFeatures, kConfigProbeIndex, kArrayProbeEnable, kArrayProbeSelect}) {
        words_[address] = 0;
    }
    if (kTileTraits[state.spec.arch].has_reset_pc_registers) {
        for (uint32_t address = kTriscResetPc; address <= kNcriscResetPcEnable; address += 4) {
            words_[address] = 0;
        }
    }
    for (const uint32_t address : kClockGating) {
        words_[address] = 0;
    }
}

RegisterBlock* TileControl::part_at(uint32_t address) {
    if (Timestamper::holds(address)) {
        return &timestamper_;
    }
    if (DebugPort::holds(address)) {
        return &debug_port_;
    }
    return PerformanceCounters::holds(address) ? &counters_ : nullptr;
}

Reply TileControl::load(const Access& access) {
    if (RegisterBlock* part = part_at(access.address)) {
        return part->load(access);
    }
    switch (access.address) {
        case kConfigProbeData: return Reply::fleeting(probe_config(state_, words_[kConfigProbeIndex], access));
        case kArrayProbeData:
            return Reply::fleeting(
                probe_dst(state_.dst, words_[kArrayProbeEnable] != 0, words_[kArrayProbeSelect], access));
        default:
            if (!words_.contains(access.address)) {
                unmodelled_register(access);
            }
            return Reply::done(words_[access.address]);
    }
}

Reply TileControl::store(const Access& access, uint32_t value) {
    if (RegisterBlock* part = part_at(access.address)) {
        return part->store(access, value);
    }
    if (!words_.contains(access.address)) {
        unmodelled_register(access);
    }
    if (access.address == kSoftReset) {
        set_soft_reset(access, value);
    } else if (access.address == kDebugFeatures) {
        state_.events.emit(DebugFeaturesWritten{access.cycle, access.cause, state_.debug_features, value});
        state_.events.emit(
            ModeChanged{access.cycle, access.cause, ModeChanged::Kind::DebugFeatures, 0, state_.debug_features, value});
        state_.debug_features = value;
    }
    words_[access.address] = value;
    state_.write_watch.written(access.address, 4, access.cycle);
    return Reply::done();
}

std::string TileControl::describe(uint32_t address) const {
    switch (address) {
        case kSoftReset: return "the soft reset register";
        case kDebugFeatures: return "the debug feature register";
        default: return "a tile control register";
    }
}

void TileControl::set_soft_reset(const Access& access, uint32_t value) {
    if ((value & ~(core_reset_bits_ | kPackerResetBit | kIdleResetBits)) != 0) {
        throw Unmodelled("a soft reset of anything but the cores and the packer is not modelled", access.cause.origin);
    }
    const uint32_t changed = value ^ words_[kSoftReset];
    for (unsigned index = 0; index < kCoreCount; ++index) {
        const uint32_t bit = 1U << state_.spec.cores[index].soft_reset_bit;
        if ((changed & value & bit) != 0) {
            cores_[index].assert_reset();
        } else if ((changed & bit) != 0) {
            cores_[index].release_reset(reset_pc(static_cast<Core>(index)), access.cycle + 1);
        }
    }
}

uint32_t TileControl::reset_pc(Core core) const {
    // Without the registers, six configuration words stand in the same order.
    const auto setting = [this](uint32_t address) {
        return kTileTraits[state_.spec.arch].has_reset_pc_registers
                   ? words_.at(address)
                   : state_.config.get(0, cfg::TRISC_RESET_PC_SEC_PC[0].further((address - kTriscResetPc) / 4));
    };
    if (core == Core::Ncrisc) {
        if ((setting(kNcriscResetPcEnable) & 1) != 0) {
            return setting(kNcriscResetPc);
        }
    } else if (core != Core::Brisc && (setting(kTriscResetPcEnable) >> thread_of(core) & 1) != 0) {
        return setting(kTriscResetPc + 4 * thread_of(core));
    }
    return state_.spec.core(core).default_reset_pc;
}

Reply LocalRamWindow::load(const Access& access) {
    uint32_t value = 0;
    std::memcpy(&value, &ram_[access.address % ram_.size()], sizeof value);
    return Reply::fleeting(value);  // its owner writes it without telling anyone
}

Reply LocalRamWindow::store(const Access& access, uint32_t value) {
    std::memcpy(&ram_[access.address % ram_.size()], &value, access.bytes);
    return Reply::done();
}

}  // namespace tilesim

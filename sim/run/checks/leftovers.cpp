#include "sim/run/checks/leftovers.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "models/state/modes.h"
#include "sim/job/counts.h"

namespace tilesim {

namespace {

constexpr unsigned kDebugBitSlot = kModes.size();
constexpr unsigned kConstantSlot = kDebugBitSlot + 1;
constexpr FieldPlace kHighHalfBit{0, 11, 1};
// Each operation's init programs the constants after this one, so those may be left as they are.
constexpr unsigned kMinusOneRegister = 11;
constexpr auto kMinusOneBits = std::bit_cast<uint32_t>(-1.0F);

std::string describe_change(unsigned slot, uint32_t value) {
    if (slot == kDebugBitSlot) {
        return "Debug feature bit 11 is still set, which sends 16-bit accesses to the high halves of Dst.";
    }
    if (slot == kConstantSlot) {
        return fmt::format("LReg {} holds {:#x} from here on, and other routines read it as the constant -1.0.",
                           kMinusOneRegister, value);
    }
    const Mode& mode = kModes[slot];
    return fmt::format("It leaves {} on: {} is {:#x}, not {:#x}.", mode.feature, mode.name, value, mode.usual);
}

}  // namespace

std::string name_of_semaphore(unsigned index) {
    constexpr std::array kNames{"FPU_SFPU",  "MATH_PACK",   "UNPACK_TO_DEST",   "UNPACK_OPERAND_SYNC",
                                "PACK_DONE", "UNPACK_SYNC", "UNPACK_MATH_DONE", "MATH_DONE"};
    return fmt::format("semaphore {} ({})", index, kNames.at(index));
}

Arch Leftovers::arch() const { return launch().chip->arch; }

void Leftovers::on_begin() {
    changes_.assign(kConstantSlot + 1, std::nullopt);
    times_changed_.assign(changes_.size(), 0);
    earlier_kernels_until_ = latest_;
}

void Leftovers::note(unsigned slot, const ModeChanged& event, uint32_t before, uint32_t after, uint32_t usual) {
    times_changed_[slot] += before != after ? 1 : 0;
    if (after == usual) {
        changes_[slot].reset();
    } else if (before != after) {
        changes_[slot] = {{event.cycle, event.cause}, after};
    }
}

void Leftovers::on(const ModeChanged& event) {
    switch (event.kind) {
        case ModeChanged::Kind::Config:
            for (unsigned slot = 0; slot < kModes.size(); ++slot) {
                if (const FieldPlace place = kModes[slot].field.on(arch()); place.word == event.index) {
                    note(slot, event, place.extract(event.before), place.extract(event.after), kModes[slot].usual);
                }
            }
            break;
        case ModeChanged::Kind::DebugFeatures:
            note(kDebugBitSlot, event, kHighHalfBit.extract(event.before), kHighHalfBit.extract(event.after), 0);
            break;
        case ModeChanged::Kind::VectorConstant:
            if (event.index == kMinusOneRegister) {
                note(kConstantSlot, event, event.before, event.after, kMinusOneBits);
            }
    }
}

// A kernel's set-up chooses the zero flags and the ReLU from its formats and options, and shipped kernels leave them
// so.
bool Leftovers::is_set_up(unsigned slot) const {
    return slot < kModes.size() &&
           kModes[slot].field.on(arch()).word == cfg::ALU_ACC_CTRL_Zero_Flag_disabled_src.on(arch()).word &&
           times_changed_[slot] == 1 && launch().stage->is_last;
}

void Leftovers::report_held(const Tally& last, const std::string& detail) {
    if (last.cycle > earlier_kernels_until_) {
        latest_ = std::max(latest_, last.cycle);
        report({last.cycle, last.origin}, Rule::LeftHeld, detail);
    }
}

void Leftovers::end(const SyncState& sync) {
    if (!sync.only_cores_are_awake) {  // an ELF job may signal its end while work is under way
        return;
    }
    std::string_view reported;
    for (unsigned slot = 0; slot < changes_.size(); ++slot) {
        const std::optional<Change>& change = changes_[slot];
        if (change && !is_set_up(slot) &&
            (slot >= kModes.size() || std::exchange(reported, kModes[slot].feature) != kModes[slot].feature)) {
            report(change->culprit, Rule::SettingLeftChanged, describe_change(slot, change->value));
        }
    }
    for (unsigned index = 0; index < sync.semaphores.size(); ++index) {
        if (const SyncState::Semaphore& semaphore = sync.semaphores[index]; semaphore.value > semaphore.initial) {
            report_held(semaphore.posts, fmt::format("After this post, {} is left at {}, not {}.",
                                                     name_of_semaphore(index), semaphore.value, semaphore.initial));
        }
        if (const SyncState::Mutex& mutex = sync.mutexes[index]; mutex.holder) {
            report_held(mutex.takes,
                        fmt::format("The {} thread still holds mutex {}.", thread_name(*mutex.holder), index));
        }
    }
    for (unsigned src = 0; src < sync.banks.size(); ++src) {
        if (const auto held = std::ranges::count(sync.banks[src].owners, BankOwner::Matrix); held != 0) {
            report_held(sync.banks[src].hand_overs,
                        fmt::format("The matrix unit still holds {} of Src{}.", counted(held, "bank"), "AB"[src]));
        }
    }
}

}  // namespace tilesim

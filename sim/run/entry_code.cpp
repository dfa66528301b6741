#include "sim/run/entry_code.h"

#include <fmt/core.h>

#include <algorithm>

#include "firmware/launch_message.h"
#include "isa/fields.h"
#include "models/isa/riscv_encoder.h"
#include "sim/job/input_error.h"

namespace tilesim {
namespace {

RawWrite jump_from_reset(Core core, uint32_t start, uint32_t target, const std::string& origin) {
    constexpr uint32_t kReach = 1 << 20;
    const uint32_t offset = target - start;
    if (offset + kReach >= 2 * kReach) {
        throw InputError(fmt::format("{}: {} starts at {:#x}, and one jump cannot reach {:#x}", origin, name_of(core),
                                     start, target));
    }
    const uint32_t word = encode_jump(offset);
    return {start, {reinterpret_cast<const char*>(&word), sizeof(word)}, origin + ": the jump to its entry"};
}

RawWrite boot_program(const ChipSpec& chip, const std::vector<Entry>& entries, uint32_t held) {
    RiscvEncoder code;
    const auto store = [&code](uint32_t address, uint32_t value) {
        code.set_address(address);
        code.set_value(value);
        code.store();
    };
    const auto configure = [&](ConfigField field, uint32_t value) {
        store(kConfigRegisters + 4 * field.on(chip.arch).word, value);
    };
    uint32_t triscs = 0;
    for (const Entry& entry : entries) {
        if (entry.core == Core::Ncrisc) {
            configure(cfg::NCRISC_RESET_PC_PC, entry.address);
            configure(cfg::NCRISC_RESET_PC_OVERRIDE_Reset_PC_Override_en, 1);
        } else {
            const unsigned trisc = static_cast<unsigned>(entry.core) - static_cast<unsigned>(Core::Trisc0);
            configure(cfg::TRISC_RESET_PC_SEC_PC[trisc], entry.address);
            configure(cfg::TRISC_RESET_PC_OVERRIDE_Reset_PC_Override_en, triscs |= 1U << trisc);
        }
    }
    store(firmware::soft_reset_register, held);
    code.park();
    return {0,
            {reinterpret_cast<const char*>(code.words.data()), code.words.size() * sizeof(uint32_t)},
            entries.front().origin + ": the BRISC code that starts it"};
}

}  // namespace

RawWrite jump_from_zero(uint32_t target, const std::string& origin) {
    return jump_from_reset(Core::Brisc, 0, target, origin);
}

uint32_t add_entry_code(const ChipSpec& chip, const std::vector<Entry>& entries, bool brisc_is_free, uint32_t held,
                        std::vector<RawWrite>& code) {
    const auto is_covered = [&](const Entry& entry) {
        return std::ranges::any_of(code, [start = chip.core(entry.core).default_reset_pc](const RawWrite& write) {
            return start - write.address < write.bytes.size();
        });
    };
    if (brisc_is_free && std::ranges::any_of(entries, is_covered)) {
        code.push_back(boot_program(chip, entries, held));
        return firmware::soft_reset_launch;
    }
    for (const Entry& entry : entries) {
        code.push_back(
            jump_from_reset(entry.core, chip.core(entry.core).default_reset_pc, entry.address, entry.origin));
    }
    return held;
}

}  // namespace tilesim

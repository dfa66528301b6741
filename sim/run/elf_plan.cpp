#include <fmt/core.h>

#include <algorithm>

#include "firmware/launch_message.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/run/launch_plan.h"

namespace tilesim {

namespace {

// Where the host sets each core's reset address, by Core. BRISC has no such register.
struct ResetControl {
    uint32_t address_register;
    uint32_t enable_register;
    uint32_t enable_bit;
};

constexpr std::array<ResetControl, kCoreCount> kResetControls{{
    {0, 0, 0},
    {0xFFB12228, 0xFFB12234, 1},
    {0xFFB1222C, 0xFFB12234, 2},
    {0xFFB12230, 0xFFB12234, 4},
    {0xFFB12238, 0xFFB1223C, 1},
}};

void require_in_l1(uint64_t address, uint64_t size, const std::string& origin, std::string_view advice = "") {
    if (address + size > firmware::l1_size) {
        throw InputError(fmt::format("{}: {} bytes at {:#x} do not lie in L1, which ends at {:#x}{}", origin, size,
                                     address, firmware::l1_size, advice));
    }
}

uint32_t resolve(const ElfAddress& address, const ElfFile& file) {
    const auto* name = std::get_if<std::string>(&address.where);
    const std::optional<uint32_t> found = name == nullptr ? std::get<uint32_t>(address.where) : file.address_of(*name);
    if (!found) {
        throw InputError(fmt::format("{}: {} has no symbol or section {}", address.origin, display_path(file.path()),
                                     in_quotes(*name)));
    }
    return *found;
}

void load_sections(const ElfProgram& program, const ElfFile& file, LaunchPlan& plan) {
    for (const ElfFile::Chunk& chunk : file.chunks()) {
        if (chunk.name == kLlkMarkerSection) {
            continue;
        }
        const auto moved = program.place.find(chunk.name);
        const uint32_t address = moved == program.place.end() ? chunk.load_address : resolve(moved->second, file);
        if (moved == program.place.end() && chunk.bytes.find_first_not_of('\0') == std::string_view::npos) {
            continue;  // memory starts as zeros
        }
        const std::string origin = fmt::format("{}: {} of {}", program.origin, chunk.name, display_path(file.path()));
        require_in_l1(address, chunk.bytes.size(), origin, "; say with \"place\" where to load it");
        plan.code.push_back({address, std::string(chunk.bytes), origin});
    }
}

uint32_t entry_of(const ElfProgram& program, const ElfFile& file) {
    const uint32_t entry = program.entry ? resolve(*program.entry, file) : file.entry();
    const auto holds_entry = [&](const ElfFile::Chunk& chunk) {
        return entry - chunk.load_address < chunk.bytes.size();
    };
    if (entry % 4 != 0 || std::ranges::none_of(file.chunks(), holds_entry)) {
        throw InputError(fmt::format("{}: the entry {:#x} is not an instruction of {}", program.origin, entry,
                                     display_path(file.path())));
    }
    return entry;
}

struct Extent {
    uint64_t start;
    uint64_t end;
    std::string origin;
};

// Two programs, or a program and an input, in one place would fail in ways that are hard to read.
void refuse_overlaps(const std::vector<RawWrite>& code, const std::vector<Extent>& inputs) {
    const auto refuse = [](const RawWrite& write, const Extent& other) {
        if (write.address < other.end && other.start < write.address + write.bytes.size()) {
            throw InputError(fmt::format("{} overlaps, at {:#x}, {}", other.origin,
                                         std::max<uint64_t>(write.address, other.start), write.origin));
        }
    };
    for (size_t i = 0; i < code.size(); ++i) {
        if (i + 1 < code.size()) {
            refuse(code[i], {code[i + 1].address, code[i + 1].address + code[i + 1].bytes.size(), code[i + 1].origin});
        }
        for (const Extent& input : inputs) {
            refuse(code[i], input);
        }
    }
}

}  // namespace

RawWrite jump_from_zero(uint32_t target, const std::string& origin) {
    constexpr uint32_t kReach = 1 << 20;
    constexpr uint32_t kJal = 0x6F;
    if (target >= kReach) {
        throw InputError(fmt::format("{}: BRISC starts at 0, and one jump cannot reach {:#x}", origin, target));
    }
    const uint32_t word = kJal | (target & 0xFF000) | (target & 0x800) << 9 | (target & 0x7FE) << 20;
    return {0, {reinterpret_cast<const char*>(&word), sizeof(word)}, origin + ": the jump to its entry"};
}

LaunchPlan plan_elf_launch(const Job& job, const ElfLaunch& elf, const Programs& programs) {
    LaunchPlan plan{.worker = job.chip->worker, .done_origin = elf.done.front().origin};
    std::map<uint32_t, uint32_t> enables;
    uint32_t held = 0;
    for (size_t core = 0; core < programs.size(); ++core) {
        const ResetControl& control = kResetControls[core];
        const std::optional<ElfProgram>& program = elf.programs[core];
        held |= program && program->released ? 0 : 1U << job.chip->cores[core].soft_reset_bit;
        if (!program) {
            continue;
        }
        load_sections(*program, *programs[core], plan);
        const uint32_t entry = entry_of(*program, *programs[core]);
        if (control.address_register != 0) {
            plan.registers.push_back({control.address_register, entry});
            enables[control.enable_register] |= control.enable_bit;
        } else if (entry != 0) {
            plan.code.push_back(jump_from_zero(entry, program->origin));
        }
    }
    for (const auto& [address, bits] : enables) {
        plan.registers.push_back({address, bits});
    }
    plan.registers.push_back({firmware::soft_reset_register, held});

    std::vector<Extent> inputs;
    for (const Buffer& buffer : job.buffers) {
        const uint64_t size =
            buffer.codec == nullptr ? buffer.shape[0] : (buffer.tiles() - 1) * buffer.stride + buffer.codec->tile_bytes;
        require_in_l1(buffer.address, size, buffer.origin);
        plan.placements.push_back({&buffer, plan.worker, buffer.address, buffer.stride});
        plan.l1_buffers.push_back({&buffer, buffer.address, static_cast<uint32_t>(size)});
        if (buffer.is_input()) {
            inputs.push_back({buffer.address, buffer.address + size, buffer.origin});
        }
    }
    std::ranges::stable_sort(plan.code, {}, &RawWrite::address);
    refuse_overlaps(plan.code, inputs);

    for (const RawWrite& write : elf.writes) {
        require_in_l1(write.address, write.bytes.size(), write.origin);
        plan.arguments.push_back(write);
    }
    for (const DoneWord& word : elf.done) {
        require_in_l1(word.address, sizeof(word.value), word.origin);
        plan.done.push_back({word.address, word.value});
    }
    return plan;
}

}  // namespace tilesim

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "firmware/launch_message.h"
#include "models/spec/traits/tile.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/job/workers.h"
#include "sim/run/entry_code.h"
#include "sim/run/stage.h"
#include "sim/run/tensor_layout.h"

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

void require_in_l1(const Job& job, uint64_t address, uint64_t size, const std::string& origin,
                   std::string_view advice = "") {
    if (address + size > job.chip->l1_bytes) {
        throw InputError(fmt::format("{}: {} bytes at {:#x} do not lie in L1, which ends at {:#x}{}", origin, size,
                                     address, job.chip->l1_bytes, advice));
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

void load_sections(const Job& job, const ElfProgram& program, const ElfFile& file, std::vector<RawWrite>& code) {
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
        require_in_l1(job, address, chunk.bytes.size(), origin, "; say with \"place\" where to load it");
        code.push_back({address, std::string(chunk.bytes), origin});
    }
}

uint32_t entry_of(const ElfProgram& program, const ElfFile& file) {
    const uint32_t entry = program.entry ? resolve(*program.entry, file) : file.entry();
    const auto holds_entry = [&](const ElfFile::Chunk& chunk) {
        return std::min(entry - chunk.load_address, entry - chunk.run_address) < chunk.bytes.size();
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

// What all the workers of a group have in common.
LaunchPlan plan_programs(const Job& job, const ElfLaunch& elf, const Programs& programs) {
    const auto code = std::make_shared<std::vector<RawWrite>>();
    LaunchPlan plan{.code = code};
    std::map<uint32_t, uint32_t> enables;
    std::vector<Entry> entries;
    uint32_t held = 0;
    for (size_t core = 0; core < programs.size(); ++core) {
        const ResetControl& control = kResetControls[core];
        const std::optional<ElfProgram>& program = elf.programs[core];
        held |= program && program->released ? 0 : 1U << job.chip->cores[core].soft_reset_bit;
        if (!program) {
            continue;
        }
        load_sections(job, *program, *programs[core], *code);
        const uint32_t entry = entry_of(*program, *programs[core]);
        const uint32_t start = job.chip->cores[core].default_reset_pc;
        const bool is_brisc = control.address_register == 0;
        if (!is_brisc && kTileTraits[job.chip->arch].has_reset_pc_registers) {
            plan.registers.push_back({control.address_register, entry});
            enables[control.enable_register] |= control.enable_bit;
        } else if (entry != start && (is_brisc || program->released)) {  // else whoever releases it says where
            entries.push_back({static_cast<Core>(core), entry, program->origin});
        }
    }
    held = add_entry_code(*job.chip, entries, !elf.programs[static_cast<unsigned>(Core::Brisc)], held, *code);
    for (const auto& [address, bits] : enables) {
        plan.registers.push_back({address, bits});
    }
    if (std::ranges::any_of(programs, [](const auto& program) { return program != nullptr; })) {
        plan.registers.push_back({firmware::soft_reset_register, held});
    }
    std::ranges::stable_sort(*code, {}, &RawWrite::address);

    for (const RawWrite& write : elf.writes) {
        require_in_l1(job, write.address, write.bytes.size(), write.origin);
        plan.arguments.push_back(write);
    }
    for (const DoneWord& word : elf.done) {
        require_in_l1(job, word.address, sizeof(word.value), word.origin);
        plan.done.push_back({word.address, word.value});
        plan.done_origin = elf.done.front().origin;
    }
    for (const Buffer& buffer : elf.circular_buffers) {
        plan.l1_buffers.push_back({&buffer, buffer.address, buffer.stride * buffer.pages});
    }
    plan.has_circular_buffers = !elf.circular_buffers.empty();
    plan.buffer_stream = elf.first_buffer_stream;
    plan.semaphores = elf.semaphores;
    return plan;
}

uint64_t size_of(const PageRun& run, const Placement& placement) {
    return (run.count - 1) * placement.stride + placement.buffer->page_bytes();
}

Placement place(const Job& job, const Buffer& buffer) {
    Placement placement{&buffer, buffer.address, buffer.stride,
                        buffer.banks.empty()
                            ? sharded(buffer, job.groups[buffer.kernel].workers, buffer.address)
                            : interleaved(buffer.banks, buffer.page_count(), buffer.shard, buffer.stride)};
    for (const PageRun& run : placement.runs) {
        const uint64_t size = size_of(run, placement);
        if (!channel_at(run.tile, *job.chip)) {
            require_in_l1(job, run.address, size, buffer.origin);
        } else if (run.address + size > job.chip->dram_channel_bytes) {
            throw InputError(fmt::format("{}: {} bytes at {:#x} do not lie in DRAM, which ends at {:#x}", buffer.origin,
                                         size, run.address, job.chip->dram_channel_bytes));
        }
    }
    return placement;
}

void add_buffers(const std::vector<Placement>& placements, LaunchPlan& plan) {
    std::vector<Extent> inputs;
    for (const Placement& placement : placements) {
        for (const PageRun& run : placement.runs) {
            const uint64_t size = size_of(run, placement);
            if (run.tile == plan.worker && !plan.has_circular_buffers) {
                plan.l1_buffers.push_back({placement.buffer, run.address, static_cast<uint32_t>(size)});
            }
            if (run.tile == plan.worker && placement.buffer->is_input()) {
                inputs.push_back({run.address, run.address + size, placement.buffer->origin});
            }
        }
    }
    refuse_overlaps(*plan.code, inputs);
}

}  // namespace

void plan_elf_launches(const Job& job, std::vector<ChipLaunch>& launches) {
    for (const Buffer& buffer : job.buffers) {
        launches[job.groups[buffer.kernel].launch].placements.push_back(place(job, buffer));
    }
    std::map<size_t, LaunchPlan> common;  // by group
    for (ChipLaunch& launch : launches) {
        for (Stage& stage : launch.stages) {
            const ElfLaunch& elf = job.elf[stage.group];
            if (!common.contains(stage.group)) {
                common[stage.group] = plan_programs(job, elf, stage.programs);
            }
            const Coordinate worker = std::exchange(stage.plan, common[stage.group]).worker;
            stage.plan.worker = worker;
            stage.plan.state = elf.states.contains(worker) ? &elf.states.at(worker) : nullptr;
            add_buffers(launch.placements, stage.plan);
        }
    }
}

}  // namespace tilesim

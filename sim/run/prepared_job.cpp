#include "sim/run/prepared_job.h"

#include <utility>

#include "sim/job/input_error.h"
#include "sim/run/tensor_layout.h"

namespace tilesim {

namespace {

struct GroupCode {
    Programs programs;
    SourceMap sources;
};

// Groups often share their firmware.
class ElfFiles {
public:
    std::shared_ptr<const ElfFile> load(const std::filesystem::path& path, const std::string& origin) try {
        std::shared_ptr<const ElfFile>& file = files_[path];
        return file = file ? file : std::make_shared<ElfFile>(path);
    } catch (const InputError& error) {
        throw InputError(origin + ": " + error.what());
    }

private:
    std::map<std::filesystem::path, std::shared_ptr<const ElfFile>> files_;
};

GroupCode load_code(const ElfLaunch& elf, ElfFiles& files) {
    GroupCode code;
    for (unsigned core = 0; core < kCoreCount; ++core) {
        if (const std::optional<ElfProgram>& program = elf.programs[core]) {
            code.programs[core] = files.load(program->file, program->origin);
            code.sources.add(static_cast<Core>(core), code.programs[core]);
        }
    }
    const SourceMap::FileFilter no_file = [](const std::string&) { return false; };
    for (const ElfSymbols& symbols : elf.symbols) {
        code.sources.add(symbols.core, files.load(symbols.file, symbols.origin),
                         symbols.is_firmware ? no_file : SourceMap::FileFilter(), symbols.shift);
    }
    return code;
}

GroupCode compile_code(const Job& job, size_t group, const Toolchain& toolchain) {
    Compute compute = job.kernels[group];
    compute.dram_banks = dram_banks_of(job);
    GroupCode code{compile(compute, job.buffers_of(group), toolchain.targeting(job.chip->arch))};
    const auto filter = [compute, toolchain](const std::string& file) {
        return is_kernel_file(file, compute, toolchain);
    };
    for (unsigned core = 0; core < kCoreCount; ++core) {
        code.sources.add(static_cast<Core>(core), code.programs[core], filter);
    }
    return code;
}

void note_tensors_in_l1(ChipLaunch& launch) {
    Stage& stage = launch.stages.front();
    auto& tensors = stage.tensors_in_l1.emplace();
    for (const Placement& placement : launch.placements) {
        for (const PageRun& run : placement.runs) {
            if (run.tile == stage.plan.worker && placement.buffer->is_loaded()) {
                tensors.emplace_back(run.address, run.count * placement.stride);
            }
        }
    }
}

}  // namespace

PreparedJob::PreparedJob(const Job& job, const Toolchain& toolchain) : job_(job), workers_(job.workers()) {
    for (const JobLaunch& given : job.launches) {
        launches_.push_back({&given});
    }
    ElfFiles files;
    for (size_t group = 0; group < job.groups.size(); ++group) {
        const GroupCode code =
            job.is_from_elf() ? load_code(job.elf[group], files) : compile_code(job, group, toolchain);
        for (const Coordinate worker : job.groups[group].workers) {
            Stage stage{.name = job.groups[group].name, .programs = code.programs, .plan = {worker}, .group = group};
            stage.sources.add(code.sources);
            launches_[job.groups[group].launch].stages.push_back(std::move(stage));
        }
    }
    job.is_from_elf() ? plan_elf_launches(job, launches_) : plan_firmware_launches(job, launches_);

    ByWorker<Stage*> latest;
    for (ChipLaunch& launch : launches_) {
        for (Stage& stage : launch.stages) {
            if (Stage* earlier = std::exchange(latest[stage.plan.worker], &stage)) {
                earlier->is_last = stage.is_first = false;
            }
        }
        if (workers_.size() == 1 && launch.given->memory.empty()) {
            note_tensors_in_l1(launch);
        }
    }
}

}  // namespace tilesim

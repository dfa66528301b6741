#include "sim/job/input_error.h"
#include "sim/run/run.h"

namespace tilesim {

namespace {

Programs load_programs(const ElfLaunch& elf) {
    Programs programs;
    for (unsigned core = 0; core < kCoreCount; ++core) {
        if (const std::optional<ElfProgram>& program = elf.programs[core]) {
            try {
                programs[core] = std::make_shared<ElfFile>(program->file);
            } catch (const InputError& error) {
                throw InputError(program->origin + ": " + error.what());
            }
        }
    }
    return programs;
}

Stage make_stage(const std::string& name, const Programs& programs, LaunchPlan plan,
                 const SourceMap::FileFilter& filter) {
    Stage stage{.name = name, .programs = programs, .plan = std::move(plan)};
    for (unsigned core = 0; core < kCoreCount; ++core) {
        if (programs[core]) {
            stage.sources.add(static_cast<Core>(core), programs[core], filter);
        }
    }
    return stage;
}

}  // namespace

PreparedJob::PreparedJob(const Job& job, const Toolchain& toolchain) : job_(job) {
    if (job.elf) {
        const Programs programs = load_programs(*job.elf);
        stages_.push_back(make_stage("", programs, plan_elf_launch(job, *job.elf, programs), {}));
        return;
    }
    std::vector<Programs> programs;
    programs.reserve(job.kernels.size());
    for (const Compute& compute : job.kernels) {
        programs.push_back(compile(compute, job.buffers_of(programs.size()), toolchain.targeting(job.chip->arch)));
    }
    for (LaunchPlan& plan : plan_firmware_launches(job, programs)) {
        const Compute& compute = job.kernels[stages_.size()];
        const auto filter = [compute, toolchain](const std::string& file) {
            return is_kernel_file(file, compute, toolchain);
        };
        stages_.push_back(make_stage(compute.name, programs[stages_.size()], std::move(plan), filter));
    }
}

}  // namespace tilesim

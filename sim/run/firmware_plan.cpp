#include <fmt/core.h>

#include <algorithm>

#include "firmware/launch_message.h"
#include "sim/job/input_error.h"
#include "sim/run/stage.h"
#include "sim/run/tensor_layout.h"

namespace tilesim {

namespace {

using firmware::LaunchMessage;

std::shared_ptr<const std::vector<RawWrite>> code_of(const Programs& programs) {
    auto code = std::make_shared<std::vector<RawWrite>>();
    for (const auto& program : programs) {
        for (const ElfFile::Chunk& chunk : program->chunks()) {
            code->push_back({chunk.load_address, std::string(chunk.bytes)});
        }
    }
    if (const uint32_t entry = programs[static_cast<size_t>(Core::Brisc)]->entry(); entry != 0) {
        code->push_back(jump_from_zero(entry, "firmware"));
    }
    return code;
}

void describe_ncrisc(const ElfFile& program, LaunchMessage& message) {
    message.ncrisc_entry = program.entry();
    for (const ElfFile::Chunk& chunk : program.chunks()) {
        if (chunk.is_code && chunk.run_address != chunk.load_address) {
            message.ncrisc_image = chunk.load_address;
            message.ncrisc_image_bytes = chunk.bytes.size();
        }
    }
}

// Plans the stages of one group.
class GroupPlanner {
public:
    GroupPlanner(const Job& job, const TensorLayout& layout, size_t group)
        : job_(job),
          layout_(layout),
          group_(group),
          workers_(job.groups[group].workers),
          compute_(job.kernels[group]) {}

    // `core` is the worker's place in its group.
    void plan(Stage& stage, size_t core, uint32_t earlier_kernels) {
        code_ = code_ ? code_ : code_of(stage.programs);
        LaunchPlan& plan = stage.plan;
        plan.code = code_;
        plan.registers = {{firmware::soft_reset_register, firmware::soft_reset_launch}};
        plan.done = {{firmware::done_address, firmware::done_value}};
        plan.has_firmware = plan.has_circular_buffers = true;
        plan.has_console = compute_.vendor.has_value();
        plan.buffer_stream = firmware::first_buffer_stream;
        for (const auto& program : stage.programs) {
            plan.buffer_stream = program->address_of("first_buffer_stream").value_or(plan.buffer_stream);
        }

        LaunchMessage message;
        add_places(core, message);
        describe_ncrisc(*stage.programs[static_cast<size_t>(Core::Ncrisc)], message);
        message.buffer_stream = plan.buffer_stream;
        message.has_reader = compute_.reader ? 1 : 0;
        message.earlier_kernels = earlier_kernels;
        message.compute = arguments_of(compute_, core);
        message.reader = compute_.reader ? arguments_of(*compute_.reader, core) : message.reader;
        message.writer = compute_.writer ? arguments_of(*compute_.writer, core) : message.writer;
        add_buffers(core, message, plan);
        plan.arguments = {
            {firmware::launch_message_address, {reinterpret_cast<const char*>(&message), sizeof(message)}}};
        for (const uint32_t value : job_.launches[job_.groups[group_].launch].semaphores) {
            const uint32_t address = firmware::semaphore_address + firmware::semaphore_spacing * plan.semaphores.size();
            plan.semaphores.push_back(address);
            plan.arguments.push_back({address, {reinterpret_cast<const char*>(&value), sizeof(value)}});
        }
    }

private:
    firmware::NocCoordinates named(Coordinate place) const {
        const Coordinate name = as_software_names(*job_.chip, place);
        return {name.x, name.y};
    }

    void add_places(size_t core, LaunchMessage& message) const {
        message.worker = named(workers_[core]);
        message.dram = named(dram_bank(*job_.chip, 0));
        for (unsigned bank = 1; bank < banks_; ++bank) {
            message.more_dram[bank - 1] = named(dram_bank(*job_.chip, bank));
        }
        const Coordinate own = grid_.logical(workers_[core]);
        const Coordinate corner = grid_.logical(
            {std::ranges::min(workers_, {}, &Coordinate::x).x, std::ranges::min(workers_, {}, &Coordinate::y).y});
        message.logical = {own.x, own.y};
        message.relative = {static_cast<uint32_t>(own.x - corner.x), static_cast<uint32_t>(own.y - corner.y)};
    }

    void add_buffers(size_t core, LaunchMessage& message, LaunchPlan& plan) const {
        for (size_t place = 0; place < job_.buffers.size(); ++place) {
            const Buffer& buffer = job_.buffers[place];
            if (buffer.kernel != group_) {
                continue;
            }
            const uint32_t address = layout_.circular_buffers[place];
            const auto page_size = static_cast<uint32_t>(buffer.page_bytes());
            const std::optional<Placement>& tensor = layout_.tensors[place];
            message.buffers[buffer.cb] = {address, page_size, buffer.pages};
            plan.l1_buffers.push_back({&buffer, address, page_size * buffer.pages});
            if (tensor && (!compute_.moves(buffer) || is_on_one_core_)) {
                const firmware::TensorStream stream = stream_for(*tensor, core);
                message.streams[message.stream_count++] = stream;
                plan.l1_buffers.back().tiles = stream.tile_count;
            }
        }
        // The movers serve streams in this order, and cycles should not depend on the order of a job file's keys.
        std::ranges::sort(std::span(message.streams, message.stream_count), {}, &firmware::TensorStream::cb);
    }

    firmware::TensorStream stream_for(const Placement& placement, size_t core) const {
        const Buffer& buffer = *placement.buffer;
        const Share share = buffer.share(core, workers_.size());
        const PageRun* best = nullptr;
        for (const PageRun& run : placement.runs) {
            if (run.holds(share.first) && run.holds(share.first + share.count - 1) &&
                (best == nullptr || run.tile == workers_[core])) {
                best = &run;
            }
        }
        if (best == nullptr) {
            throw InputError(fmt::format(
                R"({}: the share of core {} lies in the L1 of several; keep the tensor in DRAM, or split it as before)",
                buffer.origin, place_name(workers_[core])));
        }
        return {buffer.cb, buffer.is_output ? firmware::Direction::Output : firmware::Direction::Input,
                named(best->tile),
                static_cast<uint32_t>(best->address + best->place_of(share.first) * placement.stride),
                static_cast<uint32_t>(share.count)};
    }

    uint32_t value_of(const RuntimeArgument& argument, size_t core) const {
        using enum RuntimeArgument::Kind;
        const size_t place = argument.buffer.value_or(0);
        const auto share = [&] { return job_.buffers[place].share(core, workers_.size()); };
        switch (argument.kind) {
            case Address: return layout_.tensors[place].value_or(Placement{}).address;
            case FirstTile: return share().first;
            case Tiles: return share().count;
            case TileRows:
                return share().count /
                       TileGrid(job_.buffers[place].shape, job_.buffers[place].codec->tile).tile_columns;
            case CoreIndex: return core;
            case CoreCount: return workers_.size();
            case NocX: return named(argument.worker.value_or(workers_[core])).x;
            case NocY: return named(argument.worker.value_or(workers_[core])).y;
            case Value: break;
        }
        return argument.value;
    }

    firmware::KernelArguments arguments_of(const KernelSource& kernel, size_t core) const {
        const auto value = [&](const RuntimeArgument& argument) { return value_of(argument, core); };
        firmware::KernelArguments arguments{};
        std::ranges::transform(kernel.runtime_args_on(workers_[core]), arguments.own, value);
        std::ranges::transform(kernel.common_runtime_args, arguments.common, value);
        return arguments;
    }

    const Job& job_;
    const TensorLayout& layout_;
    size_t group_;
    const std::vector<Coordinate>& workers_;
    const Compute& compute_;
    const WorkerGrid grid_{*job_.chip};
    const bool is_on_one_core_ = job_.workers().size() == 1;
    const unsigned banks_ = dram_banks_of(job_);
    std::shared_ptr<const std::vector<RawWrite>> code_;
};

}  // namespace

void plan_firmware_launches(const Job& job, std::vector<ChipLaunch>& launches) {
    const TensorLayout layout = lay_out(job);
    ByWorker<uint32_t> earlier_kernels;
    for (size_t group = 0; group < job.groups.size(); ++group) {
        GroupPlanner planner(job, layout, group);
        size_t core = 0;
        for (Stage& stage : launches[job.groups[group].launch].stages) {
            if (stage.group == group) {
                planner.plan(stage, core++, earlier_kernels[stage.plan.worker]++);
            }
        }
    }
    for (const std::optional<Placement>& placement : layout.tensors) {
        if (placement) {
            launches[job.groups[placement->buffer->kernel].launch].placements.push_back(*placement);
        }
    }
}

}  // namespace tilesim

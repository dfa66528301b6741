#include <spdlog/spdlog.h>

#include <algorithm>

#include "firmware/console.h"
#include "firmware/launch_message.h"
#include "sim/job/input_error.h"
#include "sim/run/launch_plan.h"

namespace tilesim {

namespace {

// Every tile size is a multiple of firmware::buffer_alignment, so blocks need no padding.
class Arena {
public:
    Arena(const char* name, uint64_t start, uint64_t end) : name_(name), next_(start), end_(end) {}

    uint32_t take(const Buffer& buffer, uint64_t tiles, std::string_view advice) {
        const uint64_t bytes = tiles * buffer.codec->tile_bytes;
        if (bytes > end_ - next_) {
            throw InputError(fmt::format("{}: its {} tiles need {} bytes of {}, and only {} are left; {}",
                                         buffer.origin, tiles, bytes, name_, end_ - next_, advice));
        }
        next_ += bytes;
        return next_ - bytes;
    }

private:
    const char* name_;
    uint64_t next_;
    uint64_t end_;
};

using firmware::LaunchMessage;

static_assert(firmware::ring_address(kCoreCount) <= firmware::first_vendor_buffer_address);

// Each kernel's circular buffers reuse the same L1. Returns the address past the largest set.
uint32_t place_circular_buffers(const Job& job, std::vector<LaunchMessage>& messages) {
    uint32_t end = job.kernels.front().vendor ? firmware::first_vendor_buffer_address : firmware::first_buffer_address;
    std::vector<Arena> arenas(job.kernels.size(), {"L1", end, job.chip->l1_bytes});
    for (const Buffer& buffer : job.buffers) {
        const auto page_size = static_cast<uint32_t>(buffer.codec->tile_bytes);
        const uint32_t address = arenas[buffer.kernel].take(buffer, buffer.pages, "give it fewer \"pages\"");
        messages[buffer.kernel].buffers[buffer.cb] = {address, page_size, buffer.pages};
        end = std::max(end, address + page_size * buffer.pages);
    }
    return end;
}

using Placements = std::vector<std::optional<Placement>>;  // by buffer

// A card spreads each tensor over all channels, so one core's reads and writes hardly meet in any. Here the outputs get
// a channel of their own: the first of the second column, which like the very first has a place that no card
// translates. A user's reader or writer knows of one channel alone.
Coordinate channel_for(const Job& job, const Buffer& buffer) {
    const auto& channels = job.chip->dram_ports;
    const bool is_apart = buffer.is_output && std::ranges::none_of(job.kernels, [](const Compute& kernel) {
                              return kernel.reader || kernel.writer;
                          });
    return channels[is_apart ? channels.size() / 2 : 0].front();
}

// Tensors keep their places for the whole job.
Placements place_tensors(const Job& job, uint32_t free_l1) {
    Arena l1("L1", free_l1, job.chip->l1_bytes);
    Arena dram("DRAM", 0, job.chip->dram_channel_bytes);
    Placements placements;
    for (const Buffer& buffer : job.buffers) {
        std::optional<Placement> placement = buffer.from ? placements[*buffer.from] : std::nullopt;
        if (placement) {
            placement->buffer = &buffer;
        } else if (buffer.is_input() || buffer.is_output) {
            const size_t tiles = buffer.tiles();
            const bool in_l1 = buffer.memory == Memory::L1;
            placement = {
                &buffer, in_l1 ? job.chip->worker : channel_for(job, buffer),
                in_l1 ? l1.take(buffer, tiles, R"(use "memory": "dram")") : dram.take(buffer, tiles, "split the job"),
                static_cast<uint32_t>(buffer.codec->tile_bytes)};
        } else if (!buffer.shape.empty()) {
            spdlog::warn(R"({}: it has a "shape", but no "input", "fill" or "output", so it is scratch)",
                         buffer.origin);
        }
        placements.push_back(placement);
    }
    return placements;
}

firmware::TensorStream stream_for(const Placement& placement) {
    const Buffer& buffer = *placement.buffer;
    return {buffer.cb,
            buffer.is_output ? firmware::Direction::Output : firmware::Direction::Input,
            {placement.tile.x, placement.tile.y},
            placement.address,
            static_cast<uint32_t>(buffer.tiles())};
}

firmware::KernelArguments arguments_of(const KernelSource& kernel, const Placements& placements) {
    const auto value_of = [&](const RuntimeArgument& argument) {
        return argument.buffer ? placements[*argument.buffer].value_or(Placement{}).address : argument.value;
    };
    firmware::KernelArguments arguments{};
    std::ranges::transform(kernel.runtime_args, arguments.own, value_of);
    std::ranges::transform(kernel.common_runtime_args, arguments.common, value_of);
    return arguments;
}

std::vector<RawWrite> code_of(const Programs& programs) {
    std::vector<RawWrite> code;
    for (const auto& program : programs) {
        for (const ElfFile::Chunk& chunk : program->chunks()) {
            code.push_back({chunk.load_address, std::string(chunk.bytes)});
        }
    }
    if (const uint32_t entry = programs[static_cast<size_t>(Core::Brisc)]->entry(); entry != 0) {
        code.push_back(jump_from_zero(entry, "firmware"));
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

LaunchPlan plan_kernel(const Job& job, size_t kernel, const Programs& programs, const Placements& placements,
                       LaunchMessage message) {
    const Compute& compute = job.kernels[kernel];
    const Coordinate dram = job.chip->dram_ports.front().front();
    const ElfFile& unpack_program = *programs[static_cast<size_t>(Core::Trisc0)];
    LaunchPlan plan{.worker = job.chip->worker,
                    .code = code_of(programs),
                    .registers = {{firmware::soft_reset_register, firmware::soft_reset_launch}},
                    .done = {{firmware::done_address, firmware::done_value}},
                    .buffer_stream = compute.vendor ? unpack_program.address_of("first_buffer_stream").value_or(0)
                                                    : firmware::first_buffer_stream,
                    .has_firmware = true,
                    .has_console = compute.vendor.has_value()};
    message.worker = {plan.worker.x, plan.worker.y};
    message.dram = {dram.x, dram.y};
    describe_ncrisc(*programs[static_cast<size_t>(Core::Ncrisc)], message);
    message.buffer_stream = plan.buffer_stream;
    message.has_reader = compute.reader ? 1 : 0;
    message.earlier_kernels = kernel;
    message.compute = arguments_of(compute, placements);
    message.reader = arguments_of(compute.reader.value_or(KernelSource{}), placements);
    message.writer = arguments_of(compute.writer.value_or(KernelSource{}), placements);
    for (const std::optional<Placement>& placement : placements) {
        if (placement && placement->buffer->kernel == kernel) {
            plan.placements.push_back(*placement);
            message.streams[message.stream_count++] = stream_for(*placement);
        }
    }
    for (const Buffer& buffer : job.buffers) {
        if (buffer.kernel == kernel) {
            const firmware::CircularBuffer& place = message.buffers[buffer.cb];
            plan.l1_buffers.push_back({&buffer, place.address, place.page_size * place.page_count});
        }
    }
    // The movers serve streams in this order, and cycles should not depend on the order of a job file's keys.
    std::ranges::sort(std::span(message.streams, message.stream_count), {}, &firmware::TensorStream::cb);
    plan.arguments = {{firmware::launch_message_address, {reinterpret_cast<const char*>(&message), sizeof(message)}}};
    return plan;
}

}  // namespace

std::vector<LaunchPlan> plan_firmware_launches(const Job& job, const std::vector<Programs>& programs) {
    std::vector<LaunchMessage> messages(job.kernels.size());
    const Placements placements = place_tensors(job, place_circular_buffers(job, messages));
    std::vector<LaunchPlan> plans;
    plans.reserve(messages.size());
    for (size_t kernel = 0; kernel < messages.size(); ++kernel) {
        plans.push_back(plan_kernel(job, kernel, programs[kernel], placements, messages[kernel]));
    }
    return plans;
}

}  // namespace tilesim

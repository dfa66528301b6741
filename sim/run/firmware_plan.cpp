#include <spdlog/spdlog.h>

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

}  // namespace

LaunchPlan plan_firmware_launch(const Job& job, const Compute& compute, const Programs& programs) {
    LaunchPlan plan{.worker = job.chip->worker};
    for (const auto& program : programs) {
        for (const ElfFile::Chunk& chunk : program->chunks()) {
            plan.code.push_back({chunk.load_address, std::string(chunk.bytes)});
        }
    }
    firmware::LaunchMessage message;
    message.worker = {plan.worker.x, plan.worker.y};
    std::ranges::copy(compute.runtime_args, message.runtime_args);

    Arena l1("L1", firmware::first_buffer_address, firmware::l1_size);
    Arena dram("DRAM", 0, job.chip->dram_channel_bytes);
    for (const Buffer& buffer : job.buffers) {
        message.buffers[buffer.cb] = {l1.take(buffer, buffer.pages, "give it fewer \"pages\""),
                                      static_cast<uint32_t>(buffer.codec->tile_bytes), buffer.pages};
    }
    for (const Buffer& buffer : job.buffers) {
        if (!buffer.is_input() && !buffer.is_output) {
            if (!buffer.shape.empty()) {
                spdlog::warn(R"({}: it has a "shape", but no "input", "fill" or "output", so it is scratch)",
                             buffer.origin);
            }
            continue;
        }
        const size_t tiles = TileGrid(buffer.shape).tiles;
        const bool in_l1 = buffer.memory == Memory::L1;
        const Coordinate tile = in_l1 ? plan.worker : job.chip->dram_ports.front().front();
        const uint32_t address =
            in_l1 ? l1.take(buffer, tiles, R"(use "memory": "dram")") : dram.take(buffer, tiles, "split the job");
        plan.placements.push_back({&buffer, tile, address, message.buffers[buffer.cb].page_size});
        message.streams[message.stream_count++] = {
            buffer.cb,
            buffer.is_output ? firmware::Direction::Output : firmware::Direction::Input,
            {tile.x, tile.y},
            address,
            static_cast<uint32_t>(tiles)};
    }
    plan.arguments = {{firmware::launch_message_address, {reinterpret_cast<const char*>(&message), sizeof(message)}}};
    plan.registers = {{firmware::soft_reset_register, firmware::soft_reset_launch}};
    plan.done = {{firmware::done_address, firmware::done_value}};
    return plan;
}

}  // namespace tilesim

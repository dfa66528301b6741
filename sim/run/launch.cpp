#include "sim/run/launch.h"

#include <chrono>

#include "sim/job/input_error.h"

namespace tilesim {

namespace {

// Calls `action(first tile, address, bytes)` for runs of adjacent tiles that are short enough to stay in the cache.
template <typename Action>
void for_each_batch(const Placement& placement, const Action& action) {
    const size_t tile_bytes = placement.buffer->codec->tile_bytes;
    const size_t tiles = placement.buffer->tiles();
    const size_t batch = std::min<size_t>(placement.stride == tile_bytes ? 32 : 1, tiles);
    std::vector<std::byte> bytes(batch * tile_bytes);
    for (size_t first = 0; first < tiles; first += batch) {
        action(first, placement.address + first * placement.stride,
               std::span(bytes).first(std::min(batch, tiles - first) * tile_bytes));
    }
}

void write_input(const Placement& placement, Device& device) {
    const Buffer& buffer = *placement.buffer;
    if (buffer.raw_input) {
        device.write(placement.tile, placement.address, std::as_bytes(std::span(*buffer.raw_input)));
        return;
    }
    for_each_batch(placement, [&](size_t tile, uint64_t address, std::span<std::byte> bytes) {
        for (size_t at = 0; at < bytes.size(); at += buffer.codec->tile_bytes, ++tile) {
            buffer.encode_input(tile, buffer.pad, &bytes[at]);
        }
        device.write(placement.tile, address, bytes);
    });
}

Output read_output(const Placement& placement, Device& device) {
    const Buffer& buffer = *placement.buffer;
    Output output{.name = buffer.name};
    if (buffer.codec == nullptr) {
        output.raw_bytes.resize(buffer.shape[0]);
        device.read(placement.tile, placement.address, std::as_writable_bytes(std::span(output.raw_bytes)));
    } else {
        Tensor& tensor = output.tensor.emplace(buffer.shape, buffer.codec->element);
        for_each_batch(placement, [&](size_t tile, uint64_t address, std::span<std::byte> bytes) {
            device.read(placement.tile, address, bytes);
            for (size_t at = 0; at < bytes.size(); at += buffer.codec->tile_bytes, ++tile) {
                decode_tile(&bytes[at], *buffer.codec, tile, tensor);
            }
        });
    }
    if (buffer.expect) {
        output.comparison = compare(output.tensor ? *output.tensor : tensor_of_bytes(output.raw_bytes), *buffer.expect,
                                    buffer.tolerance);
    }
    return output;
}

void write_all(const std::vector<RawWrite>& writes, Coordinate tile, Device& device) {
    for (const RawWrite& write : writes) {
        device.write(tile, write.address, std::as_bytes(std::span(write.bytes)));
    }
}

}  // namespace

Ending launch(const LaunchPlan& plan, Device& device, Limits limits, const ProgressCallback& on_progress,
              const ServiceCallback& serve) {
    write_all(plan.code, plan.worker, device);
    for (const Placement& placement : plan.placements) {
        if (placement.buffer->is_loaded()) {
            write_input(placement, device);
        }
    }
    write_all(plan.arguments, plan.worker, device);
    if (first_pending(device, plan.worker, plan.done) == nullptr) {
        throw InputError(plan.done_origin +
                         ": the words that signal completion hold their values before any core starts");
    }

    const auto start = std::chrono::steady_clock::now();
    for (const WordValue& word : plan.registers) {
        device.write(plan.worker, word.address, std::as_bytes(std::span(&word.value, 1)));
    }
    Ending ending{};
    while (true) {
        ending.progress = device.advance(plan.worker, plan.done, limits.clocks);
        ending.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        const Service service = serve();
        if (service == Service::Unblocked && ending.progress.state == Device::State::Stuck) {
            ending.progress.state = Device::State::Running;
        }
        if (service == Service::Stop || ending.progress.state != Device::State::Running ||
            ending.progress.clocks >= limits.clocks || ending.seconds >= limits.seconds) {
            break;
        }
        if (on_progress) {
            on_progress(ending.progress.clocks, ending.seconds);
        }
    }
    for (const Placement& placement : plan.placements) {
        if (placement.buffer->is_output) {
            ending.outputs.push_back(read_output(placement, device));
        }
    }
    return ending;
}

}  // namespace tilesim

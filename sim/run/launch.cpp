#include "sim/run/launch.h"

#include <chrono>

#include "sim/job/input_error.h"

namespace tilesim {

namespace {

void write_all(const std::vector<RawWrite>& writes, Coordinate tile, Device& device) {
    for (const RawWrite& write : writes) {
        device.write(tile, write.address, std::as_bytes(std::span(write.bytes)));
    }
}

void write_image(const MemoryImage& image, Device& device) try {
    for (const Coordinate place : image.places) {
        device.write(place, image.address, std::as_bytes(std::span(image.bytes)));
    }
} catch (const std::out_of_range& error) {
    throw InputError(image.origin + ": " + error.what());
}

void restore(const SavedState& state, Coordinate worker, Device& device) try {
    device.restore(worker, state.bytes);
} catch (const std::invalid_argument& error) {
    throw InputError(state.origin + ": " + error.what());
}

void load(const ChipLaunch& launch, Device& device) {
    for (const Stage& stage : launch.stages) {
        write_all(*stage.plan.code, stage.plan.worker, device);
    }
    for (const Placement& placement : launch.placements) {
        if (placement.buffer->is_loaded()) {
            write_input(placement, device);
        }
    }
    for (const MemoryImage& image : launch.given->memory) {
        write_image(image, device);
    }
    bool is_pending = false;
    std::string done_origin;
    for (const Stage& stage : launch.stages) {
        const LaunchPlan& plan = stage.plan;
        if (plan.state != nullptr) {
            restore(*plan.state, plan.worker, device);
        }
        write_all(plan.arguments, plan.worker, device);
        is_pending = is_pending || first_pending(device, plan.worker, plan.done) != nullptr;
        done_origin = done_origin.empty() ? plan.done_origin : done_origin;
    }
    if (!is_pending) {
        throw InputError(done_origin + ": the words that signal completion hold their values before any core starts");
    }
}

// The whole device runs while the host waits for one worker after another.
Device::Progress advance(std::span<const Stage>& unfinished, Device& device, uint64_t clock_limit) {
    Device::Progress progress{};
    do {
        progress = device.advance(unfinished.front().plan.worker, unfinished.front().plan.done, clock_limit);
        unfinished = unfinished.subspan(progress.state == Device::State::Done ? 1 : 0);
    } while (progress.state == Device::State::Done && !unfinished.empty());
    return progress;
}

}  // namespace

Ending launch(const ChipLaunch& launch, Device& device, Limits limits, const ProgressCallback& on_progress,
              const ServiceCallback& serve, const OutputTaker& take_output) {
    load(launch, device);
    const auto start = std::chrono::steady_clock::now();
    for (const Stage& stage : launch.stages) {
        for (const WordValue& word : stage.plan.registers) {
            device.write(stage.plan.worker, word.address, std::as_bytes(std::span(&word.value, 1)));
        }
    }
    Ending ending{};
    for (std::span<const Stage> unfinished = launch.stages;;) {
        ending.progress = advance(unfinished, device, limits.clocks);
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
    if (ending.progress.state == Device::State::Done && launch.stages.size() > 1) {
        device.flush();
    }
    for (const Placement& placement : launch.placements) {
        if (placement.buffer->is_output) {
            ending.outputs.push_back(read_output(placement, device, take_output));
        }
    }
    return ending;
}

}  // namespace tilesim

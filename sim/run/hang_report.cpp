#include "sim/run/hang_report.h"

#include <fmt/format.h>

#include "firmware/launch_message.h"
#include "sim/run/chip_device.h"

namespace tilesim {

namespace {

ReportedWait describe_buffer(const Buffer& buffer, Device& device, Coordinate worker) {
    const uint16_t pushed = read_value<uint32_t>(device, worker, firmware::pushed_counter(buffer.cb));
    const uint16_t popped = read_value<uint32_t>(device, worker, firmware::popped_counter(buffer.cb));
    const uint16_t held = pushed - popped;
    const size_t tiles = buffer.tiles();
    std::string what = fmt::format("cb {} (stream {}) is {}: {} pushed, {} popped{}", buffer.cb,
                                   firmware::first_buffer_stream + buffer.cb,
                                   held == 0              ? "empty"
                                   : held == buffer.pages ? "full"
                                   : held < buffer.pages  ? "part full"
                                                          : "overrun",
                                   pushed, popped, tiles > UINT16_MAX ? " (modulo 65,536)" : "");
    if (buffer.is_input() || buffer.is_output) {
        what += fmt::format("; its {} {} tile{}", buffer.is_output ? "output needs" : "input has", tiles,
                            tiles == 1 ? "" : "s");
    }
    return {"buffer " + buffer.name, what};
}

}  // namespace

std::string hang_message(const Device::Progress& progress) {
    const auto cycles = fmt::group_digits(progress.clocks);
    return progress.state == Device::State::Stuck
               ? fmt::format("deadlock at cycle {}: nothing can move, and the job has not finished", cycles)
               : fmt::format("the job has not finished after {} cycles; max_cycles sets this limit", cycles);
}

std::vector<ReportedWait> describe_waits(const Job& job, size_t kernel, const Stage& stage, Chip& chip) {
    std::vector<ReportedWait> waits;
    for (const Wait& wait : chip.waits()) {
        ReportedWait reported{wait.who, wait.what};
        if (wait.origin.core != Core::Host) {
            reported.pc = wait.origin.pc;
            reported.source = stage.sources.find(wait.origin.core, wait.origin.pc);
        }
        if (wait.finished && !job.elf && !reported.source.in_kernel) {  // parked by firmware
            reported = {wait.who, "has finished", reported.pc};
        }
        waits.push_back(reported);
    }
    ChipDevice device(chip);
    const LaunchPlan& plan = stage.plan;
    if (!job.elf) {
        for (const Buffer& buffer : job.buffers_of(kernel)) {
            waits.push_back(describe_buffer(buffer, device, plan.worker));
        }
    } else if (const WordValue* word = first_pending(device, plan.worker, plan.done)) {
        waits.push_back({"host", fmt::format("waits for {:#x} at {:#x}, which holds {:#x}", word->value, word->address,
                                             read_value<uint32_t>(device, plan.worker, word->address))});
    }
    return waits;
}

}  // namespace tilesim

#include "sim/run/hang_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "firmware/launch_message.h"
#include "sim/run/chip_device.h"

namespace tilesim {

namespace {

ReportedWait describe_buffer(const Buffer& buffer, Device& device, const LaunchPlan& plan) {
    const uint16_t pushed =
        read_value<uint32_t>(device, plan.worker, firmware::pushed_counter(buffer.cb, plan.buffer_stream));
    const uint16_t popped =
        read_value<uint32_t>(device, plan.worker, firmware::popped_counter(buffer.cb, plan.buffer_stream));
    const uint16_t held = pushed - popped;
    const size_t tiles = buffer.tiles();
    std::string what = fmt::format("cb {} is {}: {} pushed, {} popped{}", buffer.cb,
                                   held == 0              ? "empty"
                                   : held == buffer.pages ? "full"
                                   : held < buffer.pages  ? "part full"
                                                          : "overrun",
                                   pushed, popped, tiles > UINT16_MAX ? " (modulo 65,536)" : "");
    what += fmt::format("; it holds up to {}", buffer.pages);
    if (buffer.is_input() || buffer.is_output) {
        what += fmt::format("; its {} {} tile{}", buffer.is_output ? "output needs" : "input has", tiles,
                            tiles == 1 ? "" : "s");
    }
    return {"buffer " + buffer.name, what};
}

// The chip knows these words only as stream registers.
void name_counters(const Job& job, size_t kernel, const LaunchPlan& plan, std::string& text) {
    const auto rename = [&](uint32_t address, const std::string& name) {
        const uint32_t offset = address - firmware::stream_registers;
        boost::replace_all(text, fmt::format("stream {} register {}", offset >> 12, offset % 0x1000 / 4), name);
    };
    const std::vector<Buffer> buffers = job.buffers_of(kernel);
    for (uint32_t cb = 0; cb < firmware::circular_buffer_count; ++cb) {
        const auto buffer = std::ranges::find(buffers, cb, &Buffer::cb);
        const std::string name = buffer == buffers.end() ? fmt::format("cb {}, which the job lacks", cb)
                                                         : fmt::format("cb {} ({})", cb, buffer->name);
        rename(firmware::pushed_counter(cb, plan.buffer_stream), "the pages pushed to " + name);
        rename(firmware::popped_counter(cb, plan.buffer_stream), "the pages popped from " + name);
    }
    for (uint32_t thread = 0; thread <= firmware::reader_stage; ++thread) {
        rename(firmware::stage_word(thread), fmt::format("the progress of {}", name_of(static_cast<Core>(thread + 1))));
    }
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
        if (!job.elf) {
            name_counters(job, kernel, stage.plan, reported.what);
        }
        waits.push_back(reported);
    }
    ChipDevice device(chip);
    const LaunchPlan& plan = stage.plan;
    if (!job.elf) {
        for (const Buffer& buffer : job.buffers_of(kernel)) {
            waits.push_back(describe_buffer(buffer, device, plan));
        }
    } else if (const WordValue* word = first_pending(device, plan.worker, plan.done)) {
        waits.push_back({"host", fmt::format("waits for {:#x} at {:#x}, which holds {:#x}", word->value, word->address,
                                             read_value<uint32_t>(device, plan.worker, word->address))});
    }
    return waits;
}

}  // namespace tilesim

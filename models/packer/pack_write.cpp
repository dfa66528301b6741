#include <algorithm>
#include <cstring>

#include "models/packer/pack_flow.h"
#include "models/packer/pack_pipeline.h"
#include "models/state/pinned.h"

namespace tilesim {
namespace {

// Adding zero is not the same as doing nothing: it flushes denormals, for one.
void accumulate_zeros(Adder adder, uint32_t bytes, uint8_t* sums) {
    static constexpr std::array<uint8_t, 256> kZeros{};
    for (size_t done = 0; done < bytes; done += kZeros.size()) {
        accumulate(adder, std::span(kZeros).first(std::min(bytes - done, kZeros.size())), sums + done);
    }
}

[[gnu::noinline]] void add_or_pad(const PackJob::Output& output, const uint8_t* bytes, Adder adder, uint8_t* to) {
    if (adder != Adder::None) {
        accumulate(adder, {bytes, output.bytes}, to);
        accumulate_zeros(adder, output.zeros, to + output.bytes);
    } else {
        std::memcpy(to, bytes, output.bytes);
        std::memset(to + output.bytes, 0, output.zeros);
    }
}

}  // namespace

[[gnu::always_inline]] inline void PackPipeline::write_output(const PackJob::Output& output, const uint8_t* bytes,
                                                              Adder adder, const Issue& issue, Cycle now) {
    const uint32_t size = output.bytes + output.zeros;
    if (size == 0) {
        return;
    }
    if (!state_.l1.holds(output.address, size)) {
        return state_.events.report(now, issue, Rule::PackOutsideL1);
    }
    uint8_t* to = state_.l1.data() + output.address;
    if (adder == Adder::None && output.zeros == 0) [[likely]] {
        std::memcpy(to, bytes, size);
    } else {
        add_or_pad(output, bytes, adder, to);
    }
    state_.write_watch.written(output.address, size, now);
    if (state_.events.wants(interest::kOf<L1Packed>)) {
        state_.events.emit(L1Packed{now, issue, output.address, size});
    }
}

[[gnu::always_inline]] inline void PackPipeline::write_outputs(const PackJob& job, Cycle now) {
    write_output(job.exponents, job.packed.exponents.data(), Adder::None, job.issue, now);
    write_output(job.datums, job.packed.datums.data(), job.adder, job.issue, now);
}

[[gnu::noinline]] void PackPipeline::write_described(const PackJob& job, Cycle now) {
    const OpenStep step = pack_flow::wanted(state_) ? pack_flow::write(state_, job, now) : nullptr;
    write_outputs(job, now);
}

uint32_t PackPipeline::write_due(PackQueue& jobs, uint32_t converted, Cycle now) {
    for (; converted > 0; --converted) {
        PackJob& job = pinned(jobs.front());
        if (job.writes_at > now) {
            break;
        }
        if (job.tells_size) {
            state_.tdma.packers[job.packer].finish(job.issue.thread, job.told.tile, job.told.counts_header,
                                                   job.told.is_queued);
        }
        if (job.unusual.any() || !unsettled_.empty()) [[unlikely]] {
            write_unusual(job, now);
        } else if (pack_flow::wanted(state_)) {
            write_described(job, now);
        } else {
            write_outputs(job, now);
        }
        if (!job.has_sequel) {
            state_.busy.packer.finish(job.issue.thread, now);
        }
        jobs.pop();
    }
    return converted;
}

[[gnu::noinline]] void PackPipeline::write_unusual(PackJob& job, Cycle now) {
    if (job.unusual.sets_register) {
        return write_register(job, now);
    }
    if (job.unusual.moves_tile) {
        for (PackJob& earlier : unsettled_) {
            earlier.datums.address += job.moved_by;
            earlier.exponents.address += job.moved_by;
        }
    }
    if (job.datums.bytes + job.datums.zeros == 0 && !job.ends_tile) {
        return;
    }
    if (job.unusual.may_move) {
        return unsettled_.push_back(job);
    }
    for (const PackJob& earlier : unsettled_) {
        write_described(earlier, now);
    }
    unsettled_.clear();
    write_described(job, now);
    const OpenStep step =
        pack_flow::wanted(state_) && !job.compressed.empty() ? pack_flow::write_compressed(state_, job, now) : nullptr;
    for (const auto& [address, bytes] : job.compressed) {
        write_output({address, static_cast<uint32_t>(bytes.size())}, bytes.data(), Adder::None, job.issue, now);
    }
    job.compressed.clear();
}

}  // namespace tilesim

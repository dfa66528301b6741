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

// Has `fill` change bytes of L1.
template <typename Fill>
[[gnu::always_inline]] inline void write_l1(TensixState& state, uint32_t address, uint32_t size, const Issue& issue,
                                            Cycle now, Fill fill) {
    if (!state.l1.holds(address, size)) [[unlikely]] {
        return state.events.report(now, issue, Rule::PackOutsideL1);
    }
    fill(state.l1.data() + address);
    state.write_watch.written(address, size, now);
    if (state.events.wants(interest::kOf<L1Packed>)) {
        state.events.emit_wanted(L1Packed{now, issue, address, size});
    }
}

}  // namespace

[[gnu::flatten]] uint32_t PackPipeline::write_due(PackQueue& jobs, uint32_t converted, Cycle now) {
    TensixState& state = state_;
    for (; converted > 0; --converted) {
        PackJob& job = pinned(jobs.front());
        if (job.writes_at > now) {
            break;
        }
        if (job.tells_size) {
            state.tdma.packers[job.packer].finish(job.issue.thread, job.told.tile, job.told.counts_header,
                                                  job.told.is_queued);
        }
        const auto copy = [&](const PackJob::Output& output, const uint8_t* bytes) {
            write_l1(state, output.address, output.bytes, job.issue, now,
                     [&](uint8_t* to) { std::memcpy(to, bytes, output.bytes); });
        };
        if (job.is_plain && job.adder == Adder::None && (job.datums.zeros | job.exponents.zeros) == 0 &&
            unsettled_.empty() && !pack_flow::wanted(state)) [[likely]] {
            if (job.exponents.bytes != 0) {
                copy(job.exponents, job.packed.exponents.data());
            }
            copy(job.datums, job.packed.datums.data());
        } else {
            write_any(job, now);
        }
        if (!job.has_sequel) {
            state.busy.packer.finish(job.issue.thread, now);
        }
        jobs.pop();
    }
    return converted;
}

void PackPipeline::write_output(const PackJob::Output& output, const uint8_t* bytes, Adder adder, const Issue& issue,
                                Cycle now) {
    if (output.bytes + output.zeros == 0) {
        return;
    }
    write_l1(state_, output.address, output.bytes + output.zeros, issue, now, [&](uint8_t* to) {
        if (adder != Adder::None) {
            accumulate(adder, {bytes, output.bytes}, to);
            accumulate_zeros(adder, output.zeros, to + output.bytes);
        } else {
            std::memcpy(to, bytes, output.bytes);
            std::memset(to + output.bytes, 0, output.zeros);
        }
    });
}

void PackPipeline::write_outputs(const PackJob& job, Cycle now) {
    const OpenStep step = pack_flow::wanted(state_) ? pack_flow::write(state_, job, now) : nullptr;
    write_output(job.exponents, job.packed.exponents.data(), Adder::None, job.issue, now);
    write_output(job.datums, job.packed.datums.data(), job.adder, job.issue, now);
}

[[gnu::noinline]] void PackPipeline::write_any(PackJob& job, Cycle now) {
    job.unusual.any() || !unsettled_.empty() ? write_unusual(job, now) : write_outputs(job, now);
}

void PackPipeline::write_unusual(PackJob& job, Cycle now) {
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
        write_outputs(earlier, now);
    }
    unsettled_.clear();
    write_outputs(job, now);
    const OpenStep step =
        pack_flow::wanted(state_) && !job.compressed.empty() ? pack_flow::write_compressed(state_, job, now) : nullptr;
    for (const auto& [address, bytes] : job.compressed) {
        write_output({address, static_cast<uint32_t>(bytes.size())}, bytes.data(), Adder::None, job.issue, now);
    }
    job.compressed.clear();
}

}  // namespace tilesim

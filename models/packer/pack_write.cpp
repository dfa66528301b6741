#include <algorithm>
#include <cstring>

#include "models/packer/pack_pipeline.h"

namespace tilesim {
namespace {

// Adding zero is not the same as doing nothing: it flushes denormals, for one.
void accumulate_zeros(Adder adder, uint32_t bytes, uint8_t* sums) {
    static constexpr std::array<uint8_t, 256> kZeros{};
    for (size_t done = 0; done < bytes; done += kZeros.size()) {
        accumulate(adder, std::span(kZeros).first(std::min(bytes - done, kZeros.size())), sums + done);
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
    if (adder != Adder::None) {
        accumulate(adder, {bytes, output.bytes}, to);
        accumulate_zeros(adder, output.zeros, to + output.bytes);
    } else {
        std::memcpy(to, bytes, output.bytes);
        if (output.zeros != 0) {
            std::memset(to + output.bytes, 0, output.zeros);
        }
    }
    state_.write_watch.written(output.address, size, now);
    state_.events.emit(L1Packed{now, issue, output.address, size});
}

[[gnu::always_inline]] inline void PackPipeline::write_outputs(const PackJob& job, Cycle now) {
    write_output(job.exponents, job.packed.exponents.data(), Adder::None, job.issue, now);
    write_output(job.datums, job.packed.datums.data(), job.adder, job.issue, now);
}

void PackPipeline::write(PackJob& job, Cycle now) {
    if (job.unusual.any() || !unsettled_.empty()) {
        return write_unusual(job, now);
    }
    write_outputs(job, now);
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
    for (const auto& [address, bytes] : job.compressed) {
        write_output({address, static_cast<uint32_t>(bytes.size())}, bytes.data(), Adder::None, job.issue, now);
    }
    job.compressed.clear();
}

}  // namespace tilesim

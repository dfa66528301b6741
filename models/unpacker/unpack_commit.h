#pragma once

#include "models/unpacker/unpack_job.h"

namespace tilesim {

// The last stage: it reads L1, writes the register file and hands the bank over.
class UnpackWriter {
public:
    UnpackWriter(Src src, TensixState& state) : state_(state), src_(state.src[static_cast<unsigned>(src)]) {}

    // A bank that the job hands over is the matrix unit's from `done` on.
    void commit(const UnpackJob& job, Cycle now, Cycle done);

private:
    // A copy clears a bank of SrcB for every face and writes nothing else there, so most clears can be skipped.
    struct LastClear {
        UnpackJob::Filler filler = UnpackJob::Filler::Zero;
        uint32_t bank_writes = 0;
    };

    void write(const UnpackJob& job, Cycle now);
    void set_register(const UnpackJob& job, Cycle now);
    void clear(unsigned index, const UnpackJob& job, Cycle now);

    TensixState& state_;
    SrcFile& src_;
    std::array<LastClear, 2> last_clears_{};
};

}  // namespace tilesim

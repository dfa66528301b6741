#pragma once

#include <array>

#include "models/events/observer.h"
#include "models/sched/scheduler.h"

namespace tilesim {

struct SrcBank {
    static constexpr unsigned kRows = 64;

    std::array<WideRow, kRows> rows{};
    DataFormat tag = DataFormat::Float32;  // the implied format: what an unpacker last wrote
    BankOwner owner = BankOwner::Unpacker;
    Cycle owned_from = 0;  // the owner may use the bank from this cycle on
    uint32_t writes = 0;   // lets a reader tell that rows it has prepared are still current
};

// SrcA or SrcB: two banks that an unpacker and the matrix unit pass back and forth.
class SrcFile {
public:
    SrcFile(Src which, Scheduler& scheduler, const EventStream& events)
        : which(which), handed_over(scheduler), released(scheduler), events_(events) {}

    SrcBank& unpacker_bank() { return banks[unpacker_index]; }
    SrcBank& matrix_bank() { return banks[matrix_index]; }

    // The cycle from which a client has its current bank, or kNever while the other client has it.
    Cycle usable_from(BankOwner client) const {
        const SrcBank& bank = banks[client == BankOwner::Matrix ? matrix_index : unpacker_index];
        return bank.owner == client ? bank.owned_from : kNever;
    }
    Signal& gained_by(BankOwner client) { return client == BankOwner::Matrix ? handed_over : released; }

    void give(unsigned bank, BankOwner owner, Cycle from, Cycle now, Cause cause) {
        banks[bank].owner = owner;
        banks[bank].owned_from = from;
        announce(bank, now, cause);
        gained_by(owner).notify(from);
    }

    void set_tag(unsigned bank, DataFormat tag, Cycle now, Cause cause) {
        if (banks[bank].tag != tag) {
            banks[bank].tag = tag;
            announce(bank, now, cause);
        }
    }

    // Whoever changes rows calls this afterwards.
    void wrote(unsigned bank, unsigned first_row, unsigned rows, Cycle now, Cause cause) {
        ++banks[bank].writes;
        if (events_.tracing()) {
            for (unsigned row = first_row; row < first_row + rows; ++row) {
                events_.emit(SrcWritten{now, cause, which, bank, row, banks[bank].rows[row]});
            }
        }
    }

    const Src which;
    std::array<SrcBank, 2> banks{};
    unsigned unpacker_index = 0;
    unsigned matrix_index = 0;
    Signal handed_over;
    Signal released;

private:
    void announce(unsigned bank, Cycle now, Cause cause) const {
        events_.emit(BankChanged{now, cause, which, bank, banks[bank].owner, banks[bank].tag});
    }

    const EventStream& events_;
};

}  // namespace tilesim

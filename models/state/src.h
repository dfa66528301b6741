#pragma once

#include <array>

#include "models/events/observer.h"
#include "models/events/wait.h"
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

    // The bank that the unpacker's datums land in.
    unsigned written_index() const { return unpacker_index ^ write_skew; }
    SrcBank& unpacker_bank() { return banks[written_index()]; }
    SrcBank& matrix_bank() { return banks[matrix_index]; }

    // The cycle from which a client has its current bank, or kNever while the other client has it.
    Cycle usable_from(BankOwner client) const {
        const SrcBank& bank = banks[client == BankOwner::Matrix ? matrix_index : unpacker_index];
        return bank.owner == client ? bank.owned_from : kNever;
    }
    Signal& gained_by(BankOwner client) { return client == BankOwner::Matrix ? handed_over : released; }
    // Why a client that lacks its bank stalls.
    Stall stall_of(BankOwner client) const {
        if (client == BankOwner::Matrix) {
            return which == Src::A ? Stall::SrcAData : Stall::SrcBData;
        }
        return which == Src::A ? Stall::SrcASpace : Stall::SrcBSpace;
    }

    void give(unsigned bank, BankOwner owner, Cycle from, Cycle now, Cause cause) {
        banks[bank].owner = owner;
        banks[bank].owned_from = from;
        (owner == BankOwner::Matrix ? hand_overs : releases).note(now, cause.origin);
        announce(bank, now, cause);
        // An unpacker must see each release before the matrix unit moves on, however long a release takes to arrive.
        gained_by(owner).notify(owner == BankOwner::Unpacker ? now : from);
    }

    // Gives the unpacker's bank to the matrix unit. Straight after an unpack to Dst, only the index that hand-overs
    // use moves on, unless the same instruction has `written` the bank.
    void hand_over(bool written, Cycle from, Cycle now, Cause cause) {
        if (unpacked_to_dst && !written) [[unlikely]] {
            events_.report(now, cause, Rule::HandOverAfterUnpackToDst);
            write_skew ^= 1;
        }
        give(unpacker_index, BankOwner::Matrix, from, now, cause);
        unpacker_index ^= 1;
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
        if (events_.wants(interest::kRows)) {
            for (unsigned row = first_row; row < first_row + rows; ++row) {
                events_.emit_wanted(SrcWritten{now, cause, which, bank, row, banks[bank].rows[row]});
            }
        }
    }

    const Src which;
    std::array<SrcBank, 2> banks{};
    unsigned unpacker_index = 0;
    unsigned matrix_index = 0;
    unsigned write_skew = 0;
    bool unpacked_to_dst = false;   // by the latest UNPACR
    unsigned unpacking_thread = 0;  // the same
    DataFormat unpacked_format = DataFormat::Float32;
    // The unpacker's own counters, for each thread.
    std::array<uint32_t, kThreadCount> row_pointer{};
    std::array<uint32_t, kThreadCount> context_counter{};
    Signal handed_over;
    Signal released;
    Tally hand_overs;
    Tally releases;

private:
    void announce(unsigned bank, Cycle now, Cause cause) const {
        if (events_.wants(interest::kBanks)) {
            events_.emit_wanted(BankChanged{now, cause, which, bank, banks[bank].owner, banks[bank].tag});
        }
    }

    const EventStream& events_;
};

}  // namespace tilesim

#include "sim/trace/state_recorder.h"

#include <algorithm>

namespace tilesim {

void StateRecorder::on(const InstructionIssued& event) { stalls_[event.issue.thread].reset(); }

void StateRecorder::on(const ThreadStalled& event) {
    stalls_[event.thread] = {event.reason, event.waiting != nullptr ? std::optional(*event.waiting) : std::nullopt};
}

void StateRecorder::on(const DstWritten& event) {
    dst_rows_[event.row] = event.cells;
    dst_invalid_[event.row] = !event.valid;
}

void StateRecorder::on(const DstFlagsWritten& event) {
    std::fill_n(dst_invalid_.begin() + event.first_row, event.rows, !event.valid);
}

void StateRecorder::on(const SrcWritten& event) {
    src_rows_[(static_cast<unsigned>(event.src) * 2 + event.bank) * SrcBank::kRows + event.row] = event.datums;
}

void StateRecorder::on(const LregWritten& event) { lregs_[event.index] = event.lanes; }

void StateRecorder::on(const BankChanged& event) { banks_.insert_or_assign({event.src, event.bank}, event); }

void StateRecorder::on(const ConfigWritten& event) {
    const auto [place, added] = config_.insert_or_assign({event.per_thread, event.bank, event.word}, event);
    place->second.before = 0;
}

void StateRecorder::on(const GprWritten& event) { gprs_.insert_or_assign({event.thread, event.index}, event); }
void StateRecorder::on(const SemaphoreChanged& event) { semaphores_.insert_or_assign(event.index, event); }
void StateRecorder::on(const DebugFeaturesWritten& event) { debug_features_ = event.after; }

void StateRecorder::replay(Observer& observer, Cycle cycle) const {
    const Cause host = Origin{};
    const auto replay_all = [&](const auto& events) {
        for (auto [key, event] : events) {
            event.cycle = cycle;
            event.cause = host;
            observer.on(event);
        }
    };
    // Settings come first, because they say how to read the rows.
    replay_all(config_);
    if (debug_features_ != 0) {
        observer.on(DebugFeaturesWritten{cycle, host, 0, debug_features_});
    }
    replay_all(banks_);
    replay_all(semaphores_);
    replay_all(gprs_);
    for (const auto& [index, lanes] : lregs_) {
        observer.on(LregWritten{cycle, host, index, lanes});
    }
    for (uint32_t index = 0; index < src_rows_.size(); ++index) {
        if (const auto& datums = src_rows_[index]) {
            const uint32_t bank = index / SrcBank::kRows;
            observer.on(SrcWritten{cycle, host, static_cast<Src>(bank / 2), bank % 2, index % SrcBank::kRows, *datums});
        }
    }
    for (uint32_t row = 0; row < Dst::kRows;) {
        uint32_t end = row + 1;
        if (const auto& cells = dst_rows_[row]) {
            observer.on(DstWritten{cycle, host, row, *cells, !dst_invalid_[row]});
        } else if (dst_invalid_[row]) {
            while (end < Dst::kRows && dst_invalid_[end] && !dst_rows_[end]) {
                ++end;
            }
            observer.on(DstFlagsWritten{cycle, host, row, end - row, false});
        }
        row = end;
    }
    for (uint32_t thread = 0; thread < kThreadCount; ++thread) {
        if (const auto& stall = stalls_[thread]) {
            observer.on(ThreadStalled{cycle, thread, stall->reason, stall->waiting ? &*stall->waiting : nullptr});
        }
    }
}

}  // namespace tilesim

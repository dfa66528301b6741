#include "models/sched/write_watch.h"

namespace tilesim {

void WriteWatch::watch(Core core, std::span<const uint32_t> addresses) {
    const auto index = static_cast<unsigned>(core);
    watched_[index] = addresses;
    for (const uint32_t word : addresses) {
        pages_by_core_[index] |= pages_of(word, 4);
    }
    pages_ |= pages_by_core_[index];
}

void WriteWatch::forget(Core core) {
    watched_[static_cast<unsigned>(core)] = {};
    pages_by_core_[static_cast<unsigned>(core)] = 0;
    gather_pages();
}

void WriteWatch::stop_on_write(uint32_t address) {
    host_word_ = address & ~3U;
    gather_pages();
}

void WriteWatch::gather_pages() {
    pages_ = pages_of(host_word_, 4);
    for (const Pages pages : pages_by_core_) {
        pages_ |= pages;
    }
}

bool WriteWatch::is_among_watched(uint32_t word) const {
    return word == host_word_ ||
           std::ranges::any_of(watched_, [word](auto words) { return std::ranges::count(words, word) != 0; });
}

void WriteWatch::wake_watchers(uint32_t address, uint32_t bytes, Cycle cycle) {
    const auto covers = [first = address & ~3U, span = bytes + (address & 3)](uint32_t word) {
        return word - first < span;
    };
    for (unsigned core = 0; core < kCoreCount; ++core) {
        for (const uint32_t word : watched_[core]) {
            if (covers(word)) {
                scheduler_.wake(ActorId::Brisc + core, cycle);
            }
        }
    }
    if (covers(host_word_)) {
        stopped_at_ = std::min(stopped_at_, cycle);
        scheduler_.stop_after(cycle);
    }
}

}  // namespace tilesim

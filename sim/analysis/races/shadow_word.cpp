#include "sim/analysis/races/shadow_word.h"

namespace tilesim::races {
namespace {

void drop_empty(auto& entries) {
    std::erase_if(entries, [](const auto& entry) { return entry.bits == 0; });
}

}  // namespace

void ShadowWord::read(const Moment& now, uint32_t bits, std::vector<Conflict>& found) {
    uint32_t unsure = bits;
    for (const Use& write : writes_) {
        unsure &= now.follows(write.step) ? ~write.bits : ~0U;
    }
    for (const Use& write : writes_) {
        if ((write.changed & unsure) != 0) {
            found.push_back({write.step, now.step, true, false, write.changed & unsure});
        }
    }
    for (Conflict& conflict : contested_) {
        if ((conflict.bits & bits) != 0) {
            found.emplace_back(conflict).bits &= bits;
            conflict.bits &= ~bits;
        }
    }
    drop_empty(contested_);
    const auto is_same = [&](const Use& read) { return read.bits == bits && read.step.lane == now.step.lane; };
    const auto same = std::ranges::find_if(reads_, is_same);
    (same != reads_.end() ? *same : reads_.emplace_back()) = {now.step, bits};
}

void ShadowWord::write(const Moment& now, uint32_t bits, uint32_t changed, std::vector<Conflict>& found) {
    for (Use& read : reads_) {
        if ((read.bits & changed) != 0 && !now.follows(read.step)) {
            found.push_back({read.step, now.step, false, true, read.bits & changed});
        }
        read.bits &= ~changed;
    }
    drop_empty(reads_);
    for (Conflict& conflict : contested_) {
        conflict.bits &= now.follows(conflict.first) && now.follows(conflict.second) ? ~bits : ~0U;
    }
    drop_empty(contested_);
    for (Use& write : writes_) {
        if ((write.bits & changed) != 0 && !now.follows(write.step)) {
            const auto is_same = [&](const Conflict& each) {
                return each.first.lane == write.step.lane && each.second.lane == now.step.lane &&
                       each.bits == (write.bits & changed);
            };
            std::erase_if(contested_, is_same);
            contested_.push_back({write.step, now.step, true, true, write.bits & changed});
        }
        // A lane's repeats replace one another. The write that made the change stays, for readers to be checked
        // against.
        write.bits &= ~changed & (write.step.lane == now.step.lane ? ~bits | write.changed : ~0U);
        write.changed &= write.bits;
    }
    drop_empty(writes_);
    writes_.push_back({now.step, bits, changed});
}

}  // namespace tilesim::races

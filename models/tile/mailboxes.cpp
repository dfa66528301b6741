#include "models/tile/mailboxes.h"

#include <fmt/core.h>

namespace tilesim {
namespace {

unsigned other_end(uint32_t address) { return (address - Mailboxes::kAddress) / Mailboxes::kBytesEach; }

}  // namespace

Reply Mailboxes::load(const Access& access) {
    const unsigned sender = other_end(access.address);
    auto& box = boxes_[sender][static_cast<unsigned>(access.client)];
    if ((access.address & kAsksIfAnyWaits) != 0) {
        return Reply::done(box.empty() ? 0 : 1);
    }
    if (box.empty()) {
        return Reply::again_on(changed_, access.client);
    }
    const uint32_t value = box.front();
    box.pop();
    --unread_[sender];
    announce(access.cycle);
    return Reply::fleeting(value);
}

Reply Mailboxes::store(const Access& access, uint32_t value) {
    const auto sender = static_cast<unsigned>(access.client);
    if (unread_[sender] == kWordsPerSender) {
        return Reply::again_on(changed_, access.client);
    }
    boxes_[sender][other_end(access.address)].push(value);
    ++unread_[sender];
    announce(access.cycle);
    return Reply::done();
}

std::string Mailboxes::describe(uint32_t address) const {
    return fmt::format("its mailbox with {}", name_of(static_cast<Core>(other_end(address))));
}

void Mailboxes::announce(Cycle cycle) {
    changed_.notify(cycle + 1);
    state_.write_watch.written(kAddress, kCores * kBytesEach, cycle);
}

}  // namespace tilesim

#pragma once

#include "firmware/launch_message.h"
#include "models/events/wait.h"
#include "sim/run/checks/check.h"

namespace tilesim {

// Follows the page counts of the circular buffers, and reports counts that do not fit a buffer.
class PageLedger : public Check {
public:
    // Each `count` is of pages, and does not wrap.
    struct Account {
        Tally pushed;
        Tally popped;
        uint32_t pages = 0;
    };
    struct Counter {
        unsigned cb;
        bool counts_pushes;
    };

    using Check::Check;
    using Check::on;
    Interests interests() const override { return interest::kStreams; }
    void on(const StreamWritten& event) override;

    const Account& account(unsigned cb) const { return accounts_[cb]; }
    std::optional<Counter> counter_at(uint32_t address) const {
        constexpr uint32_t kStep = firmware::stream_word(1, 0) - firmware::stream_word(0, 0);
        const uint32_t offset = address - first_counter_;
        return offset / kStep < buffers_ && (offset % kStep == 0 || offset % kStep == to_pushes_)
                   ? std::optional(Counter{offset / kStep, offset % kStep == to_pushes_})
                   : std::nullopt;
    }

private:
    void on_begin() override;
    void report_overrun(const StreamWritten& event, Counter counter);

    std::array<Account, firmware::circular_buffer_count> accounts_;
    uint32_t first_counter_ = 0;
    uint32_t to_pushes_ = 0;  // from a buffer's count of pops
    uint32_t buffers_ = 0;    // none unless the plan has them
};

}  // namespace tilesim

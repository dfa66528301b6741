#include "models/tile/timestamper.h"

#include <cstring>
#include <span>
#include <utility>

#include "models/events/unmodelled.h"
#include "models/state/tensix_state.h"

namespace tilesim {
namespace {

constexpr uint32_t kHeldInReset = 1U << 31;
constexpr unsigned kOverflowShift = 4;

// By the low three bits of an event's header: its size in words, or 0 where they mean nothing.
constexpr std::array<unsigned, 8> kEventWords{4, 2, 1, 2, 3, 0, 0, 3};
constexpr uint32_t kFlushBits = 3;

}  // namespace

Reply Timestamper::load(const Access& access) {
    switch (const unsigned word = (access.address - kAddress) / 4) {
        case kLow: words_[kLatchedHigh] = clock_at(access) >> 32; return Reply::fleeting(clock_at(access));
        case kHigh: return Reply::fleeting(clock_at(access) >> 32);
        case kStatus: return Reply::fleeting(status());
        default: return Reply::fleeting(words_[word]);
    }
}

Reply Timestamper::store(const Access& access, uint32_t value) {
    switch (const unsigned word = (access.address - kAddress) / 4) {
        case kLow: words_[kLatchedHigh] = clock_at(access) >> 32; break;
        case kHigh:
        case kLatchedHigh: break;
        case kEvent: record(access, value); break;
        case kStatus:
            for (Buffer& buffer : buffers_) {
                if ((value & 1) != 0) {
                    buffer.lines = 0;
                    buffer.is_full = false;
                }
                buffer.has_overflowed &= (value >> kOverflowShift & 1) == 0;
                value >>= 1;
            }
            break;
        default: words_[word] = value;
    }
    if ((words_[kControl] & kHeldInReset) != 0) {
        buffers_ = {{{buffers_[0].lines}, {buffers_[1].lines}}};
        line_ = {};
        filled_ = event_words_ = 0;
    }
    return Reply::done();
}

uint32_t Timestamper::status() const {
    const std::array<uint32_t, 5> fill_by_size{0, filled_ << 9, filled_ / 2 << 8, (4 - filled_) % 4 << 11, 0};
    uint32_t bits = fill_by_size[event_words_] | buffers_[0].lines << 14;
    for (unsigned index = 0; index < buffers_.size(); ++index) {
        bits |= (uint32_t{buffers_[index].is_full} | uint32_t{buffers_[index].has_overflowed} << kOverflowShift)
                << index;
    }
    return bits;
}

void Timestamper::record(const Access& access, uint32_t header) {
    const unsigned size = kEventWords[header % kEventWords.size()];
    if (size == 0 || (event_words_ != 0 && event_words_ != size)) {
        throw Unmodelled("a timestamp of no defined size, or of another size than those not yet flushed, is undefined",
                         access.cause.origin);
    }
    event_words_ = size;
    if ((header & kFlushBits) == kFlushBits) {
        write_line(access);
        return;
    }
    const auto low = static_cast<uint32_t>(clock_at(access));
    const std::array<uint32_t, 4> event{size == 1 ? (header & 0xFFFF) | low >> 5 << 16 : header, low,
                                        static_cast<uint32_t>(clock_at(access) >> 32), 0};
    for (const uint32_t word : std::span(event).first(size)) {
        line_[filled_++] = word;
        if (filled_ == line_.size()) {
            write_line(access);
        }
    }
}

void Timestamper::write_line(const Access& access) {
    const std::array<uint32_t, 4> line = std::exchange(line_, {});
    filled_ = event_words_ = 0;
    const auto is_on = [this](unsigned index) { return (words_[kControl] >> index & 1) != 0; };
    for (unsigned index = 0; index < buffers_.size(); ++index) {
        Buffer& buffer = buffers_[index];
        const uint64_t next = uint64_t{words_[kBounds + 2 * index]} + buffer.lines;
        const uint32_t last = words_[kBounds + 2 * index + 1];
        if (!is_on(index) || next > last) {
            continue;
        }
        if (!state_.l1.holds(next * sizeof line, sizeof line)) {
            throw Unmodelled("a timestamp buffer outside L1 is undefined", access.cause.origin);
        }
        std::memcpy(state_.l1.data() + next * sizeof line, line.data(), sizeof line);
        state_.write_watch.written(next * sizeof line, sizeof line, access.cycle);
        ++buffer.lines;
        buffer.is_full |= next == last;
        return;
    }
    for (unsigned index = 0; index < buffers_.size(); ++index) {
        buffers_[index].has_overflowed |= is_on(index);
    }
}

}  // namespace tilesim

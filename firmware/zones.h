// The macros of tt-metal's device profiler. Like the vendor's, a zone costs two reads of the clock and four stores to
// L1.
#pragma once

#include "firmware/hardware.h"
#include "firmware/zone_log.h"

extern "C" {
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker script defines them
extern tilesim::firmware::ZoneRecord __zone_log[], __zone_log_spare[];
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
[[gnu::used]] inline tilesim::firmware::ZoneState tilesim_zone_state;
}

namespace tilesim::firmware {

ALWI uint32_t zone_head(Mark mark, const char* site) {
    return reinterpret_cast<uintptr_t>(site) + (static_cast<uint32_t>(mark) << mark_shift);
}

// Marks for which the log has no room all go to one spare record at its end.
ALWI volatile ZoneRecord& append_mark(Mark mark, const char* site) {
    const uint32_t index = static_cast<volatile ZoneState&>(tilesim_zone_state).marks;
    const uint32_t spare = __zone_log_spare - __zone_log;
    static_cast<volatile ZoneState&>(tilesim_zone_state).marks = index + 1;
    volatile ZoneRecord& record = __zone_log[index < spare ? index : spare];
    record.head = zone_head(mark, site);
    record.clock = word_at(wall_clock_low_register);
    return record;
}

ALWI volatile ZoneRecord* append_value(Mark mark, const char* site, uint64_t value) {
    volatile ZoneRecord& record = append_mark(mark, site);
    record.low = value;
    record.high = value >> 32;
    return &record;
}

class ScopedZone {
public:
    ALWI explicit ScopedZone(const char* site) : site_(site), record_(append_mark(Mark::Open, site)) {}
    ScopedZone(const ScopedZone&) = delete;
    ScopedZone& operator=(const ScopedZone&) = delete;
    ALWI ~ScopedZone() {
        record_.low = word_at(wall_clock_low_register);
        record_.head = zone_head(Mark::Closed, site_);
    }

private:
    const char* site_;
    volatile ZoneRecord& record_;
};

// Adds its cycles to one of a core's two sums, which takes the name of the first zone that does so.
class SummedZone {
public:
    ALWI SummedZone(const char* site, uint32_t& total) {
        if (total == 0) {
            total = reinterpret_cast<uintptr_t>(append_value(Mark::Total, site, 0));
        }
        record_ = reinterpret_cast<volatile ZoneRecord*>(total);
        start_ = word_at(wall_clock_low_register);
    }
    SummedZone(const SummedZone&) = delete;
    SummedZone& operator=(const SummedZone&) = delete;
    ALWI ~SummedZone() {
        const uint32_t cycles = word_at(wall_clock_low_register) - start_;
        record_->low = record_->low + cycles;
    }

private:
    volatile ZoneRecord* record_;
    uint32_t start_;
};

}  // namespace tilesim::firmware

// In a build on tt-metal, these replace its own.
#undef DeviceZoneScopedN
#undef DeviceZoneScopedMainN
#undef DeviceZoneScopedMainChildN
#undef DeviceZoneScopedSumN1
#undef DeviceZoneScopedSumN2
#undef DeviceTimestampedData
#undef DeviceRecordEvent

#define TILESIM_LINE_TEXT(token) #token
#define TILESIM_SITE_AT(name, line) name "\0" __FILE__ "\0" TILESIM_LINE_TEXT(line)
#define TILESIM_SITE(name) TILESIM_SITE_AT(name, __LINE__)
#define TILESIM_PASTE(first, second) first##second
#define TILESIM_ZONE_VARIABLE(line) TILESIM_PASTE(tilesim_zone_, line)

// Firmware's own zones have no place in the source.
#define TILESIM_FIRMWARE_ZONE(name) const ::tilesim::firmware::ScopedZone firmware_zone(name "\0\0")

#ifdef TILESIM_NO_ZONES
#define DeviceZoneScopedN(name)
#define DeviceTimestampedData(name, data) static_cast<void>(sizeof(data));
#define DeviceRecordEvent(id) static_cast<void>(sizeof(id));
#else
#define DeviceZoneScopedN(name) \
    const ::tilesim::firmware::ScopedZone TILESIM_ZONE_VARIABLE(__LINE__)(TILESIM_SITE(name));
#define DeviceTimestampedData(name, data) \
    { ::tilesim::firmware::append_value(::tilesim::firmware::Mark::Data, TILESIM_SITE(name), data); }
#define DeviceRecordEvent(id) ::tilesim::firmware::append_value(::tilesim::firmware::Mark::Event, TILESIM_SITE(""), id);
#endif
#define DeviceZoneScopedMainN(name) DeviceZoneScopedN(name)
#define DeviceZoneScopedMainChildN(name) DeviceZoneScopedN(name)

// tt-metal's own headers use the sums, so as on a card they count only on request.
#ifdef TT_METAL_PROFILER_SUM
#define TILESIM_SUM(name, index) \
    const ::tilesim::firmware::SummedZone tilesim_sum_##index(TILESIM_SITE(name), tilesim_zone_state.totals[index]);
#else
#define TILESIM_SUM(name, index)
#endif
#define DeviceZoneScopedSumN1(name) TILESIM_SUM(name, 0)
#define DeviceZoneScopedSumN2(name) TILESIM_SUM(name, 1)

#include "sim/device/buffer_tables.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

#include "firmware/launch_message.h"
#include "models/control/streams.h"

namespace tilesim {

namespace {

// The host writes one of these for each index, up to the last that is in use.
struct Entry {
    uint32_t address;
    uint32_t bytes;
    uint32_t pages;
    uint32_t page_bytes;
};

constexpr size_t kMostTableBytes = 2048;
constexpr uint32_t kAlignment = 16;

}  // namespace

BufferTables::BufferTables(Chip& chip) : l1_bytes_(chip.spec().l1_bytes) {
    for (const Coordinate worker : chip.live()) {
        chip.attach(worker, *this);
    }
}

// Firmware clears the counts of all buffers as it boots, which shows where they begin.
void BufferTables::on(const StreamWritten& event) {
    if (event.value == 0 && event.cause.origin.core == Core::Trisc0) {
        const uint32_t stream = (event.address - streams::kAddress) / streams::kBytesEach;
        first_stream_ = std::min(stream, first_stream_.value_or(stream));
    }
    if (has_counted_ |= event.value != 0 && first_stream_) {
        interests_changed();
    }
}

void BufferTables::note_write(Coordinate worker, std::span<const uint8_t> bytes) {
    std::vector<Buffer> buffers;
    const size_t entries = bytes.size() > kMostTableBytes ? 0 : bytes.size() / sizeof(Entry);
    for (unsigned cb = 0; cb < std::min<size_t>(entries, firmware::circular_buffer_count); ++cb) {
        Entry entry{};
        std::memcpy(&entry, &bytes[cb * sizeof entry], sizeof entry);
        if ((entry.address | entry.bytes | entry.pages | entry.page_bytes) == 0) {
            continue;
        }
        if (entry.address < kMostTableBytes || entry.address % kAlignment != 0 || entry.bytes == 0 ||
            uint64_t{entry.pages} * entry.page_bytes != entry.bytes ||
            uint64_t{entry.address} + entry.bytes > l1_bytes_) {
            return;
        }
        buffers.push_back({.name = fmt::format("c_{}", cb),
                           .cb = cb,
                           .pages = entry.pages,
                           .address = entry.address,
                           .stride = entry.page_bytes});
    }
    if (!buffers.empty()) {
        tables_[worker] = std::move(buffers);
    }
}

BufferTable BufferTables::take(Coordinate worker) {
    std::vector<Buffer> buffers = std::exchange(tables_[worker], {});
    return first_stream_ ? BufferTable{std::move(buffers), *first_stream_} : BufferTable();
}

}  // namespace tilesim

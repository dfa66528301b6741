#include "sim/device/capture.h"

#include <cstring>

#include "models/events/core_events.h"
#include "models/tile/tile_state.h"
#include "sim/device/worker_view.h"

namespace tilesim {

namespace {

constexpr size_t kPageBytes = 4096;

std::vector<Excerpt> used_pages(Coordinate place, std::span<const uint8_t> l1) {
    static constexpr std::array<uint8_t, kPageBytes> kZeros{};
    std::vector<Excerpt> images;
    for (size_t address = 0; address < l1.size(); address += kPageBytes) {
        const auto page = l1.subspan(address, std::min(kPageBytes, l1.size() - address));
        if (std::memcmp(page.data(), kZeros.data(), page.size()) != 0) {
            if (images.empty() || images.back().address + images.back().bytes.size() != address) {
                images.push_back({place, address});
            }
            images.back().bytes.append(page.begin(), page.end());
        }
    }
    return images;
}

}  // namespace

Capture::~Capture() {
    for (const Worker& worker : workers_) {
        WorkerView(chip_, worker.record.place).detach(worker);
    }
}

void Capture::add(const LaunchRecord::Worker& record, std::shared_ptr<const WorkerCode> code,
                  const BufferTable& table) {
    Worker& worker = workers_.emplace_back();
    worker.capture = this;
    worker.record = record;
    worker.code = std::move(code);
    worker.table = table;
    worker.state = save_state(chip_.tile(record.place));
    worker.l1 = used_pages(record.place, WorkerView(chip_, record.place).l1());
    footprint_.leave_out(record.place);
    chip_.attach(record.place, worker);
}

void Capture::Worker::on(const NocTransferred& event) {
    const auto note = [&](Coordinate place) {
        if (event.is_atomic) {
            capture->footprint_.note(place, event.remote_address, event.bytes, false);
        }
        capture->footprint_.note(place, event.remote_address, event.bytes, event.write);
    };
    if (event.remote == event.remote_end) {
        note(event.remote);
        return;
    }
    const auto [left, right] = std::minmax(event.remote.x, event.remote_end.x);
    const auto [top, bottom] = std::minmax(event.remote.y, event.remote_end.y);
    for (const Coordinate place : capture->spec_.workers) {
        if (left <= place.x && place.x <= right && top <= place.y && place.y <= bottom) {
            note(place);
        }
    }
}

void Capture::Worker::on(const L1Packed& event) {
    packed += Ranges::interval_type::right_open(event.address, event.address + event.bytes);
}

void Capture::Worker::on(const CoreAccessed& event) {
    const bool is_resident = record.has_resident && event.origin.core == Core::Brisc;
    if (event.is_store && event.address < capture->spec_.l1_bytes && !is_resident) {
        last_stores[event.origin.core] = event.address & ~3U;
    }
}

}  // namespace tilesim

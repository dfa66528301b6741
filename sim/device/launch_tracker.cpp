#include "sim/device/launch_tracker.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "firmware/launch_message.h"
#include "models/chip/idle_time.h"
#include "sim/device/worker_view.h"

namespace tilesim {

namespace {

// tt-metal's go message is one word with the signal in its highest byte. Only its address varies between releases.
constexpr uint32_t kSignal = 0xFF000000;
constexpr uint32_t kSignalInit = 0x40000000;
constexpr uint32_t kSignalGo = 0x80000000;

constexpr size_t kMostMessageBytes = 64;
constexpr Cycle kSlice = 1 << 15;
constexpr Cycle kCommandSlice = 1 << 13;  // ample for firmware to notice a command, or to get back to its wait
constexpr Cycle kMostParkingCycles = 20;  // tt-exalens starts idle cores on a jump to itself
// A program that need not end gets this far before the host is let in again.
constexpr Cycle kLongestWait = 1 << 22;

uint32_t word_in(std::span<const uint8_t> bytes, size_t offset) {
    uint32_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    return word;
}

bool has_ended(const LaunchRecord::Worker& worker) { return worker.end.has_value(); }

}  // namespace

LaunchTracker::LaunchTracker(Chip& chip, const ChipSpec& spec, LaunchListener& listener, Cycle most_cycles)
    : chip_(chip),
      spec_(spec),
      listener_(listener),
      most_cycles_(most_cycles),
      grid_{spec.grid_size, 0},
      workers_(size_t{spec.grid_size.x} * spec.grid_size.y) {
    for (const Coordinate place : spec.workers) {
        workers_[grid_.index_of(place)].exists = true;
    }
}

LaunchTracker::Worker* LaunchTracker::worker_at(Coordinate place) {
    Worker* worker = grid_.holds(place) ? &workers_[grid_.index_of(place)] : nullptr;
    return worker != nullptr && worker->exists ? worker : nullptr;
}

LaunchRecord::Worker* LaunchTracker::member_at(Coordinate place) {
    if (!running_) {
        return nullptr;
    }
    const auto member = std::ranges::find(running_->workers, place, &LaunchRecord::Worker::place);
    return member == running_->workers.end() ? nullptr : &*member;
}

void LaunchTracker::note_write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes) {
    const bool is_worker = worker_at(tile) != nullptr;
    if (is_worker && address == firmware::soft_reset_register && bytes.size() >= 4) {
        note_reset(tile, word_in(bytes, 0));
    } else if (is_worker && address < spec_.l1_bytes && bytes.size() <= spec_.l1_bytes - address) {
        note_l1_write(tile, address, bytes);
    }
    patience_.reset();
    stalled_.reset();
    has_proof_ = false;
    last_host_write_ = chip_.now();
    register_reads_ = 0;
    last_read_a_register_ = false;
}

void LaunchTracker::note_read(Coordinate tile, uint64_t address, size_t bytes) {
    last_read_a_register_ = worker_at(tile) != nullptr && address >= spec_.l1_bytes;
    if (stalled_ && !last_read_a_register_) {
        const LaunchRecord::Worker* member = member_at(tile);
        const bool is_go_word = member != nullptr && member->done && member->done->address + 3 - address < bytes;
        if (!is_go_word || !member->end) {
            patience_.note_read(tile, address, is_go_word);
        }
    }
}

void LaunchTracker::note_reset(Coordinate place, uint32_t value) {
    uint32_t before = 0;
    chip_.read(place, firmware::soft_reset_register, {reinterpret_cast<uint8_t*>(&before), sizeof before});
    uint32_t cores = 0;
    for (const CoreSpec& core : spec_.cores) {
        cores |= 1U << core.soft_reset_bit;
    }
    if (const LaunchRecord::Worker* member = member_at(place); member != nullptr && (value & ~before & cores) != 0) {
        abandon();
    }
    Worker& worker = *worker_at(place);
    if ((value >> spec_.core(Core::Brisc).soft_reset_bit & 1) != 0) {
        worker.has_resident = false;
        worker.go_word.reset();
    }
    if ((value & cores) == cores) {
        std::erase_if(armed_.workers, [&](const LaunchRecord::Worker& each) { return each.place == place; });
    } else if ((before & ~value & cores) != 0) {
        arm(Start::Reset, {.place = place});
    }
}

void LaunchTracker::note_l1_write(Coordinate place, uint32_t address, std::span<const uint8_t> bytes) {
    Worker& worker = *worker_at(place);
    const bool is_message = bytes.size() <= kMostMessageBytes;
    for (uint32_t offset = 0; is_message && address % 4 == 0 && offset + 4 <= bytes.size(); offset += 4) {
        const uint32_t word = word_in(bytes, offset);
        if (word == kSignalInit && !worker.go_word && (offset == 0 || worker.init_word != address)) {
            worker.init_word = address + offset;
        } else if ((word & kSignal) == kSignalGo && worker.go_word &&
                   (worker.go_word == address + offset ||
                    (bytes.size() == 4 && WorkerView(chip_, place).brisc_polls(address)))) {
            arm(Start::GoMessage, {.place = place, .done = WordValue{address + offset, word & ~kSignal}});
            return;
        }
    }
    if (worker.go_word) {
        return;
    }
    // A BRISC that runs on alone while the host writes to it takes commands, as the one of tt-llk's tests does.
    if (LaunchRecord::Worker* member = member_at(place);
        member != nullptr && !member->end &&
        WorkerView(chip_, place).activity(false) == WorkerView::Activity::Finished) {
        worker.has_resident = true;
        member->end = chip_.now();
        if (std::ranges::all_of(running_->workers, has_ended)) {
            end(End::Finished);
        }
    }
    if (worker.has_resident && is_message) {
        arm(Start::HostWrite, {.place = place});
    }
}

void LaunchTracker::arm(Start how, LaunchRecord::Worker worker) {
    armed_.started_by = armed_.workers.empty() ? how : std::min(armed_.started_by, how);
    std::erase_if(armed_.workers, [&](const LaunchRecord::Worker& each) { return each.place == worker.place; });
    armed_.workers.push_back(worker);
}

void LaunchTracker::begin_armed() {
    if (running_ && (running_->started_by == Start::GoMessage) != (armed_.started_by == Start::GoMessage)) {
        abandon();
    }
    if (!running_) {
        const auto awaits_answer = [this](const LaunchRecord::Worker& worker) {
            const std::optional<uint32_t> word = worker_at(worker.place)->init_word;
            return word && WorkerView(chip_, worker.place).word(*word) == kSignalInit;
        };
        running_ = {.started_by = armed_.started_by,
                    .may_be_boot = armed_.workers.size() > 1 && std::ranges::all_of(armed_.workers, awaits_answer),
                    .start = chip_.now()};
    }
    const size_t first_new = running_->workers.size();
    for (LaunchRecord::Worker& worker : armed_.workers) {
        if (running_->started_by == Start::GoMessage && !worker.done) {
            continue;  // nothing would tell when it is done
        }
        worker.start = chip_.now();
        worker.has_resident = worker_at(worker.place)->has_resident;
        worker.retired = WorkerView(chip_, worker.place).retired_without_brisc();
        if (worker.done) {
            chip_.stop_on_write(worker.place, worker.done->address);
        }
        if (LaunchRecord::Worker* member = member_at(worker.place)) {
            member->end.reset();
            member->done = worker.done;
        } else {
            running_->workers.push_back(worker);
        }
    }
    armed_.workers.clear();
    if (running_->workers.size() != first_new) {
        listener_.begin(*running_, first_new);
    }
}

bool LaunchTracker::settle() {
    if (!armed_.workers.empty()) {
        // A host reads a core's reset register to change it, between the cores of one launch too.
        constexpr unsigned kMostRegisterReads = 3;
        if (last_read_a_register_ && ++register_reads_ <= kMostRegisterReads) {
            return false;
        }
        begin_armed();
    }
    if (!running_) {
        come_to_rest();
        return false;
    }
    const bool has_go_words = running_->started_by == Start::GoMessage;
    if (stalled_ && (has_go_words ? patience_.waits_for_go_word() : patience_.waits_for_some_word())) {
        end(*stalled_);
        return false;
    }
    return has_go_words ? follow_go_messages() : follow_cores();
}

bool LaunchTracker::follow_go_messages() {
    const Cycle limit = running_->start + most_cycles_;
    const bool is_alive = chip_.run(std::min(kSlice, limit - std::min(limit, chip_.now())));
    for (const Chip::WatchedWrite& write : chip_.watched_writes()) {
        LaunchRecord::Worker* worker = member_at(write.tile);
        if (worker != nullptr && worker->done &&
            (WorkerView(chip_, write.tile).word(worker->done->address) & kSignal) == 0) {
            worker->end = worker->end.value_or(write.cycle + 1);
        }
    }
    if (std::ranges::all_of(running_->workers, has_ended)) {
        come_to_rest();
        end(End::Finished);
        return false;
    }
    if (is_proven_stuck() || !is_alive) {
        return stall(End::Deadlock);
    }
    if (chip_.now() >= limit) {
        end(End::CycleLimit);
        return false;
    }
    return true;
}

bool LaunchTracker::follow_cores() {
    using Activity = WorkerView::Activity;
    const bool is_alive = chip_.run(running_->started_by == Start::HostWrite ? kCommandSlice : kSlice);
    bool is_incidental = true;
    bool is_parking = true;
    bool is_running = false;
    for (LaunchRecord::Worker& worker : running_->workers) {
        const WorkerView view(chip_, worker.place);
        if (has_firmware_answered(worker.place)) {
            worker.end = worker.end.value_or(chip_.now());
            continue;
        }
        is_incidental &= worker.has_resident && view.retired_without_brisc() == worker.retired;
        const Activity activity = worker.end ? Activity::Finished : view.activity(!worker.has_resident);
        if (activity == Activity::Finished && !worker.end) {
            worker.end = std::clamp(view.reached(!worker.has_resident), worker.start, chip_.now());
        }
        is_parking &= worker.end && *worker.end - worker.start < kMostParkingCycles;
        is_running |= activity == Activity::Running;
    }
    if (std::ranges::all_of(running_->workers, has_ended)) {
        come_to_rest();
        end(is_incidental || is_parking ? End::Incidental : End::Finished);
        return false;
    }
    const bool has_resident = std::ranges::any_of(running_->workers, &LaunchRecord::Worker::has_resident);
    if (is_proven_stuck() || !is_alive || (has_resident && !is_running)) {
        return stall(End::Deadlock);
    }
    if (chip_.now() - running_->start >= most_cycles_) {
        return stall(End::CycleLimit);
    }
    stalled_.reset();
    patience_.reset();
    return chip_.now() - last_host_write_ < kLongestWait;
}

// tt-metal's firmware clears the signal when it has started, and then waits for go messages there.
bool LaunchTracker::has_firmware_answered(Coordinate place) {
    Worker& worker = *worker_at(place);
    if (const WorkerView view(chip_, place); !worker.go_word && worker.init_word && view.word(*worker.init_word) == 0 &&
                                             view.activity(false) == WorkerView::Activity::Waiting) {
        worker.go_word = std::exchange(worker.init_word, std::nullopt);
    }
    return worker.go_word.has_value();
}

bool LaunchTracker::stall(End how) {
    stalled_ = how;
    return false;
}

// So that the last writes land, and the next launch starts from the same standstill, however often the host reads.
void LaunchTracker::come_to_rest() {
    for (const Cycle until = chip_.now() + kCommandSlice; chip_.now() < until && chip_.run(until - chip_.now());) {
    }
    idle_into_first_phase(chip_);
}

void LaunchTracker::end(End how) {
    stalled_.reset();
    has_proof_ = false;
    patience_.reset();
    if (std::optional<LaunchRecord> launch = std::exchange(running_, std::nullopt)) {
        for (const LaunchRecord::Worker& worker : launch->workers) {
            launch->end = std::max(launch->end, worker.end.value_or(chip_.now()));
        }
        listener_.end(*launch, how);
    }
}

// Many programs end in a loop that waits or counts, and are simply reset. Only a stalled Tensix program has hung.
void LaunchTracker::abandon() {
    if (running_) {
        const bool has_hung = running_->started_by == Start::GoMessage ||
                              std::ranges::any_of(running_->workers, [this](const LaunchRecord::Worker& worker) {
                                  return stalled_ && WorkerView(chip_, worker.place).has_waiting_thread();
                              });
        end(has_hung ? End::Abandoned : End::Finished);
    }
}

}  // namespace tilesim

#pragma once

#include <span>

#include "models/chip/chip.h"
#include "models/noc/routes.h"
#include "sim/device/host_patience.h"
#include "sim/device/launch_record.h"

namespace tilesim {

// Runs the chip, and tells from what the host and the cores do when a launch begins and ends.
class LaunchTracker {
public:
    LaunchTracker(Chip& chip, const ChipSpec& spec, LaunchListener& listener, Cycle most_cycles);

    // Call these before the access.
    void note_write(Coordinate tile, uint64_t address, std::span<const uint8_t> bytes);
    void note_read(Coordinate tile, uint64_t address, size_t bytes);

    bool settle();  // as Card::settle
    bool is_worker(Coordinate place) { return worker_at(place) != nullptr; }

    // Ends the launch that is under way, if there is one.
    void end(LaunchRecord::End how);
    void abandon();

private:
    using Start = LaunchRecord::Start;
    using End = LaunchRecord::End;

    struct Worker {
        bool exists = false;
        bool has_resident = false;
        std::optional<uint32_t> go_word;
        std::optional<uint32_t> init_word;  // it becomes the go word if firmware answers in it
    };

    Worker* worker_at(Coordinate place);
    LaunchRecord::Worker* member_at(Coordinate place);
    void note_reset(Coordinate place, uint32_t value);
    void note_l1_write(Coordinate place, uint32_t address, std::span<const uint8_t> bytes);
    void arm(Start how, LaunchRecord::Worker worker);

    void begin_armed();
    bool follow_go_messages();
    bool follow_cores();
    bool has_firmware_answered(Coordinate place);
    bool is_proven_stuck() { return has_proof_ = has_proof_ || listener_.is_stuck(); }
    bool stall(End how);
    void come_to_rest();

    Chip& chip_;
    const ChipSpec& spec_;
    LaunchListener& listener_;
    Cycle most_cycles_;
    Torus grid_;
    std::vector<Worker> workers_;  // by place

    LaunchRecord armed_;  // started by the host, and yet to run
    unsigned register_reads_ = 0;
    bool last_read_a_register_ = false;

    std::optional<LaunchRecord> running_;
    std::optional<End> stalled_;
    bool has_proof_ = false;  // it holds until the host writes
    Cycle last_host_write_ = 0;
    HostPatience patience_;
};

}  // namespace tilesim

#pragma once

#include <deque>
#include <filesystem>

#include "sim/device/buffer_tables.h"
#include "sim/device/footprint.h"
#include "sim/device/launch_record.h"
#include "sim/device/loaded_code.h"

namespace tilesim {

constexpr const char* kCapturedJobName = "job.json";

// Watches one launch, and writes it down as a job that replays without the host.
class Capture {
public:
    Capture(Chip& chip, const ChipSpec& spec) : chip_(chip), spec_(spec), footprint_(chip, spec) {}
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    ~Capture();

    // Call it before the worker runs.
    void add(const LaunchRecord::Worker& worker, std::shared_ptr<const WorkerCode> code, const BufferTable& table);

    // Call it when the launch has ended. Only one that finished leaves outputs to expect. Throws InputError.
    void write(const std::filesystem::path& folder, bool has_finished, const std::vector<std::string>& allowed_rules);

    bool is_partial() const { return footprint_.is_partial(); }

private:
    class JobWriter;

    struct Worker final : Observer {
        Interests interests() const override {
            return interest::kTransfers | (record.done ? 0 : interest::kCoreAccesses);
        }
        using Observer::on;
        void on(const NocTransferred& event) override;
        void on(const L1Packed& event) override;
        void on(const CoreAccessed& event) override;

        Capture* capture = nullptr;
        LaunchRecord::Worker record;
        std::shared_ptr<const WorkerCode> code;
        BufferTable table;
        std::string state;
        std::vector<Excerpt> l1;  // all that is not zero
        Ranges packed;
        std::map<Core, uint32_t> last_stores;  // to L1
    };

    Chip& chip_;
    const ChipSpec& spec_;
    Footprint footprint_;
    std::deque<Worker> workers_;
};

}  // namespace tilesim

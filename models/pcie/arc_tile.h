#pragma once

#include "models/noc/endpoint.h"
#include "models/pcie/firmware_spec.h"
#include "models/pcie/word_file.h"

namespace tilesim {

// The management tile, as hosts see it: its firmware's telemetry and answers to messages. No ARC code runs.
class ArcTile : public Endpoint {
public:
    static constexpr AddressRange kSharedMemory{0x1000'0000, 512 * 1024};
    static constexpr AddressRange kPeripherals{0x8000'0000, 1024 * 1024};

    ArcTile(const ChipSpec& chip, Coordinate place);

    bool read(Coordinate place, uint64_t address, std::span<uint8_t> bytes) override;
    bool write(Coordinate place, uint64_t address, std::span<const uint8_t> bytes) override;

private:
    void publish_telemetry(const ChipSpec& chip);
    std::optional<uint32_t> answer(uint8_t code, uint32_t argument) const;
    void serve_scratch_registers();
    void serve_queue(uint32_t queue);

    const FirmwareSpec& firmware_;
    WordFile memory_{kSharedMemory};
    WordFile reset_unit_{{kPeripherals.start + 0x30000, 0x1000}};
    std::array<WordFile, 2> nius_;
};

}  // namespace tilesim

#include "models/pcie/arc_tile.h"

#include "models/pcie/niu_identity.h"

namespace tilesim {

namespace {

constexpr uint32_t kArgumentRegister = 0x8003006C;
constexpr uint32_t kMessageRegister = 0x80030074;
constexpr uint32_t kInterruptRegister = 0x80030100;
constexpr uint32_t kMessageInterrupt = 1U << 16;

// Our own layout of the shared memory. Hosts find each part through a pointer.
constexpr uint32_t kOldTelemetry = ArcTile::kSharedMemory.start + 0x1000;
constexpr uint32_t kTelemetryTable = kOldTelemetry + 0x1000;
constexpr uint32_t kTelemetryValues = kTelemetryTable + 0x1000;
constexpr uint32_t kQueueDescription = kTelemetryValues + 0x1000;
constexpr uint32_t kFirstQueue = kQueueDescription + 0x100;

// A queue is a header of positions, then its requests, then its responses. Positions wrap at twice the length.
constexpr uint32_t kQueues = 4;
constexpr uint32_t kQueueLength = 4;
constexpr uint32_t kEntryBytes = 32;
constexpr uint32_t kQueueBytes = (1 + 2 * kQueueLength) * kEntryBytes;
enum QueuePosition : uint32_t { kRequestsWritten = 0, kRequestsRead = 16, kResponsesWritten = 20 };

enum Message : uint8_t {
    kNothing = 0x11,
    kSetPower = 0x21,
    kFindOldTelemetry = 0x2C,
    kGetClock = 0x34,
    kGoBusy = 0x52,
    kGoShortIdle = 0x53,
    kGoLongIdle = 0x54,
    kGetHarvesting = 0x57,
    kNoteDramTrained = 0x58,
    kTest = 0x90,
    kLetCoresStart = 0xBA,
};

enum Tag : uint32_t {
    kBoardIdHigh = 1,
    kBoardIdLow = 2,
    kAsicId = 3,
    kHarvesting = 4,
    kAiClock = 14,
    kEthernetLinks = 21,
    kDramStatus = 22,
    kBundleVersion = 28,
    kHeartbeat = 32,
    kEnabledEthernet = 35,
    kPcieUse = 38,
    kAsicLocation = 52,
    kAsicIdHigh = 61,
    kAsicIdLow = 62,
};

}  // namespace

ArcTile::ArcTile(const ChipSpec& chip, Coordinate place)
    : firmware_(firmware_spec(chip)),
      nius_{niu_identity(chip, place, 0, {kPeripherals.start + 0x50000, 0x1000}),
            niu_identity(chip, place, 1, {kPeripherals.start + 0x58000, 0x1000})} {
    for (const auto& [address, value] : firmware_.arc_status) {
        reset_unit_.set_word(address, value);
    }
    publish_telemetry(chip);
    if (firmware_.queue_pointer) {
        reset_unit_.set_word(*firmware_.queue_pointer, kQueueDescription);
        memory_.set_word(kQueueDescription, kFirstQueue);
        memory_.set_word(kQueueDescription + 4, kQueues << 8 | kQueueLength);
    }
}

// There are no temperatures, voltages or fans, as the model has none.
void ArcTile::publish_telemetry(const ChipSpec& chip) {
    constexpr uint32_t kEveryChannelTrained = 0x55555555;
    constexpr uint32_t kOldBundleVersion = kOldTelemetry + 4 * 49;
    const auto low_bits = [](size_t count) {
        return static_cast<uint32_t>((uint64_t{1} << std::min(count, 32UL)) - 1);
    };
    const std::initializer_list<std::pair<Tag, uint32_t>> entries = {
        {kHeartbeat, 1},  // first, where read() looks for it
        {kBoardIdHigh, firmware_.board_kind << 4},
        {kBoardIdLow, 1},
        {kAsicId, 1},
        {kHarvesting, 0},
        {kAiClock, firmware_.clock_mhz},
        {kEthernetLinks, 0},
        {kDramStatus, kEveryChannelTrained & low_bits(2 * chip.dram_ports.size())},
        {kBundleVersion, firmware_.bundle_version},
        {kEnabledEthernet, low_bits(chip.ethernet.size()) & ~firmware_.spare_ethernet_tiles},
        {kPcieUse, 1},  // the first tile is the endpoint
        {kAsicLocation, 0},
        {kAsicIdHigh, 0},
        {kAsicIdLow, 1},
    };
    memory_.set_word(kTelemetryTable, 1);  // the version
    memory_.set_word(kTelemetryTable + 4, entries.size());
    for (uint32_t index = 0; const auto& [tag, value] : entries) {
        memory_.set_word(kTelemetryTable + 8 + 4 * index, index << 16 | tag);
        memory_.set_word(kTelemetryValues + 4 * index, value);
        ++index;
    }
    memory_.set_word(kOldBundleVersion, firmware_.bundle_version);
    const uint32_t table_offset = firmware_.table_pointer_is_first ? 0 : 4;
    reset_unit_.set_word(firmware_.telemetry_pointers + table_offset, kTelemetryTable);
    reset_unit_.set_word(firmware_.telemetry_pointers + 4 - table_offset, kTelemetryValues);
}

bool ArcTile::read(Coordinate /*place*/, uint64_t address, std::span<uint8_t> bytes) {
    address -= firmware_.arc_on_noc;
    if (address == kTelemetryValues) {
        memory_.set_word(address, memory_.word(address) + 1);
    }
    return memory_.read(address, bytes) || reset_unit_.read(address, bytes) || nius_[0].read(address, bytes) ||
           nius_[1].read(address, bytes);
}

bool ArcTile::write(Coordinate /*place*/, uint64_t address, std::span<const uint8_t> bytes) {
    address -= firmware_.arc_on_noc;
    if (!reset_unit_.write(address, bytes)) {
        return memory_.write(address, bytes);
    }
    if (const uint32_t interrupts = reset_unit_.word(kInterruptRegister); (interrupts & kMessageInterrupt) != 0) {
        reset_unit_.set_word(kInterruptRegister, interrupts & ~kMessageInterrupt);
        if (firmware_.queue_pointer) {
            for (uint32_t queue = 0; queue < kQueues; ++queue) {
                serve_queue(kFirstQueue + queue * kQueueBytes);
            }
        } else {
            serve_scratch_registers();
        }
    }
    return true;
}

// Nothing for a message that is not modelled. The host is then told that the firmware does not know it.
std::optional<uint32_t> ArcTile::answer(uint8_t code, uint32_t argument) const {
    switch (code) {
        case kFindOldTelemetry: return kOldTelemetry - kSharedMemory.start;
        case kGetClock: return firmware_.clock_mhz;
        case kNoteDramTrained: return 1;
        case kTest: return argument + 1;
        case kGetHarvesting:  // the descriptor already leaves out what is missing
        case kNothing:
        case kSetPower:
        case kGoBusy:
        case kGoShortIdle:
        case kGoLongIdle:
        case kLetCoresStart: return 0;
        default: return std::nullopt;
    }
}

void ArcTile::serve_scratch_registers() {
    const auto code = static_cast<uint8_t>(reset_unit_.word(kMessageRegister));
    const std::optional<uint32_t> result = answer(code, reset_unit_.word(kArgumentRegister));
    reset_unit_.set_word(kArgumentRegister, result.value_or(0));
    reset_unit_.set_word(kMessageRegister, result ? code : UINT32_MAX);
}

void ArcTile::serve_queue(uint32_t queue) {
    constexpr uint32_t kUnknownMessage = 0xFF;
    const auto position = [&](QueuePosition which) { return memory_.word(queue + which) % (2 * kQueueLength); };
    const auto next_entry = [&](QueuePosition which, uint32_t first) {
        const uint32_t taken = position(which);
        memory_.set_word(queue + which, (taken + 1) % (2 * kQueueLength));
        return queue + (first + taken % kQueueLength) * kEntryBytes;
    };
    while (position(kRequestsRead) != position(kRequestsWritten)) {
        const uint32_t request = next_entry(kRequestsRead, 1);
        const uint32_t response = next_entry(kResponsesWritten, 1 + kQueueLength);
        const std::optional<uint32_t> result = answer(memory_.word(request), memory_.word(request + 4));
        memory_.set_word(response, result ? 0 : kUnknownMessage);
        memory_.set_word(response + 4, result.value_or(0));
    }
}

}  // namespace tilesim

// The registers of a NoC interface unit, after NoC/MemoryMap.md and NoC/Counters.md of each chip.
#pragma once

#include <array>

#include "models/spec/chip_spec.h"

namespace tilesim::niu {

constexpr unsigned kInitiators = 4;
constexpr unsigned kIds = 16;
constexpr uint32_t kConfigOffset = 0x100;
constexpr uint32_t kCountersOffset = 0x200;

// Words of a request initiator. An address takes three.
enum Word : unsigned { kTargetAddress = 0, kReturnAddress = 3, kTag = 6, kControl = 7, kLength = 8 };
constexpr unsigned kLengthHigh = 9;
constexpr unsigned kExclusion = 11;

enum Control : uint32_t {
    kAtomic = 1 << 0,
    kWrite = 1 << 1,
    kByteEnables = 1 << 2,
    kInline = 1 << 3,
    kAcknowledged = 1 << 4,
    kBroadcast = 1 << 5,
    kLinked = 1 << 6,
    kFixedChannel = 1 << 7,
    kReservesPath = 1 << 8,
    kChannel = 7 << 13,
    kMajorY = 1 << 16,
    kLoopback = 1 << 17,
    kAccumulates = 1U << 31,
};

enum ConfigWord : unsigned { kOptions = 0, kDeafColumns = 2, kDeafRows = 4, kTableX = 6 };
enum Option : uint32_t { kTranslates = 1 << 14, kHasFifos = 1 << 16 };
// Blackhole's alone.
enum LaterConfigWord : unsigned {
    kRawColumns = 0x14,
    kRawRows = 0x15,
    kLastDdrTable = 0x1B,
    kResetCounters = 0x1D,
    kInterruptOptions = 0x1E,
    kClearReturnsToZero = 0x1F,
};

// The counter for posted requests follows each that is named a pair.
enum Counter : unsigned {
    kAtomicsAnswered = 0,
    kWritesAcknowledged = 1,
    kReadsAnswered = 2,
    kReadFlitsReceived = 3,
    kCommandsAccepted = 4,
    kReadsSent = 5,
    kAtomicsSentPair = 6,
    kWriteFlitsSentPair = 8,
    kWritesSentPair = 10,
    kWritesStartedPair = 12,
    kReadsStarted = 14,
    kAtomicsStarted = 15,
    kOutstandingById = 16,
    kOutgoingById = 32,
    kAtomicAnswersSent = 48,
    kAcknowledgementsSent = 49,
    kReadAnswersSent = 50,
    kReadFlitsSent = 51,
    kRequestsAccepted = 52,
    kReadsReceived = 53,
    kAtomicsReceivedPair = 54,
    kWriteFlitsReceivedPair = 56,
    kWritesReceivedPair = 58,
    kWritesArrivingPair = 60,
};

// Where the chips differ.
struct Layout {
    uint32_t initiator_bytes;
    unsigned initiator_words;
    unsigned data_word;
    unsigned start_word;  // the node's id and the endpoint's follow it
    uint32_t clear_offset;
    uint32_t status_offset;  // of all initiators, or of their FIFOs
    unsigned config_words;
    unsigned table_bits;
    unsigned table_words;  // the Y table follows the X table, and the tile's translated coordinates follow that
    uint32_t tensix_endpoint_id;
    uint32_t byte_enables;
    bool has_wide_addresses;  // coordinates have a word of their own, and are not replaced when they are translated
    bool has_fifos;           // and interrupts, exclusion and the masks of translation
    bool inline_writes_can_hang;
};
const Layout& layout_of(NocVersion version);

// All that lasts from one program to the next.
struct Registers {
    using Initiator = std::array<uint32_t, 14>;

    Registers(const ChipSpec& spec, unsigned noc, Coordinate place);  // as the card's firmware leaves them

    // From six bits each of X and Y to the coordinates of this unit's NoC.
    Coordinate translate(const Layout& layout, uint32_t bits) const;

    std::array<Initiator, kInitiators> initiators{};
    std::array<uint32_t, 32> config{};
    std::array<uint32_t, 64> counters{};
    uint32_t returned_to_zero = 0;  // a bit for each id
    uint32_t overflowed = 0;        // a bit for each FIFO
};

constexpr uint32_t encode(Coordinate place) { return place.x | place.y << 6; }

}  // namespace tilesim::niu

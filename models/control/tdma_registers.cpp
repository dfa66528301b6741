#include "models/control/tdma_registers.h"

#include "models/spec/traits/tile.h"

namespace tilesim {
namespace {

constexpr uint32_t kBytesPerPacker = 0x100;
constexpr uint32_t kBytesPerThread = 0x40;
constexpr unsigned kScaleBits = 9;
constexpr unsigned kPackThread = 2;
constexpr Cycle kRetryCycles = 8;

enum Offset : uint32_t {
    kLastSize = 0x18,
    kTotalSize = 0x1C,
    kZeroRows = 0x20,
    kUnpackAddress = 0x24,
    kLastScale = 0x28,
    kQueuedSize = 0x30,
    kQueuedZeroRows = 0x34,
    kPackAddresses = 0x38,
    kScales = 0x3C,
};

struct Place {
    unsigned packer;
    unsigned thread;
    uint32_t offset;
};

std::optional<Place> place_of(const Access& access, const TensixState& state) {
    const uint32_t at = access.address % 0x1000;
    const Place place{at / kBytesPerPacker, at % kBytesPerPacker / kBytesPerThread, at % kBytesPerThread};
    const bool is_for_each_thread = place.offset == kLastSize || place.offset == kTotalSize;
    const bool is_single =
        place.offset == kUnpackAddress || place.offset == kLastScale || place.offset == kPackAddresses;
    const unsigned packers = is_single ? 1 : place.offset == kScales ? 2 : state.tdma.packers.size();
    const bool exists = kTileTraits[state.spec.arch].tdma_is_documented && place.packer < packers &&
                        place.thread < (is_for_each_thread ? kThreadCount : 1) && place.offset >= kLastSize;
    return exists ? std::optional(place) : std::nullopt;
}

uint32_t queue_status(const TdmaState& tdma) {
    uint32_t word = tdma.pack_register_addresses << 8;
    for (unsigned packer = 0; packer < tdma.packers.size(); ++packer) {
        const auto& queue = tdma.packers[packer].queue;
        word |= (queue.empty() ? 1U : queue.full() ? 2U : 0U) << 2 * packer;
    }
    return word;
}

uint32_t scales_and_status(unsigned unpacker, const Access& access, TensixState& state) {
    const auto& scales = state.tdma.pack_value_scales;
    const bool packs =
        access.client != Core::Host && state.busy.packer.idle_at(kPackThread, actor_of(access.client)) > access.cycle;
    return scales[0] | scales[1] << kScaleBits | scales[2] << 2 * kScaleBits | (packs ? 0xfU << 27 : 0) |
           state.tdma.unpacker_messages[unpacker] >> 16 << 31;
}

uint32_t pop(PackedTiles& tiles) {
    const uint32_t zero_rows = tiles.queue.front().zero_rows;
    if (!tiles.queue.empty()) {
        tiles.queue.pop();
    }
    return zero_rows;
}

}  // namespace

std::optional<Reply> load_tdma_register(const Access& access, TensixState& state) {
    const std::optional<Place> at = place_of(access, state);
    if (!at) {
        return std::nullopt;
    }
    PackedTiles& tiles = state.tdma.packers[at->packer];
    switch (at->offset) {
        case kLastSize: return Reply::fleeting(tiles.last_size(at->thread));
        case kTotalSize:
            return Reply::fleeting(state.tdma.unpacker_messages[at->packer % 2] << 16 | tiles.total_size[at->thread]);
        case kZeroRows: return Reply::fleeting(tiles.last.zero_rows);
        case kQueuedSize:
            return tiles.queue.empty() ? Reply::again_at(access.cycle + kRetryCycles)
                                       : Reply::fleeting(tiles.queue.front().size);
        case kQueuedZeroRows: return Reply::fleeting(pop(tiles));
        case kPackAddresses: return Reply::fleeting(queue_status(state.tdma));
        case kScales: return Reply::fleeting(scales_and_status(at->packer, access, state));
        default: return std::nullopt;
    }
}

bool store_tdma_register(const Access& access, uint32_t value, TensixState& state) {
    const std::optional<Place> at = place_of(access, state);
    if (!at) {
        return false;
    }
    TdmaState& tdma = state.tdma;
    const auto scale_at = [value](unsigned shift) {
        return static_cast<uint16_t>((value >> shift) % (1U << kScaleBits));
    };
    switch (at->offset) {
        case kTotalSize:
            for (unsigned packer = 0; packer < tdma.packers.size(); ++packer) {
                if ((value >> (16 + packer) & 1) != 0) {
                    tdma.packers[packer].total_size = {};
                    tdma.packers[packer].address_offset = value;
                }
            }
            break;
        case kUnpackAddress: tdma.unpack_register_address = value; break;
        case kLastScale: tdma.pack_value_scales.back() = scale_at(16); break;
        case kQueuedZeroRows: pop(tdma.packers[at->packer]); break;
        case kPackAddresses: tdma.pack_register_addresses = value; break;
        case kScales:
            for (unsigned format = 0; format < 3; ++format) {
                tdma.pack_value_scales[format] = scale_at(format * kScaleBits);
            }
            break;
        default: break;
    }
    return true;
}

}  // namespace tilesim

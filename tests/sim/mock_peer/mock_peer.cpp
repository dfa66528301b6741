// A stand-in for a libttsim library. It runs no code: once BRISC is released, it copies a launch message's first tensor
// to its last. MOCK_PEER makes it misbehave in one of the ways that a real peer can.
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string_view>

#include "firmware/launch_message.h"

namespace {

using namespace tilesim::firmware;

constexpr uint64_t kBar = 0x1'2000'0000;
constexpr uint64_t kTlb = kBar + 0x1FC00000;
constexpr uint64_t kWindow = 2 << 20;

std::array<uint64_t, 2> tlb;

bool mode_is(std::string_view name) {
    const char* mode = std::getenv("MOCK_PEER");
    return mode != nullptr && mode == name;
}

[[noreturn]] void refuse(const char* message) {
    std::printf("ERROR: %s\n", message);
    std::_Exit(1);
}

char* memory(NocCoordinates tile, uint64_t address) {
    static std::map<std::array<uint64_t, 3>, std::array<char, kWindow>> windows;
    return &windows[{tile.x, tile.y, address / kWindow}][address % kWindow];
}

char* mapped(uint64_t address, uint32_t size) {
    if (address - kTlb < 12) {
        return reinterpret_cast<char*>(tlb.data()) + (address - kTlb);
    }
    if (address < kBar || address + size > kBar + kWindow) {
        refuse("access outside the window");
    }
    const NocCoordinates tile{static_cast<uint32_t>(tlb[0] >> 43 & 63), static_cast<uint32_t>(tlb[0] >> 49 & 63)};
    return memory(tile, (tlb[0] & ((uint64_t{1} << 43) - 1)) * kWindow + address - kBar);
}

}  // namespace

extern "C" {

void libttsim_init() {}

uint32_t libttsim_pci_config_rd32(uint32_t /*device*/, uint32_t offset) {
    const uint32_t identity = mode_is("wormhole") ? 0x401E1E52 : 0xB1401E52;
    return offset == 0 ? identity : static_cast<uint32_t>(offset == 0x10 ? kBar | 0xC : kBar >> 32);
}

void libttsim_pci_mem_rd_bytes(uint64_t address, void* data, uint32_t size) {
    std::memcpy(data, mapped(address, size), size);
}

void libttsim_pci_mem_wr_bytes(uint64_t address, const void* data, uint32_t size) {
    std::memcpy(mapped(address, size), data, size);
}

void libttsim_clock(uint32_t /*clocks*/) {
    if (mode_is("refuse")) {
        refuse("UnsupportedFunctionality: debug bit 11");
    }
    if (mode_is("crash")) {
        std::abort();
    }
    if (mode_is("freeze")) {
        pause();
    }
    const NocCoordinates worker{1, 2};
    if (mode_is("spin") ||
        std::memcmp(memory(worker, soft_reset_register), &soft_reset_launch, sizeof(uint32_t)) != 0) {
        return;
    }
    auto& message = *reinterpret_cast<LaunchMessage*>(memory(worker, launch_message_address));
    const TensorStream& from = message.streams[0];
    const TensorStream& to = message.streams[message.stream_count - 1];
    for (uint32_t at = 0; at < from.tile_count * message.buffers[from.cb].page_size; at += buffer_alignment) {
        std::memmove(memory(to.location, to.address + at), memory(from.location, from.address + at), buffer_alignment);
    }
    message.status.done = done_value;
}
}

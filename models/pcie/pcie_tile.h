#pragma once

#include "models/pcie/config_space.h"
#include "models/pcie/host_memory.h"
#include "models/pcie/tlb.h"

namespace tilesim {

// The rest of the chip, as the host's accesses reach it. Whatever does not answer throws.
class NocPort {
public:
    virtual ~NocPort() = default;

    // From places as the host names them to those of NoC 0.
    virtual Coordinate place_of(Coordinate named, unsigned noc) = 0;
    virtual std::vector<Coordinate> receivers(Coordinate start, Coordinate end, unsigned noc) = 0;

    virtual void read(Coordinate place, uint64_t address, std::span<uint8_t> bytes) = 0;
    virtual void write(Coordinate place, uint64_t address, std::span<const uint8_t> bytes) = 0;
};

// The PCIe tile as the host sees it: configuration space, and the BARs with their windows, registers and DMA engines.
// Accesses take no simulated time. One that nothing answers is a std::out_of_range.
class PcieTile {
public:
    PcieTile(const ChipSpec& chip, NocPort& noc, HostLink link);
    PcieTile(const PcieTile&) = delete;
    PcieTile& operator=(const PcieTile&) = delete;

    void read(uint64_t physical_address, std::span<uint8_t> bytes);
    void write(uint64_t physical_address, std::span<const uint8_t> bytes);

    ConfigSpace& config() { return config_; }
    Endpoint& host_memory() { return host_memory_; }

private:
    template <typename Byte>
    void access(uint64_t physical_address, std::span<Byte> bytes);
    template <typename Byte>
    bool access_bar(Bar bar, uint64_t offset, std::span<Byte> bytes);
    template <typename Byte>
    bool access_arc(uint64_t offset, std::span<Byte> bytes);

    bool access_registers(Bar bar, uint64_t offset, std::span<uint8_t> bytes);
    bool access_registers(Bar bar, uint64_t offset, std::span<const uint8_t> bytes);
    void pass_window(const TlbWindow& window, uint64_t offset, std::span<uint8_t> bytes);
    void pass_window(const TlbWindow& window, uint64_t offset, std::span<const uint8_t> bytes);
    TlbTarget target_of(const TlbWindow& window) const;
    void run_dma(const DmaChannel& channel);

    const ChipSpec& chip_;
    const PcieSpec& pcie_;
    NocPort& noc_;
    HostLink link_;
    ConfigSpace config_;
    WordFile tlbs_;
    WordFile controller_;
    std::array<WordFile, 2> nius_;
    HostMemory host_memory_;
};

}  // namespace tilesim

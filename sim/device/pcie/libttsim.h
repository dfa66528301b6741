// The C interface of ttsim's library, through which the vendor's host software loads a simulator. See docs/device.md.
#pragma once

#include <cstdint>

extern "C" {

using LibttsimDmaRead = void (*)(uint64_t address, void* data, uint32_t size);
using LibttsimDmaWrite = void (*)(uint64_t address, const void* data, uint32_t size);

void libttsim_init();
void libttsim_exit();
void libttsim_set_pci_dma_mem_callbacks(LibttsimDmaRead read, LibttsimDmaWrite write);
uint32_t libttsim_pci_config_rd32(uint32_t bus_device_function, uint32_t offset);
void libttsim_pci_config_wr32(uint32_t bus_device_function, uint32_t offset, uint32_t value);
void libttsim_pci_mem_rd_bytes(uint64_t address, void* data, uint32_t size);
void libttsim_pci_mem_wr_bytes(uint64_t address, const void* data, uint32_t size);
void libttsim_tile_rd_bytes(uint32_t x, uint32_t y, uint64_t address, void* data, uint32_t size);
void libttsim_tile_wr_bytes(uint32_t x, uint32_t y, uint64_t address, const void* data, uint32_t size);
void libttsim_clock(uint32_t clocks);
}

#include "sim/device/pcie/libttsim.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>

#include "sim/device/pcie/kernel_scope.h"
#include "sim/device/pcie/own_chip.h"
#include "sim/device/pcie/pcie_card.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/soc_descriptor.h"

namespace tilesim {
namespace {

namespace fs = std::filesystem;

// Links are not followed, as hosts do not follow them: a folder may hold a link to the library and a grid of its own.
fs::path descriptor_beside_library() {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(&descriptor_beside_library), &library);
    std::error_code ignored;
    return fs::absolute(library.dli_fname, ignored).replace_filename("soc_descriptor.yaml");
}

struct {
    const fs::path descriptor = descriptor_beside_library();  // before the host can change its folder
    LibttsimDmaRead read_host = nullptr;
    LibttsimDmaWrite write_host = nullptr;
    sc_core::sc_simcontext* kernel = nullptr;
    std::unique_ptr<PcieCard> card;
    bool is_in_call = false;
} library;

void require(bool condition, std::string_view cause) {
    if (!condition) {
        throw InputError(std::string(cause));
    }
}

PcieCard& card() {
    require(library.card != nullptr, "the simulator is not running; call libttsim_init first");
    return *library.card;
}

// pytest points standard error at a file with no name, which nobody can read once the process has ended.
void print_last_words(const std::string& report) {
    std::fprintf(stderr, "%s\n", report.c_str());
    if (struct stat file{}; fstat(STDERR_FILENO, &file) == 0 && S_ISREG(file.st_mode) && file.st_nlink == 0) {
        std::ofstream("/dev/tty", std::ios::in) << '\n' << report << '\n';
    }
}

[[noreturn]] void end_host(const std::string& report, int exit_code) {
    std::fflush(nullptr);
    print_last_words(report);
    if (library.card) {
        library.card->close();
    }
    std::_Exit(exit_code);
}

// The interface has no way to return an error, so any error ends the process.
template <typename Action>
auto serve(const char* function, const Action& action) noexcept {
    const KernelScope scope(library.kernel);
    const auto report = [function](const std::exception& error) {
        return fmt::format("tilesim: {}: {}", function, error.what());
    };
    try {
        require(!std::exchange(library.is_in_call, true), "another call is under way; the library takes one at a time");
        const std::unique_ptr<bool, void (*)(bool*)> leave(&library.is_in_call, [](bool* flag) { *flag = false; });
        return action();
    } catch (const CardError& error) {
        end_host(error.what(), error.exit_code());
    } catch (const InputError& error) {
        end_host(report(error), static_cast<int>(CardError::Fault::Input));
    } catch (const std::exception& error) {
        end_host(report(error), static_cast<int>(CardError::Fault::Simulator));
    }
}

ChipSpec described_chip() {
    std::error_code ignored;
    if (!fs::exists(fs::symlink_status(library.descriptor, ignored))) {
        return own_chip();
    }
    ChipSpec chip = read_soc_descriptor(library.descriptor);
    require(chip.name == own_chip().name, fmt::format("{} describes {}, but the library beside it simulates {}",
                                                      display_path(library.descriptor), chip.name, own_chip().name));
    return chip;
}

template <typename Callback, typename Byte>
void move_over_link(Callback callback, uint64_t address, std::span<Byte> bytes) {
    require(callback != nullptr,
            "the chip uses the host's memory, but the host has not called libttsim_set_pci_dma_mem_callbacks");
    callback(address, bytes.data(), bytes.size());
}

// Null for the other devices on the bus, which are absent.
ConfigSpace* config_space(uint32_t bus_device_function, uint32_t offset) {
    ConfigSpace& config = card().pcie().config();
    require((bus_device_function & ~0xF8U) == 0, "the bus and the function must be 0");
    require(offset % 4 == 0, "the offset must be a multiple of 4");
    return bus_device_function == 0 ? &config : nullptr;
}

Coordinate tile_at(uint32_t x, uint32_t y) {
    require(x < 64 && y < 64, "a tile's coordinates must be below 64");
    return card().place_of({static_cast<uint8_t>(x), static_cast<uint8_t>(y)}, 0);
}

// A host that leaves in the middle of a launch must not pass where it would otherwise have been stopped.
void close_card() {
    if (const int exit_code = card().close(); exit_code != 0) {
        std::fflush(nullptr);
        std::_Exit(exit_code);
    }
}

// Many hosts end without libttsim_exit.
[[gnu::destructor]] void close_at_unload() {
    if (library.card && !library.is_in_call) {
        serve("exit", close_card);
    }
}

}  // namespace
}  // namespace tilesim

using namespace tilesim;

// tt-metal closes its device from an exit handler, which would run after ours. So our statics are never destroyed.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker's --wrap sets the name
extern "C" int __wrap___cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*owner*/) { return 0; }

void libttsim_init() {
    serve(__func__, [] {
        require(!library.card, "the simulator is already running; call libttsim_exit first");
        HostLink link{[](uint64_t address, auto bytes) { move_over_link(library.read_host, address, bytes); },
                      [](uint64_t address, auto bytes) { move_over_link(library.write_host, address, bytes); }};
        library.card = std::make_unique<PcieCard>(described_chip(), std::move(link));
    });
}

void libttsim_exit() {
    serve(__func__, [] {
        close_card();
        library.card.reset();
    });
}

void libttsim_set_pci_dma_mem_callbacks(LibttsimDmaRead read, LibttsimDmaWrite write) {
    library.read_host = read;
    library.write_host = write;
}

uint32_t libttsim_pci_config_rd32(uint32_t bus_device_function, uint32_t offset) {
    return serve(__func__, [&] {
        const ConfigSpace* config = config_space(bus_device_function, offset);
        return config != nullptr ? config->read(offset) : UINT32_MAX;
    });
}

void libttsim_pci_config_wr32(uint32_t bus_device_function, uint32_t offset, uint32_t value) {
    serve(__func__, [&] {
        if (ConfigSpace* config = config_space(bus_device_function, offset)) {
            config->write(offset, value);
        }
    });
}

void libttsim_pci_mem_rd_bytes(uint64_t address, void* data, uint32_t size) {
    serve(__func__, [&] { card().pcie().read(address, {static_cast<uint8_t*>(data), size}); });
}

void libttsim_pci_mem_wr_bytes(uint64_t address, const void* data, uint32_t size) {
    serve(__func__, [&] { card().pcie().write(address, {static_cast<const uint8_t*>(data), size}); });
}

void libttsim_tile_rd_bytes(uint32_t x, uint32_t y, uint64_t address, void* data, uint32_t size) {
    serve(__func__, [&] { card().read(tile_at(x, y), address, {static_cast<uint8_t*>(data), size}); });
}

void libttsim_tile_wr_bytes(uint32_t x, uint32_t y, uint64_t address, const void* data, uint32_t size) {
    serve(__func__, [&] { card().write(tile_at(x, y), address, {static_cast<const uint8_t*>(data), size}); });
}

void libttsim_clock(uint32_t clocks) {
    serve(__func__, [&] { card().run(clocks); });
}

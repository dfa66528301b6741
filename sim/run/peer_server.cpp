#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "models/pcie/tlb.h"
#include "sim/run/peer_protocol.h"

namespace tilesim {

namespace {

// A poll costs about as much as one clock, so this keeps both polling and overshoot out of the peer's time.
constexpr uint64_t kClocksPerPoll = 256;
constexpr std::chrono::milliseconds kSlice{200};

[[noreturn]] void refuse(const std::string& cause) {
    fmt::print(stderr, "{}\n", cause);
    _exit(kPeerIsUnusable);
}

// A library with the libttsim C interface: a PCIe device whose tiles are reached through a movable window.
class PeerLibrary : public Device {
public:
    PeerLibrary(const std::string& path, const ChipSpec& chip)
        : pcie_(pcie_spec(chip)),
          window_(*TlbWindow::at(pcie_, Bar::Bar0, 0)),
          library_(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
        if (library_ == nullptr) {
            refuse(dlerror());
        }
        resolve(read_, "libttsim_pci_mem_rd_bytes");
        resolve(write_, "libttsim_pci_mem_wr_bytes");
        resolve(clock_, "libttsim_clock");
        void (*init)() = nullptr;
        uint32_t (*read_config)(uint32_t, uint32_t) = nullptr;
        resolve(init, "libttsim_init");
        resolve(read_config, "libttsim_pci_config_rd32");
        init();
        if (const uint32_t id = read_config(0, 0) >> 16; id != chip.pci_device_id) {
            refuse(fmt::format("it simulates PCI device {:#x}, and {} is {:#x}", id, chip.name, chip.pci_device_id));
        }
        const uint32_t offset = config_offset_of(Bar::Bar0);
        bar_ = uint64_t{read_config(0, offset + 4)} << 32 | (read_config(0, offset) & ~0xFU);
    }

    void read(Coordinate tile, uint64_t address, std::span<std::byte> bytes) override {
        transfer(read_, tile, address, bytes);
    }

    void write(Coordinate tile, uint64_t address, std::span<const std::byte> bytes) override {
        transfer(write_, tile, address, bytes);
    }

    Progress advance(Coordinate tile, std::span<const WordValue> done, uint64_t clock_limit) override {
        const auto pause = std::chrono::steady_clock::now() + kSlice;
        while (first_pending(*this, tile, done) != nullptr) {
            if (clocks_ >= clock_limit || std::chrono::steady_clock::now() > pause) {
                return {State::Running, clocks_};
            }
            const uint64_t batch = std::min(kClocksPerPoll, clock_limit - clocks_);
            clock_(batch);
            clocks_ += batch;
        }
        return {State::Done, clocks_};
    }

private:
    template <typename Function>
    void resolve(Function*& function, const char* name) {
        function = reinterpret_cast<Function*>(dlsym(library_, name));
        if (function == nullptr) {
            refuse(fmt::format("it lacks {}, so it does not have the libttsim interface", name));
        }
    }

    template <typename Access, typename Byte>
    void transfer(Access access, Coordinate tile, uint64_t address, std::span<Byte> bytes) {
        while (!bytes.empty()) {
            aim(window_.encode(tile, address));
            const uint64_t offset = address % window_.range().bytes;
            const size_t size = std::min<uint64_t>(bytes.size(), window_.range().bytes - offset);
            access(bar_ + offset, bytes.data(), size);
            address += size;
            bytes = bytes.subspan(size);
        }
    }

    void aim(const TlbWindow::Registers& target) {
        if (target == target_) {
            return;
        }
        target_ = target;
        for (size_t i = 0; i < pcie_.tlb_register_words; ++i) {
            write_(bar_ + window_.register_offset() + i * sizeof(uint32_t), &target[i], sizeof(uint32_t));
        }
    }

    const PcieSpec& pcie_;
    TlbWindow window_;
    void* library_;
    void (*read_)(uint64_t, void*, uint32_t) = nullptr;
    void (*write_)(uint64_t, const void*, uint32_t) = nullptr;
    void (*clock_)(uint32_t) = nullptr;
    uint64_t bar_ = 0;
    std::optional<TlbWindow::Registers> target_;
    uint64_t clocks_ = 0;
};

template <typename Call, typename Byte>
bool move_all(Call call, int socket, Byte* data, size_t size, int flags) {
    for (ssize_t moved = 0; size > 0; data += moved, size -= moved) {
        moved = TEMP_FAILURE_RETRY(call(socket, data, size, flags));
        if (moved <= 0) {
            return false;
        }
    }
    return true;
}

}  // namespace

bool send_all(int socket, const void* data, size_t size) {
    return move_all(send, socket, static_cast<const char*>(data), size, MSG_NOSIGNAL);
}

bool receive_all(int socket, void* data, size_t size) {
    return move_all(recv, socket, static_cast<char*>(data), size, 0);
}

std::unique_ptr<Device> load_peer(const std::string& library, const ChipSpec& chip) {
    return std::make_unique<PeerLibrary>(library, chip);
}

void serve_peer(const std::string& library, const ChipSpec& chip, int socket) noexcept {
    PeerLibrary peer(library, chip);
    std::vector<std::byte> bytes;
    for (PeerRequest request{}; receive_all(socket, &request, sizeof(request));) {
        bytes.resize(request.size);
        if (request.kind == PeerRequest::Kind::Read) {
            peer.read(request.tile, request.argument, bytes);
            send_all(socket, bytes.data(), bytes.size());
        } else if (request.kind == PeerRequest::Kind::Write) {
            receive_all(socket, bytes.data(), bytes.size());
            peer.write(request.tile, request.argument, bytes);
        } else {
            std::vector<WordValue> done(request.size / sizeof(WordValue));
            receive_all(socket, done.data(), request.size);
            const Device::Progress progress = peer.advance(request.tile, done, request.argument);
            send_all(socket, &progress, sizeof(progress));
        }
    }
    _exit(EXIT_SUCCESS);
}

}  // namespace tilesim

#include "models/state/zeroed_memory.h"

#include <sys/mman.h>

#include <new>

namespace tilesim {
namespace {

// On either side, so that a model's slip in checking a guest's address is a fault and not a silent access.
constexpr size_t kGuardBytes = 2 << 20;

}  // namespace

ZeroedMemory::ZeroedMemory(size_t size, bool is_sparse) {
    void* reserved =
        mmap(nullptr, size + 2 * kGuardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reserved == MAP_FAILED) {
        throw std::bad_alloc();
    }
    bytes_ = {static_cast<uint8_t*>(reserved) + kGuardBytes, size};
    if (mprotect(data(), size, PROT_READ | PROT_WRITE) != 0) {
        munmap(reserved, size + 2 * kGuardBytes);
        throw std::bad_alloc();
    }
    // Page faults would take a good part of a long run. Small memories keep small pages, to stay cheap.
    constexpr size_t kLargeBytes = 16 << 20;
    if (size >= kLargeBytes && !is_sparse) {
        madvise(data(), size, MADV_HUGEPAGE);
    }
}

ZeroedMemory::~ZeroedMemory() { munmap(data() - kGuardBytes, size() + 2 * kGuardBytes); }

}  // namespace tilesim

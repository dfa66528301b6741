#include "models/state/zeroed_memory.h"

#include <sys/mman.h>

#include <new>

namespace tilesim {

ZeroedMemory::ZeroedMemory(size_t size) {
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        throw std::bad_alloc();
    }
    // Page faults would take a good part of a long run. Small memories keep small pages, to stay cheap.
    constexpr size_t kLargeBytes = size_t{1} << 30;
    if (size >= kLargeBytes) {
        madvise(start, size, MADV_HUGEPAGE);
    }
    bytes_ = {static_cast<uint8_t*>(start), size};
}

ZeroedMemory::~ZeroedMemory() { munmap(data(), size()); }

void ZeroedMemory::clear() { madvise(data(), size(), MADV_DONTNEED); }

}  // namespace tilesim

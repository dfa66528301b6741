#include <fmt/format.h>
#include <sys/mman.h>

#include <cstdint>

#include "sim/job/input_error.h"
#include "tests/fuzzers/targets.h"

// GCC, which built the system's fmt 9, gives this function another symbol than Clang does.
#if defined(__clang__) && FMT_VERSION / 10000 == 9
template void fmt::detail::vformat_to<char>(buffer<char>&, string_view, format_args, locale_ref);
#endif

#ifdef TILESIM_FUZZ_CAPS_TENSORS
// A short job may rightly ask for 4 GiB of random values. ASan cannot run under a real cap, so tensors meet this one.
extern "C" void* __real_mmap(void*, size_t, int, int, int, off_t);
extern "C" void* __wrap_mmap(void* at, size_t bytes, int protection, int flags, int file, off_t offset) {
    return bytes > (256 << 10) ? MAP_FAILED : __real_mmap(at, bytes, protection, flags, file, offset);
}
#endif

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chooses the name
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    try {
        tilesim::TILESIM_FUZZ_TARGET({reinterpret_cast<const char*>(data), size});
    } catch (const tilesim::InputError&) {
        return 0;  // a refusal is a right answer
    }
    return 0;
}

// Ends in the way that its argument chooses.
#include "api/compute/compute_kernel_hw_startup.h"

enum Mode : uint32_t { finish, run_for_hours, use_unmodelled_mode };

void kernel_main() {
    const auto mode = get_arg_val<uint32_t>(0);
    if (mode == run_for_hours) {
        for (uint64_t round = 0; round < 1'000'000'000'000 + llk::word_at(0x100000); ++round) {
            MATH(TTI_NOP);
        }
    } else if (mode == use_unmodelled_mode) {
        MATH(TTI_SFPCONFIG(6, 15, 9));
        MATH(TTI_SFPNOT(0, 0, 12, 0));
    }
}

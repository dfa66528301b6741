// A small program with data, a symbol to demangle and inlined calls, from which the ELF fuzzer starts.
#include "seed.h"

volatile unsigned counter = 1;

void kernel_main() {
    const auto twice = [] {
        add_to<1>(counter);
        add_to<2>(counter);
    };
    while (counter < 9) {
        twice();
    }
}

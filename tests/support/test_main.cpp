#include <gtest/gtest.h>

#include <cstdlib>

// The SystemC library wants this symbol even from a program that has its own main.
extern "C" int sc_main(int /*argc*/, char** /*argv*/) { return EXIT_FAILURE; }

int main(int argc, char** argv) {
    setenv("RC_PARAMS", "seed=533", /*overwrite=*/0);  // property tests repeat unless asked otherwise
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}

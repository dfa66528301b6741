#include <cstdlib>

// The SystemC library wants this symbol even from a shared library. A program's own takes its place.
extern "C" [[gnu::weak, gnu::visibility("default")]] int sc_main(int /*argc*/, char** /*argv*/) { return EXIT_FAILURE; }

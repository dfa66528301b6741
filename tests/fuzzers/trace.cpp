#include "sim/diff/trace_diff.h"
#include "sim/trace_reader/trace_reader.h"
#include "tests/fuzzers/targets.h"

namespace tilesim {

void fuzz_trace(std::string_view input) {
    const size_t middle = input.find('\0');
    const std::string_view a = input.substr(0, middle);
    const std::string_view b = middle == std::string_view::npos ? a : input.substr(middle + 1);
    // Most inputs end here, which is much quicker than starting the comparison's threads.
    for (const std::string_view trace : {a, b}) {
        for (TraceReader reader = TraceReader::from_memory("trace", trace); reader.next() != nullptr;) {
        }
    }
    diff_traces({[&] { return TraceReader::from_memory("a", a); }, [&] { return TraceReader::from_memory("b", b); }});
}

}  // namespace tilesim

#include "sim/run/checks/check.h"

#include <fmt/format.h>

#include <algorithm>

#include "sim/trace/trace_text.h"

namespace tilesim {

std::string Launch::place_of(Origin origin) const {
    const SourceLocation& source = stage->sources.find(origin.core, origin.pc);
    if (source.file.empty()) {
        return fmt::format("the code at {:#x}", origin.pc);
    }
    const std::string line = short_place(source);
    return source.api_call.empty() ? line : fmt::format("{} ({})", source.api_call, line);
}

const L1Buffer* Launch::buffer_in(unsigned cb) const {
    const auto& buffers = stage->plan.l1_buffers;
    const auto found = std::ranges::find(buffers, cb, [](const L1Buffer& place) { return place.buffer->cb; });
    return found == buffers.end() ? nullptr : &*found;
}

std::string Launch::name_of_cb(unsigned cb) const {
    const L1Buffer* place = buffer_in(cb);
    return fmt::format("cb {} ({})", cb, place == nullptr ? "which the job lacks" : place->buffer->name);
}

}  // namespace tilesim

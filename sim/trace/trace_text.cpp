#include "sim/trace/trace_text.h"

#include <fmt/core.h>

namespace tilesim {

std::string short_place(const SourceLocation& source) {
    const std::string_view name = std::string_view(source.file).substr(source.file.rfind('/') + 1);
    return name.empty() ? "" : fmt::format("{}:{}", name, source.line);
}

}  // namespace tilesim

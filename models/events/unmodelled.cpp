#include "models/events/unmodelled.h"

#include <fmt/core.h>

#include "models/isa/tensix.h"

namespace tilesim {

void unmodelled(const Issue& issue, std::string_view feature) {
    throw Unmodelled(fmt::format("{}{}{} is not modelled ({} thread: {})", instruction_info(issue.word).mnemonic,
                                 feature.empty() ? "" : " with ", feature, thread_name(issue.thread),
                                 disassemble_tensix(issue.word, issue.arch)),
                     issue.origin);
}

}  // namespace tilesim

#pragma once

#include <stdexcept>
#include <string>

#include "models/events/events.h"

namespace tilesim {

// The program needs something that the hardware has and the model lacks. It ends the run.
class Unmodelled : public std::runtime_error {
public:
    Unmodelled(const std::string& what, Origin origin) : std::runtime_error(what), origin_(origin) {}

    Origin origin() const { return origin_; }

private:
    Origin origin_;
};

// Throws Unmodelled, naming the instruction and, if given, the mode or setting that is missing.
[[noreturn]] void unmodelled(const Issue& issue, std::string_view feature = {});

}  // namespace tilesim

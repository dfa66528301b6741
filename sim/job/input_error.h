#pragma once

#include <stdexcept>

namespace tilesim {

// The user's input is at fault: exit code 2. The message names the file, the place and the cause.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace tilesim

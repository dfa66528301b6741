#pragma once

#include <cstdint>
#include <string>

namespace tilesim {

enum class Transport : uint8_t { Unix, Loopback };

// The protocol has no authentication, so an nng address that another machine could reach is an InputError.
Transport check_address(const std::string& address);

}  // namespace tilesim

#pragma once

#include <cstdio>
#include <string>

namespace tilesim {

// Standard error is shared with the host program, so each message says whose it is and goes out in one piece.
inline std::string said(const std::string& message) {
    return "tilesim: " + message.substr(0, message.find_last_not_of('\n') + 1);
}
inline void tell(const std::string& message) { std::fputs((said(message) + "\n").c_str(), stderr); }

}  // namespace tilesim

#include "sim/device/socket/address.h"

#include <arpa/inet.h>

#include <string_view>

#include "sim/job/input_error.h"
#include "sim/job/names.h"

namespace tilesim {

namespace {

// Numbers alone: a name could resolve to anything.
bool is_loopback(const std::string& host) {
    in_addr number{};
    return host == "[::1]" || (inet_pton(AF_INET, host.c_str(), &number) == 1 &&
                               ntohl(number.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

}  // namespace

Transport check_address(const std::string& address) {
    constexpr std::string_view kUnix = "ipc://";
    constexpr std::string_view kTcp = "tcp://";
    if (address.starts_with(kUnix)) {
        return Transport::Unix;
    }
    if (address.starts_with(kTcp) && is_loopback(address.substr(kTcp.size(), address.rfind(':') - kTcp.size()))) {
        return Transport::Loopback;
    }
    throw InputError("NNG_SOCKET_ADDR is " + in_quotes(address) +
                     ", but tilesim listens only on ipc://PATH, tcp://127.0.0.1:PORT or tcp://[::1]:PORT");
}

}  // namespace tilesim

#include "sim/gdb/session.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <boost/algorithm/hex.hpp>
#include <charconv>
#include <cstring>

#include <utility>
#include "sim/gdb/programs.h"
#include "sim/gdb/target_memory.h"
#include "sim/job/names.h"

namespace tilesim {

namespace {

constexpr const char* kError = "E01";

template <typename Bytes>
std::string to_hex(const Bytes& bytes) {
    std::string text;
    boost::algorithm::hex_lower(bytes.begin(), bytes.end(), std::back_inserter(text));
    return text;
}

std::vector<uint8_t> from_hex(std::string_view text) {
    std::vector<uint8_t> bytes;
    boost::algorithm::unhex(text.begin(), text.end(), std::back_inserter(bytes));
    return bytes;
}

// Takes a hexadecimal number, and the separator after it, off the front.
uint32_t take_number(std::string_view& text) {
    uint32_t number = 0;
    const auto [after, error] = std::from_chars(text.data(), text.data() + text.size(), number, 16);
    if (error != std::errc{}) {
        throw std::invalid_argument("number");
    }
    text.remove_prefix(std::min<size_t>(after - text.data() + 1, text.size()));
    return number;
}

// Empty for "any thread" and "all threads".
std::optional<Core> core_of(std::string_view thread) {
    const uint32_t number = thread == "-1" ? 0 : take_number(thread);
    if (number > kCoreCount) {
        throw std::invalid_argument("thread");
    }
    return number == 0 ? std::nullopt : std::optional(static_cast<Core>(number - 1));
}

std::string part_of(const std::string& document, std::string_view packet) {
    packet.remove_prefix(packet.rfind(':') + 1);
    const size_t offset = std::min<size_t>(take_number(packet), document.size());
    const size_t length = take_number(packet);
    return (offset + length < document.size() ? "m" : "l") + document.substr(offset, length);
}

std::string thread_list() {
    std::string list = "<threads>";
    for (unsigned index = 0; index < kCoreCount; ++index) {
        const auto core = static_cast<Core>(index);
        const bool is_trisc = core != Core::Brisc && core != Core::Ncrisc;
        list += fmt::format(R"(<thread id="{}" name="{}">{}</thread>)", index + 1, name_of(core),
                            is_trisc ? thread_name(thread_of(core)) : "");
    }
    return list + "</threads>";
}

std::string refuse_change(Core core) {
    spdlog::warn(
        "GDB cannot change {}: it waits or has run ahead, or the place is read-only; try `monitor lockstep on`",
        name_of(core));
    return kError;
}

}  // namespace

GdbSession::Ending GdbSession::serve(const Stop& stop, std::string_view message) {
    selected_ = stop.core;
    last_stop_ = stop_reply(stop);
    if (std::exchange(ending_, std::nullopt)) {  // at first, GDB asks by itself
        print(message);
        connection_.send(last_stop_);
    }
    while (!ending_) {
        const std::optional<std::string> packet = connection_.receive();
        if (!packet) {
            return Ending::Detached;
        }
        try {
            if (const std::optional<std::string> reply = answer(*packet)) {
                connection_.send(*reply);
            }
        } catch (const std::invalid_argument&) {
            connection_.send(kError);
        } catch (const boost::algorithm::hex_decode_error&) {
            connection_.send(kError);
        }
    }
    return *ending_;
}

std::string GdbSession::stop_reply(const Stop& stop) const {
    using enum Stop::Reason;
    constexpr int kSigint = 2, kSigtrap = 5, kSigemt = 7, kSigstop = 17;  // GDB's own numbers
    const int signal = stop.reason == Interrupt  ? kSigint
                       : stop.reason == Finding  ? kSigemt
                       : stop.reason == CutShort ? kSigstop
                                                 : kSigtrap;
    std::string reply = fmt::format("T{:02x}thread:{};", signal, static_cast<unsigned>(stop.core) + 1);
    if (stop.reason == Watch) {
        reply += fmt::format("{}watch:{:x};",
                             !stop.watched.reads   ? ""
                             : stop.watched.writes ? "a"
                                                   : "r",
                             stop.watched.address);
    }
    return stop.reason == Launch && ending_ ? reply + "library:;" : reply;
}

void GdbSession::print(std::string_view text) {
    constexpr size_t kPiece = 1024;
    for (size_t at = 0; at < text.size(); at += kPiece) {
        connection_.send("O" + to_hex(text.substr(at, kPiece)));
    }
}

std::optional<std::string> GdbSession::answer(std::string_view packet) {
    if (packet.starts_with("vCont;") || packet == "c" || packet == "s") {
        resume(packet.size() > 1 ? packet.substr(std::strlen("vCont;")) : packet);
        return std::nullopt;
    }
    if (packet == "k" || packet.starts_with("vKill")) {
        ending_ = Ending::Killed;
        return packet == "k" ? std::nullopt : std::optional<std::string>("OK");
    }
    switch (packet.empty() ? ' ' : packet.front()) {
        case '?': return last_stop_;
        case 'D': ending_ = Ending::Detached; return "OK";
        case 'T': return core_of(packet.substr(1)) ? "OK" : kError;
        case 'H':
            if (packet.starts_with("Hg")) {
                selected_ = core_of(packet.substr(2)).value_or(selected_);
            }
            return "OK";
        case 'g': return read_registers();
        case 'P': return write_register(packet.substr(1));
        case 'm':
        case 'M': return access_memory(packet);
        case 'z':
        case 'Z': return change_point(packet);
        default: return answer_query(packet);
    }
}

std::string GdbSession::answer_query(std::string_view packet) {
    if (packet.starts_with("qSupported")) {
        return fmt::format(
            "PacketSize={:x};QStartNoAckMode+;vContSupported+;qXfer:features:read+;qXfer:threads:read+;qXfer:libraries:"
            "read+",
            GdbConnection::kLongestPacket);
    }
    if (packet == "QStartNoAckMode") {
        connection_.stop_acknowledging();
        return "OK";
    }
    if (packet.starts_with("qXfer:features:read:")) {
        return part_of(target_description(), packet);
    }
    if (packet.starts_with("qXfer:threads:read:")) {
        return part_of(thread_list(), packet);
    }
    if (packet.starts_with("qXfer:libraries:read:")) {
        return part_of(target_.libraries, packet);
    }
    if (packet.starts_with("qRcmd,")) {
        const std::vector<uint8_t> command = from_hex(packet.substr(std::strlen("qRcmd,")));
        print(monitor(target_, std::string(command.begin(), command.end())));
        return "OK";
    }
    if (packet == "qC") {
        return fmt::format("QC{}", static_cast<unsigned>(selected_) + 1);
    }
    // As GDB has attached rather than started the job, quitting lets it finish.
    return packet.starts_with("qAttached") ? "1" : packet == "vCont?" ? "vCont;c;C;s;S" : "";
}

std::string GdbSession::read_registers() {
    const auto& registers = debugger().view(selected_).position().registers;
    return to_hex(std::span(reinterpret_cast<const uint8_t*>(registers.data()), sizeof registers));
}

std::string GdbSession::write_register(std::string_view packet) {
    const uint32_t number = take_number(packet);
    const std::vector<uint8_t> bytes = from_hex(packet);
    uint32_t value = 0;
    if (number >= CorePosition::kRegisters || bytes.size() != sizeof value) {
        return kError;
    }
    std::memcpy(&value, bytes.data(), sizeof value);
    return debugger().view(selected_).set_register(number, value) ? "OK" : refuse_change(selected_);
}

std::string GdbSession::access_memory(std::string_view packet) {
    const bool is_write = packet.front() == 'M';
    packet.remove_prefix(1);
    const uint32_t address = take_number(packet);
    const uint32_t length = take_number(packet);
    if (!is_write) {
        const auto bytes =
            read_memory(debugger(), selected_, address, std::min<uint32_t>(length, GdbConnection::kLongestPacket / 2));
        return bytes.empty() ? kError : to_hex(bytes);
    }
    const std::vector<uint8_t> bytes = from_hex(packet);
    if (bytes.size() != length) {
        return kError;
    }
    return write_memory(debugger(), selected_, address, bytes) ? "OK" : refuse_change(selected_);
}

std::string GdbSession::change_point(std::string_view packet) {
    enum Type : uint8_t { kSoftware, kHardware, kWrite, kRead, kAccess };
    const bool inserts = packet.front() == 'Z';
    packet.remove_prefix(1);
    const uint32_t type = take_number(packet);
    const MemoryAccess range{take_number(packet), take_number(packet), type != kWrite, type != kRead};
    if (type > kAccess) {
        return "";
    }
    std::vector<Watchpoint>& watchpoints = debugger().watchpoints;
    if (type <= kHardware && inserts) {
        debugger().breakpoints.insert(range.address);
    } else if (type <= kHardware) {
        debugger().breakpoints.erase(range.address);
    } else if (inserts) {
        // The packet names no thread, so a watchpoint in local RAM belongs to the one that was selected at first.
        const Core owner = is_local_ram(debugger(), selected_, range.address) ? selected_ : Core::Host;
        const auto lifted = lifted_.extract(range.address);
        watchpoints.push_back({range, lifted ? lifted.mapped() : owner});
    } else if (const auto found = std::ranges::find(watchpoints, range, &Watchpoint::range);
               found != watchpoints.end()) {
        removed_[range.address] = found->owner;
        watchpoints.erase(found);
    }
    return "OK";
}

// The first action that names a thread, or names none, is that thread's.
void GdbSession::resume(std::string_view actions) {
    Cores running;
    Cores stepping;
    for (const std::string& action : split(actions, ';')) {
        const size_t colon = action.find(':');
        const bool steps = action.starts_with('s') || action.starts_with('S');
        const std::optional<Core> core = colon == std::string::npos ? std::nullopt : core_of(action.substr(colon + 1));
        const Cores named = core ? Cores().set(static_cast<unsigned>(*core)) : Cores().set();
        stepping |= steps ? named & ~running : Cores();
        running |= named;
    }
    lifted_ = std::exchange(removed_, {});
    if (stepping.none()) {
        lifted_.clear();
    }
    debugger().resume(running, stepping);
    ending_ = Ending::Resumed;
}

}  // namespace tilesim

#pragma once

#include <map>

#include "sim/gdb/connection.h"
#include "sim/gdb/monitor.h"

namespace tilesim {

// Answers GDB's packets while the tile is stopped. The cores are its threads, numbered from 1.
class GdbSession {
public:
    enum class Ending : uint8_t { Resumed, Detached, Killed };

    GdbSession(GdbConnection& connection, const DebugTarget& target) : connection_(connection), target_(target) {}

    // Reports the stop, after printing `message` in GDB, and returns when the run is to go on.
    Ending serve(const Stop& stop, std::string_view message);

private:
    TileDebugger& debugger() const { return *target_.debugger; }
    std::string stop_reply(const Stop& stop) const;
    void print(std::string_view text);

    // Empty if the packet ends the stop. A malformed one throws std::invalid_argument.
    std::optional<std::string> answer(std::string_view packet);
    std::string answer_query(std::string_view packet);
    std::string read_registers();
    std::string write_register(std::string_view packet);
    std::string access_memory(std::string_view packet);
    std::string change_point(std::string_view packet);
    void resume(std::string_view actions);

    GdbConnection& connection_;
    const DebugTarget& target_;
    Core selected_ = Core::Brisc;
    std::string last_stop_;
    std::optional<Ending> ending_;  // of the latest stop
    // The owners of watchpoints that GDB has removed: those that it lifted for the latest step, and those since.
    std::map<uint32_t, Core> lifted_;
    std::map<uint32_t, Core> removed_;
};

}  // namespace tilesim

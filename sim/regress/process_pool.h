#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace tilesim {

// Holds back the signals that end a process, such as Ctrl-C's. One that came takes effect when this object goes,
// so whatever was made after it has cleaned up by then.
class HeldSignals {
public:
    HeldSignals();
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals() { release(); }

    int descriptor() const { return descriptor_; }  // readable once a signal has come
    void release() const;

private:
    sigset_t before_{};
    int descriptor_;
};

// Forked workers that each serve one task after another. A worker that dies or runs out of time is replaced, and
// takes the programs that it started with it. None outlives the pool or its process.
class ProcessPool {
public:
    using Serve = std::function<std::string(const std::string& task)>;  // runs in a worker

    struct Reply {
        enum class Kind : uint8_t { Answered, Crashed, TimedOut };

        uint64_t id;
        Kind kind;
        std::string text;  // the answer, or how the worker died
        double seconds;
    };

    ProcessPool(size_t workers, double seconds_each, Serve serve, const HeldSignals& signals);
    ProcessPool(const ProcessPool&) = delete;
    ProcessPool& operator=(const ProcessPool&) = delete;
    ~ProcessPool();

    bool has_room() const;
    void submit(uint64_t id, const std::string& task);  // needs room

    // Waits for one submitted task to end. Throws if a held signal comes first.
    Reply wait();

private:
    using Clock = std::chrono::steady_clock;

    struct Worker {
        pid_t process = 0;  // also its process group; 0 until it is needed
        int socket = -1;
        bool is_busy = false;
        uint64_t id = 0;
        Clock::time_point since;
        std::string inbox;

        double seconds() const { return std::chrono::duration<double>(Clock::now() - since).count(); }
    };

    void start(Worker& worker);
    [[noreturn]] void work(int socket, pid_t parent) const noexcept;
    static std::string stop(Worker& worker);  // says how it ended

    std::vector<Worker> workers_;
    double seconds_each_;
    Serve serve_;
    const HeldSignals& signals_;
};

}  // namespace tilesim

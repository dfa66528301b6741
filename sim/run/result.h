#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sim/job/compare.h"
#include "sim/toolchain/source_map.h"

namespace tilesim {

// Every occurrence of one rule at one instruction of one thread, on any worker. The details are those of the first.
struct ReportedFinding {
    std::string rule;
    std::string severity;
    std::string confidence;
    std::string message;
    std::string advice;
    std::string thread;
    std::string instruction;
    uint64_t cycle = 0;
    uint32_t pc = 0;
    SourceLocation source;
    uint64_t count = 1;
    bool declared = false;            // in the job's expect_findings
    std::string kernel;               // its name, if the job has `kernels` or `groups`
    std::vector<Coordinate> workers;  // that of the first occurrence comes first

    bool is_error() const { return severity == "error"; }
};

// What one core or Tensix thread was doing when a run that did not finish was stopped.
struct ReportedWait {
    std::string who;
    std::string what;
    std::optional<uint32_t> pc;
    SourceLocation source;
    std::string released_by;          // who could end the wait, and why it does not
    std::vector<Coordinate> workers;  // all that are in this state
};

// A line of DPRINT output, or the message of a failed assertion.
struct PrintedLine {
    std::string core;
    std::string kernel;
    uint32_t clock = 0;  // the tile's wall clock
    SourceLocation source;
    std::string text;
    bool is_assertion = false;
    Coordinate worker;
};

// What a kernel marked with the profiler's macros. Times are the tile's wall clock.
struct Zone {
    enum class Kind : uint8_t { Scope, Data, Event, Total };

    std::string core;
    std::string kernel;
    std::string name;
    SourceLocation source;
    uint64_t start = 0;
    uint64_t end = 0;
    Kind kind = Kind::Scope;
    uint64_t data = 0;  // the value of Data, the number of an Event, or the cycles of a Total
    Coordinate worker;
};

inline std::string output_file_name(const std::string& buffer, bool is_raw) {
    return buffer + (is_raw ? ".bin" : ".npy");
}

struct Output {
    std::string name;
    Shape shape;
    bool is_raw = false;
    std::optional<Tensor> tensor;  // absent if it is raw, or if RunOptions::take_output has taken it
    std::string raw_bytes;
    std::optional<Comparison> comparison;  // present if the job has `expect`

    std::string file_name() const { return output_file_name(name, is_raw); }
};

using ProgramFiles = std::vector<std::pair<std::string, std::filesystem::path>>;  // core and ELF file

struct WorkerResult {
    Coordinate place;
    std::string name;  // of its kernel
    std::optional<uint64_t> cycles;
    ProgramFiles programs;
};

// One launch.
struct KernelResult {
    std::string name;
    std::optional<uint64_t> cycles;
    ProgramFiles programs;  // of its first worker
    std::vector<WorkerResult> workers;
};

struct RunResult {
    enum class Status : uint8_t { Pass, Fail, Hang };

    Status status = Status::Pass;
    bool names_workers = true;  // false if the job has only one
    std::string hang_message;
    std::string hang_advice;
    std::vector<ReportedWait> hang_chain;  // the waits that the message tells, and the last acts that bear on them
    std::optional<uint64_t> cycles;        // of all kernels; absent on a peer
    double simulation_seconds = 0;
    std::vector<ReportedFinding> findings;
    std::vector<std::string> missing_findings;  // declared, but not found
    std::vector<ReportedWait> waits;
    std::string checks = "none";           // the state checks that ran
    std::vector<PrintedLine> prints;       // the first of them, if there are many
    std::optional<PrintedLine> assertion;  // it ended the job
    std::vector<Zone> zones;               // by start
    uint64_t zones_dropped = 0;            // for want of room
    std::vector<Output> outputs;
    std::optional<std::filesystem::path> peer;
    std::vector<KernelResult> kernels;  // those that were launched
    std::vector<std::string> files;     // written to the output folder

    const char* status_name() const {
        return status == Status::Pass ? "pass" : status == Status::Fail ? "fail" : "hang";
    }
};

}  // namespace tilesim

#include "sim/trace/perfetto_file.h"

#include <fmt/core.h>

#include "sim/trace/json_text.h"
#include "sim/trace/overview.h"

namespace tilesim {

namespace {

constexpr unsigned kPerfettoTraceVersion = 1;
constexpr unsigned kFirstOverviewTrack = 50;

}  // namespace

PerfettoFile::PerfettoFile(const std::filesystem::path& folder, const ChipSpec& chip)
    : file_(folder / kPerfettoFileName) {
    file_ << fmt::format(
        R"({{"otherData":{{"format":"tilesim-perfetto","version":{},"chip":"{}","time":"1 us is 1 cycle"}},)"
        "\"traceEvents\":[",
        kPerfettoTraceVersion, chip.name);
}

unsigned PerfettoFile::process_of(Coordinate worker) {
    const unsigned process = 100 * (worker.y + 1) + worker.x;
    if (processes_.insert(process).second) {
        file_ << (processes_.size() == 1 ? "\n" : ",\n")
              << fmt::format(
                     R"json({{"ph":"M","pid":{},"name":"process_name","args":{{"name":"Tensix ({},{})"}}}})json",
                     process, worker.x, worker.y);
    }
    return process;
}

std::string PerfettoFile::opening_of(Coordinate worker, unsigned track, const std::string& name) {
    const unsigned process = process_of(worker);
    const std::string ids = fmt::format(",\n{{\"pid\":{},\"tid\":{}", process, 100 * process + track);
    if (threads_.insert(100 * process + track).second) {
        file_ << ids << R"(,"ph":"M","name":"thread_name","args":{"name":")" << name << "\"}}" << ids
              << R"(,"ph":"M","name":"thread_sort_index","args":{"sort_index":)" << track << "}}";
    }
    return ids + R"(,"ts":)";
}

void PerfettoFile::write(Coordinate worker, const Stretch& stretch) {
    const bool is_transfer = stretch.lane == Stretch::kReads || stretch.lane == Stretch::kWrites;
    file_ << opening_of(worker, kFirstOverviewTrack + stretch.lane, Stretch::lane_name(stretch.lane)) << stretch.from
          << R"(,"ph":"X","dur":)" << stretch.until - stretch.from << R"(,"cat":"overview","name":)"
          << json_string(stretch.name) << R"(,"args":{"busy":)" << stretch.busy << R"(,"count":)" << stretch.count;
    if (is_transfer) {
        file_ << R"(,"bytes":)" << stretch.bytes;
    }
    if (!stretch.detail.empty()) {
        file_ << (is_transfer ? R"(,"with":)" : R"(,"source":)") << json_string(stretch.detail);
    }
    file_ << "}}";
}

void PerfettoFile::commit() {
    file_ << "\n]}\n";
    file_.commit();
}

}  // namespace tilesim

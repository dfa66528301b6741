#include "sim/device/timeline.h"

#include <fmt/core.h>

#include "models/events/engine_names.h"
#include "sim/trace/json_text.h"

namespace tilesim {

namespace {

constexpr unsigned kTimelineVersion = 1;
constexpr unsigned kProgram = 1;
constexpr std::array kShownEngines = {Engine::Noc0,   Engine::Noc1,   Engine::Unpacker0, Engine::Unpacker1,
                                      Engine::Matrix, Engine::Vector, Engine::Packer};

unsigned thread_id(unsigned process, unsigned track) { return 100 * process + track; }

}  // namespace

Timeline::Timeline(const std::filesystem::path& folder, const ChipSpec& chip) : file_(folder / kTimelineFileName) {
    file_ << fmt::format(
        R"({{"otherData":{{"format":"tilesim-timeline","version":{},"chip":"{}","time":"1 us is 1 cycle"}},)"
        "\"traceEvents\":[\n"
        R"({{"ph":"M","pid":{},"name":"process_sort_index","args":{{"sort_index":0}}}})",
        kTimelineVersion, chip.name, kProgram);
}

void Timeline::add_launch(const std::string& name, Cycle from, Cycle until, const RunResult& result) {
    name_track(kProgram, "Program", 0, "launches");
    add_span(kProgram, 0, name, from, until,
             fmt::format(R"("status":"{}","findings":{})", result.status_name(), result.findings.size()));
    for (const ReportedFinding& finding : result.findings) {
        if (finding.is_error()) {
            name_track(kProgram, "Program", 1, "errors");
            add_span(kProgram, 1, finding.rule, finding.cycle, finding.cycle,
                     R"("message":)" + json_string(finding.message));
        }
    }
}

void Timeline::add_worker(Coordinate place, const std::string& name, Cycle from, Cycle until,
                          const EngineUse& engines) {
    const unsigned process = 100 * (place.y + 1) + place.x;
    const std::string process_name = fmt::format("Tensix ({},{})", place.x, place.y);
    name_track(process, process_name, 0, "kernels");
    add_span(process, 0, name, from, until, "");
    for (unsigned track = 1; const Engine engine : kShownEngines) {
        if (const EngineUse::Use& use = engines.uses[static_cast<unsigned>(engine)]; use.busy != 0) {
            name_track(process, process_name, track, name_of(engine));
            add_span(process, track, fmt::format("{} % busy", 100 * use.busy / (use.until - use.from)), use.from,
                     use.until, fmt::format(R"("busy_cycles":{})", use.busy));
        }
        ++track;
    }
}

void Timeline::finish() {
    file_ << "\n]}\n";
    file_.commit();
}

void Timeline::add_span(unsigned process, unsigned track, std::string_view name, Cycle from, Cycle until,
                        const std::string& arguments) {
    write(fmt::format(R"({{"ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"name":{},"args":{{{}}}}})", process,
                      thread_id(process, track), from, until - from, json_string(name), arguments));
}

void Timeline::name_track(unsigned process, std::string_view process_name, unsigned track, std::string_view name) {
    if (!named_.insert(thread_id(process, track)).second) {
        return;
    }
    if (track == 0) {
        write(fmt::format(R"({{"ph":"M","pid":{},"name":"process_name","args":{{"name":"{}"}}}})", process,
                          process_name));
    }
    write(fmt::format(R"({{"ph":"M","pid":{},"tid":{},"name":"thread_name","args":{{"name":"{}"}}}})", process,
                      thread_id(process, track), name));
}

void Timeline::write(const std::string& event) {
    file_ << ",\n" << event;
    bytes_ += event.size();
}

}  // namespace tilesim

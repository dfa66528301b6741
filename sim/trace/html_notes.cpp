#include "sim/trace/html_notes.h"

#include <nlohmann/json.hpp>

#include "models/state/dst.h"
#include "sim/trace/timeline_format.h"

namespace tilesim {

namespace {

using nlohmann::json;

constexpr unsigned kHtmlTraceVersion = 1;

std::string text_of(const json& value) { return value.dump(-1, ' ', false, json::error_handler_t::replace); }

template <typename Enum, typename Name>
json names_up_to(Enum last, const Name& name) {
    json names = json::array();
    for (unsigned value = 0; value <= static_cast<unsigned>(last); ++value) {
        names.push_back(name(static_cast<Enum>(value)));
    }
    return names;
}

// For each row that programs can address, the physical rows of its cells and of its valid flag.
json rows_in(DstLayout layout) {
    std::vector<unsigned> narrow;
    std::vector<unsigned> wide;
    std::vector<unsigned> flag;
    for (unsigned row = 0; row < Dst::kRows; ++row) {
        narrow.push_back(layout.narrow_row(row));
        if (row < Dst::kRows / 2) {
            wide.push_back(layout.wide_row(row));
            flag.push_back(layout.wide_flag_row(row));
        }
    }
    return {{"narrow", narrow}, {"wide", wide}, {"flag", flag}};
}

}  // namespace

std::string page_header(const TraceSetup& setup, const std::vector<std::string>& tracks) {
    json fields = json::array();
    for (const NamedField& field : config_fields(setup.chip.arch)) {
        fields.push_back(
            {field.name, field.place.word << 1 | (field.per_thread ? 1 : 0), field.place.shift, field.place.width});
    }
    const auto name = [](auto value) { return name_of(value); };
    return text_of({{"version", kHtmlTraceVersion},
                    {"chip", setup.chip.name},
                    {"firstCycle", setup.options.first_cycle},
                    {"tracks", tracks},
                    {"stalls", names_up_to(Stall::WaitGateLag, name)},
                    {"waits", names_up_to(CoreStall::Reset, wait_name)},
                    {"formats", names_up_to(DataFormat::Bfp2_b, name)},
                    {"fields", fields},
                    {"layouts", json::array({rows_in({false, false}), rows_in({true, false}), rows_in({false, true}),
                                             rows_in({true, true})})}});
}

std::string page_rule(const RuleInfo& rule) {
    return text_of({{"number", static_cast<unsigned>(rule.rule)},
                    {"id", rule.id},
                    {"severity", name_of(rule.severity)},
                    {"confidence", name_of(rule.confidence)},
                    {"message", rule.message},
                    {"advice", rule.advice}});
}

std::string page_zone(unsigned track, const RunSummary::Zone& zone, Cycle first_cycle) {
    return text_of({{"track", track},
                    {"name", zone.name},
                    {"source", zone.source},
                    {"from", zone.from - first_cycle},
                    {"until", zone.until - first_cycle}});
}

std::string page_summary(const RunSummary& summary, Cycle cycles) {
    json kernels = json::array();
    for (const RunSummary::Kernel& kernel : summary.kernels) {
        json buffers = json::array();
        for (const RunSummary::Buffer& buffer : kernel.buffers) {
            buffers.push_back({{"name", buffer.name}, {"address", buffer.address}, {"bytes", buffer.bytes}});
        }
        kernels.push_back({{"name", kernel.name}, {"buffers", buffers}});
    }
    return text_of({{"title", summary.title},
                    {"status", summary.status},
                    {"ending", summary.ending},
                    {"cycles", cycles},
                    {"kernels", kernels}});
}

}  // namespace tilesim

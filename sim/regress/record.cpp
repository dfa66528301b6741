#include "sim/regress/record.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "sim/job/names.h"
#include "sim/regress/selection.h"

namespace tilesim {

namespace {

constexpr std::array kOptionalTexts{std::pair{"message", &Record::message}, std::pair{"details", &Record::details},
                                    std::pair{"replay", &Record::replay}, std::pair{"folder", &Record::folder}};

}  // namespace

void Totals::add(const Record& record) {
    ++counts.at(static_cast<size_t>(record.outcome));
    ++cases;
    seconds += record.seconds;
}

uint64_t Totals::with_exit_code(int code) const {
    uint64_t count = 0;
    for (size_t outcome = 0; outcome < counts.size(); ++outcome) {
        count += exit_code_of(static_cast<Outcome>(outcome)) == code ? counts[outcome] : 0;
    }
    return count;
}

int Totals::exit_code() const {
    for (const int code : {1, 2, 3}) {
        if (with_exit_code(code) > 0) {
            return code;
        }
    }
    return 0;
}

std::string record_text(const Record& record) {
    nlohmann::json json{{"name", case_name(record.job, record.label)},
                        {"job", record.job},
                        {"case", record.label},
                        {"outcome", name_of(record.outcome)},
                        {"seconds", std::round(record.seconds * 1e4) / 1e4}};
    if (record.measured) {
        json["cycles"] = record.measured->cycles;
        json["outputs"] = record.measured->outputs;
    }
    for (const auto& [key, member] : kOptionalTexts) {
        if (!(record.*member).empty()) {
            json[key] = record.*member;
        }
    }
    return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

Record read_record(const nlohmann::json& json) {
    const size_t outcome =
        choose_names("outcome", {json.at("outcome").get<std::string>()}, {kOutcomeNames.begin(), kOutcomeNames.end()})
            .front();
    Record record{json.at("job"), json.at("case"), static_cast<Outcome>(outcome), json.at("seconds")};
    if (json.contains("cycles")) {
        record.measured = Measurement{json.at("cycles"), json.at("outputs")};
    }
    for (const auto& [key, member] : kOptionalTexts) {
        record.*member = json.value(key, "");
    }
    return record;
}

Record parse_record(const std::string& text) { return read_record(nlohmann::json::parse(text)); }

}  // namespace tilesim

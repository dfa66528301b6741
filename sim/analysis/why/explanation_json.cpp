#include <nlohmann/json.hpp>

#include "sim/analysis/why/explanation.h"

namespace tilesim::why {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kVersion = 1;

template <typename Value, typename Convert = std::identity>
Json or_null(const std::optional<Value>& value, Convert convert = {}) {
    return value ? Json(convert(*value)) : Json();
}

Json list_of(const auto& values, const auto& convert) {
    Json list = Json::array();
    for (const auto& value : values) {
        list.push_back(convert(value));
    }
    return list;
}

Json deed_json(const DeedReport& deed) {
    return {{"cycle", deed.cycle},   {"who", deed.who},
            {"name", deed.name},     {"instruction", deed.instruction},
            {"source", deed.source}, {"api_call", deed.api_call},
            {"kernel", deed.kernel}, {"on", deed.worker}};
}

Json value_json(const ValueReport& value) {
    return {{"place", value.place}, {"text", value.text}, {"bits", value.bits}, {"number", or_null(value.number)}};
}

Json step_json(const StepReport& step) {
    Json json = deed_json(step.deed);
    json["action"] = step.action;
    json["before"] = value_json(step.before);
    json["after"] = value_json(step.after);
    json["operands"] = list_of(step.operands, [](const OperandReport& operand) {
        Json item = value_json(operand.value);
        item["accumulator"] = operand.is_accumulator;
        item["steps"] = operand.steps;
        item["origin"] = operand.origin;
        return item;
    });
    json["settings"] = list_of(step.settings, [](const SettingReport& setting) {
        return Json{{"name", setting.name},       {"value", setting.value},
                    {"role", setting.role},       {"set_by", or_null(setting.setter, deed_json)},
                    {"unpacked", setting.origin}, {"relevant", setting.is_relevant}};
    });
    json["findings"] = step.findings;
    return json;
}

}  // namespace

std::string to_json(const Explanation& explanation) {
    const auto verdict_json = [](const Verdict& verdict) {
        return Json{{"sign", verdict.sign},           {"step", verdict.step},
                    {"certain", verdict.is_certain},  {"may_be_intended", verdict.may_be_intended},
                    {"sentences", verdict.sentences}, {"advice", verdict.advice}};
    };
    const auto entry_json = [](const PathEntry& entry) { return entry.step ? Json(*entry.step) : Json(entry.remark); };
    const Json json{{"version", kVersion},
                    {"element", explanation.element},
                    {"actual", explanation.actual},
                    {"expected", or_null(explanation.expected)},
                    {"wrong", explanation.is_wrong},
                    {"complete", explanation.is_complete},
                    {"remarks", explanation.remarks},
                    {"verdicts", list_of(explanation.verdicts, verdict_json)},
                    {"path", list_of(explanation.path, entry_json)},
                    {"inputs", explanation.inputs},
                    {"steps", list_of(explanation.steps, step_json)}};
    return json.dump(1, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace tilesim::why

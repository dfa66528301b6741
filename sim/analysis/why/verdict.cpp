// The words for each sign.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/isa/tensix.h"
#include "sim/analysis/why/wording.h"

namespace tilesim::why {
namespace {

using enum Suspect::Sign;

struct SignText {
    std::string_view name;
    std::string_view roles;  // of the settings that bear on it
    std::string_view advice;
};

// In the order of Suspect::Sign.
constexpr SignText kSigns[] = {
    {"overwrite", "format width", "Write to another place, or wait until the first value has been read."},
    {"invalidated", "",
     "Clear these rows before the value is written or after it is read; check the order of acquire, commit, wait and "
     "release."},
    {"unwritten", "address",
     "Check the index or address that this call is given, and that it waits for whoever should write there."},
    {"wrong-slot", "address", "Give the two calls the same Dst index."},
    {"masked", "mask",
     "Restore the edge masks before this pack, as the uninit call of the operation that set them does."},
    {"unmasked", "mask", "Make the edge masks cover this row and face too, or clear Dst first."},
    {"relu", "function", "Turn the packer's ReLU off before this pack, or correct its mode and threshold."},
    {"flush", "flush format",
     "Change the setting that flushes it, or move the data in a format in which it is not a denormal."},
    {"changed", "format width flush",
     "Make these settings agree with the data: initialise or reconfigure the unit for this buffer's format."},
    {"rounding", "format width", "Give this step wider formats, or allow for the loss in the tolerance."},
    {"misread", "format width",
     "Make the reader and the writer agree: initialise or reconfigure the unit for this buffer's format."},
    {"stale-sum", "accumulation", "Clear the place before the sum starts, or turn accumulation off."},
    {"extra-term", "accumulation fidelity", "Check the loop that repeats this call, and its Dst index."},
    {"precision", "fidelity width format", "Raise math_fidelity, or accumulate in 32 bits with fp32_dest_acc_en."},
    {"constant", "", "Restore the register after borrowing it, or initialise this operation again."},
    {"skipped", "", "Enable the lane, or restore the lane flags and configuration, before that instruction."},
    {"finding", "format width", ""},
    {"first-seen", "address format", "Check that the inputs below are the intended ones, and then the expected value."},
};

// Moves between Dst and Src take a 32-bit datum in two passes.
std::optional<bool> is_low_pass(const Deed& deed) {
    for (const OperandInfo& operand :
         deed.issue ? operand_layout(deed.issue->word, deed.issue->arch) : std::span<const OperandInfo>()) {
        if (operand.name == "low_half") {
            return operand.extract(deed.issue->word) != 0;
        }
    }
    return std::nullopt;
}

// A clear between a stale value and the sum may have been meant for it. One that names no row of Dst writes nothing.
const Step* last_clear(const Suspect& suspect, const History& history) {
    if (suspect.use->datum.cells[0].space != Space::Dst || suspect.other == nullptr) {
        return nullptr;
    }
    const std::vector<const Step*>& steps = history.steps();
    const auto clear = std::find_if(steps.rbegin(), steps.rend(), [&](const Step* step) {
        const bool clears = step->writes.empty()
                                ? step->engine == Engine::Matrix && step->reads.empty()
                                : step->writes.size() == 1 && step->writes[0].region.space == Space::DstFlags;
        return clears && step->is_before(*suspect.node->step) && suspect.other->is_before(*step);
    });
    return clear == steps.rend() ? nullptr : *clear;
}

// Those of the step itself, and of the clear that took its operand away or should have.
std::vector<Rule> rules_broken(const Suspect& suspect, const History& history) {
    const Step* clear = suspect.sign == Invalidated ? suspect.other
                        : suspect.sign == StaleSum  ? last_clear(suspect, history)
                                                    : nullptr;
    std::vector<Rule> rules;
    for (const Step* step : {suspect.node->step, clear}) {
        if (step != nullptr) {
            std::ranges::transform(history.findings_of(*step), std::back_inserter(rules), &History::Raised::rule);
        }
    }
    return rules;
}

class Speaker {
public:
    Speaker(const Suspect& suspect, const StepReport& report, const Wording& wording, const Target& target)
        : suspect_(suspect),
          node_(*suspect.node),
          report_(report),
          wording_(wording),
          target_(target),
          step_((is_low_pass(*node_.step) == true ? "the low-half " : "") + wording.mention(*node_.step)),
          other_(suspect.other != nullptr ? wording.mention(*suspect.other) : ""),
          used_(suspect.use != nullptr ? wording.value(suspect.use->datum, suspect.use->reading) : ValueReport{}) {
        if (suspect.sign == Rounding && suspect.other != nullptr) {  // it read one half of this
            used_ = wording.value(suspect.use->writers[0]->made.result, suspect.use->writers[0]->after);
        } else if (suspect.sign == Flush && suspect.figure != 0) {
            used_.text = wording.number(suspect.figure);
        }
    }

    std::string what_happened() const {
        const std::string& after = report_.after.text;
        switch (suspect_.sign) {
            case Overwrite:
                return fmt::format(
                    "{} was right after {}{}. Then {} {} it{}: {} went from {} to {}.", report_.before.text,
                    is_low_pass(*suspect_.other) == false && is_low_pass(*node_.step) == true ? "the high pass, " : "",
                    other_, step_, node_.after.number == 0 ? "erased" : "overwrote",
                    node_.step->reads_cell(node_.made.result.cells[0]) ? "" : " before anything had read it",
                    report_.after.place, with_bits(report_.before), with_bits(report_.after));
            case Invalidated:
                return fmt::format(
                    "{} held {}, but {} cleared its valid flag before anything had read it, so {} read zero.",
                    used_.place, used_.text, other_, step_);
            case Unwritten:
                return fmt::format("{} read {}, which nothing had written{}.", step_, used_.place,
                                   other_.empty() ? "" : " since " + other_ + " cleared it");
            case WrongSlot:
                return fmt::format("{} read {}, while {} had left the expected {} in {}.", step_, used_.place, other_,
                                   expected(), place_text({{suspect_.elsewhere}}));
            case Masked:
                return fmt::format("{} read {} from {}, and the edge mask replaced it with {}.", step_, used_.text,
                                   used_.place, after);
            case Unmasked:
                return fmt::format(
                    "{} packed {} from {}, where {} is expected: an edge mask is in use, but lets this row through.",
                    step_, used_.text, used_.place, expected());
            case Relu:
                return fmt::format("{} read {} from {}, and the packer's ReLU turned it into {}.", step_, used_.text,
                                   used_.place, after);
            case Flush: return fmt::format("{} flushed {} from {} to zero.", step_, with_bits(used_), used_.place);
            case Changed:
            case Rounding:
                return fmt::format("{} {} {} from {} to {}.{}", step_,
                                   suspect_.sign == Changed ? "changed" : "cut or rounded", with_bits(used_),
                                   used_.place, with_bits(report_.after), second_rounding());
            case Misread: {
                const Use& source = before_copies(*suspect_.use);
                if (source.writers.empty()) {
                    const Buffer& buffer =
                        input_at(wording_.replays().prepared(), source.datum, source.worker).value().buffer();
                    return fmt::format("{} read {} as {}, but its format is {}.", step_, buffer.name,
                                       kind_of(source.datum), buffer.codec->name);
                }
                const Node& writer = *source.writers[0];
                return fmt::format("{} wrote {} as {}, but {} read {} as {}, and got {}.", other_,
                                   wording_.value(writer.made.result, writer.after).text, kind_of(writer.made.result),
                                   step_, used_.place, kind_of(suspect_.use->datum), used_.text);
            }
            case StaleSum:
                return fmt::format("{} added to a stale {} in {}{}.{}", step_, used_.text, used_.place,
                                   other_.empty() ? ", which this job had not written" : ", left by " + other_,
                                   missed_clear());
            case ExtraTerm:
                return fmt::format("{} was right after {}. Then {} added to it, which gave {}.", used_.text,
                                   other_.empty() ? "earlier steps" : other_, step_, after);
            case Precision:
                return fmt::format(
                    "the sum that ends with {} is {}, but exact arithmetic on the same operands gives {}.", step_,
                    after, wording_.number(suspect_.figure));
            case Constant:
                return fmt::format(
                    "{} took {} from {}, which holds the constant {} after reset. {} had overwritten it.", step_,
                    used_.text, used_.place, number_text(suspect_.figure), other_);
            case Skipped:
                return fmt::format("{} left {} as it was: {}. {} then read {}.", other_, used_.place,
                                   suspect_.other->derive(suspect_.use->datum.cells[0]).note, step_, used_.text);
            case Finding:
                return fmt::format("{} broke a hardware rule, and left {} in {}.", step_, after, report_.after.place);
            default:
                return fmt::format("no step lost a value on the way. {} first appears when {} {}.", after, step_,
                                   report_.action);
        }
    }

private:
    static std::string with_bits(const ValueReport& value) {
        return value.text.starts_with("0x") || value.bits.empty() ? value.text
                                                                  : fmt::format("{} ({})", value.text, value.bits);
    }
    static std::string kind_of(const Datum& datum) {
        return datum.coding == Coding::Stored ? std::string(name_of(datum.format))
               : datum.cells.size() > 1       ? "32 bits"
                                              : fmt::format("a datum of {}", name_of(datum.format));
    }
    std::string expected() const { return wording_.number(target_.expected.value_or(0)); }

    // One rounding to a shared exponent misses by half a step at most.
    std::string second_rounding() const {
        const Datum& result = node_.made.result;
        if (result.coding != Coding::Stored || own_cells(result).size() == result.cells.size() || !used_.number ||
            !node_.after.number) {
            return {};
        }
        Datum unit = result;
        unit.shift = 0;
        const double step = read_datum(unit, [&](Cell cell) {
                                return cell == unit.cells[0] ? 1 : node_.after.cells.back();
                            }).number.value_or(0);
        const double steps = std::abs(*node_.after.number - *used_.number) / step;
        return steps <= 0.5 ? ""
                            : fmt::format(
                                  " That is {:.2f} of a step of {}, so it was not rounded once to the nearest: the "
                                  "packer rounds to its input format, and again to the shared exponent.",
                                  steps, name_of(result.format));
    }

    std::string missed_clear() const {
        const History& history = wording_.replays().history(node_.step->worker);
        const Step* clear = last_clear(suspect_, history);
        if (clear == nullptr) {
            const bool could_be_cleared = suspect_.use->datum.cells[0].space == Space::Dst && suspect_.other != nullptr;
            return could_be_cleared ? " Nothing cleared it in between." : "";
        }
        if (clear->writes.empty()) {
            return fmt::format(" The last clear before it, {}, missed that row: it named no row of Dst ({}).",
                               wording_.mention(*clear), wording_.deed(*clear).instruction);
        }
        uint64_t first = UINT64_MAX;
        uint64_t last = 0;
        for (const Step* part : history.steps_of(*clear)) {
            first = std::min(first, part->writes[0].region.first);
            last = std::max(last, part->writes[0].region.first + part->writes[0].region.count - 1);
        }
        std::string settings;
        for (const SettingReport& setting : wording_.settings(*clear)) {
            settings += setting.value == "0" ? "" : fmt::format(", {} = {}", setting.name, setting.value);
        }
        return fmt::format(" The last clear before it, {}, missed that row: it cleared rows {} to {} ({}{}).",
                           wording_.mention(*clear), first, last, wording_.deed(*clear).instruction, settings);
    }

    const Suspect& suspect_;
    const Node& node_;
    const StepReport& report_;
    const Wording& wording_;
    const Target& target_;
    std::string step_;
    std::string other_;
    ValueReport used_;
};

}  // namespace

Verdict verdict_on(const Suspect& suspect, StepReport& report, const Wording& wording, const Target& target) {
    const SignText& text = kSigns[static_cast<unsigned>(suspect.sign)];
    Verdict verdict{std::string(text.name),        0,
                    suspect.weight >= kConvincing, {Speaker(suspect, report, wording, target).what_happened()},
                    std::string(text.advice),      suspect.may_be_intended};
    verdict.sentences[0][0] = static_cast<char>(std::toupper(verdict.sentences[0][0]));
    for (SettingReport& setting : report.settings) {
        // What is off and was never touched says little, unless its being off is the cause.
        const bool is_telling = setting.setter || setting.value != "0" ||
                                (suspect.sign == Flush && setting.role == "flush") || suspect.sign == Unmasked;
        setting.is_relevant = is_telling && text.roles.find(setting.role) != std::string_view::npos;
        if (setting.is_relevant && !setting.origin.empty() && suspect.sign != FirstSeen) {
            verdict.sentences.push_back(fmt::format(
                "Its style came from the {} bank's {} tag, which the bank got when {} was unpacked into it.",
                setting.name.substr(0, 4), setting.value, setting.origin));
            verdict.advice +=
                suspect.sign == Rounding ? fmt::format(" Here the format of {} decides.", setting.origin) : "";
        }
    }
    bool has_advice = false;
    for (const Rule broken : rules_broken(suspect, wording.replays().history(suspect.node->step->worker))) {
        const RuleInfo& rule = rule_info(broken);
        verdict.sentences.push_back(fmt::format("{}: {}", rule.id, rule.message));
        if (!has_advice && (rule.severity == Severity::Error || suspect.sign == Finding)) {
            verdict.advice = rule.advice;
            has_advice = true;
        } else if (!has_advice) {
            verdict.advice = fmt::format("{} Failing that: {}", rule.advice, verdict.advice);
        }
    }
    return verdict;
}

}  // namespace tilesim::why

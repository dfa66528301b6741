#include "sim/analysis/why/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "models/isa/tensix.h"
#include "sim/trace/trace_text.h"

namespace tilesim::why {
namespace {

using Kind = Derivation::Kind;

constexpr std::array<std::string_view, 8> kRoles = {"format", "width",        "address",  "mask",
                                                    "flush",  "accumulation", "fidelity", "function"};

std::string value_text(const Setting& setting) {
    const std::string_view name = setting.name();
    const bool is_format =
        setting.kind == Setting::Kind::BankTag || (setting.role == Setting::Role::Format && setting.place.width == 4);
    return is_format ? std::string(name_of(static_cast<DataFormat>(setting.value)))
           : setting.value > 9 && (setting.role == Setting::Role::Mask || name.find("ddr") != std::string_view::npos) &&
                   setting.kind != Setting::Kind::Counter
               ? fmt::format("{:#x}", setting.value)
               : std::to_string(setting.value);
}

std::string action_of(const Node& node) {
    constexpr std::array<std::string_view, 9> kActions = {
        "keeps", "sets", "masks", "moves", "adds", "subtracts", "multiplies", "takes the maximum", "computes"};
    const std::string_view action = node.accumulator && node.made.kind == Kind::Products
                                        ? "multiplies and adds"
                                        : kActions[static_cast<unsigned>(node.made.kind)];
    return node.made.note.empty() ? std::string(action) : fmt::format("{}: {}", action, node.made.note);
}

}  // namespace

std::string place_text(const Datum& datum) {
    const Cell cell = datum.cells[0];
    const uint64_t row = cell.index / kColumns;
    const uint64_t column = cell.index % kColumns;
    switch (cell.space) {
        case Space::L1: return fmt::format("L1 {:#x}", cell.index);
        case Space::Remote: return fmt::format("({},{}) {:#x}", cell.bank >> 8, cell.bank & 0xff, cell.index);
        case Space::SrcA:
        case Space::SrcB:
            return fmt::format("Src{}{}[{},{}]", cell.space == Space::SrcA ? 'A' : 'B', cell.bank, row, column);
        case Space::Dst:
            return datum.cells.size() > 1 ? fmt::format("Dst[{}:{},{}]", row, datum.cells[1].index / kColumns, column)
                                          : fmt::format("Dst[{},{}]", row, column);
        case Space::Lreg: return fmt::format("LReg{}[{}]", cell.index / kLregLanes, cell.index % kLregLanes);
        case Space::Gpr: return fmt::format("GPR {}", cell.index);
        default: return "the packer";
    }
}

DeedReport Wording::deed(const Deed& done) const {
    const Stage& stage = replays_.stage_at(done.worker, done.cycle);
    DeedReport report{
        .cycle = done.cycle, .who = std::string(name_of(done.origin.core)), .name = "store", .kernel = stage.name};
    report.worker = replays_.prepared().workers().size() > 1 ? place_name(done.worker) : "";
    if (done.issue) {
        report.who = thread_name(done.issue->thread);
        report.name = instruction_info(done.issue->word).mnemonic;
        report.instruction = disassemble_tensix(done.issue->word, done.issue->arch);
    } else {
        for (const Step* step : replays_.history(done.worker).steps_of(done)) {
            if (step->engine == Engine::Noc0 || step->engine == Engine::Noc1) {
                report.name = done.origin.core == Core::Host              ? "NoC arrival"
                              : step->writes[0].region.space == Space::L1 ? "NoC read"
                                                                          : "NoC write";
            } else if (step->engine == Engine::Mover) {
                report.name = "mover";
            }
        }
        report.instruction = report.name;
    }
    if (done.origin.core != Core::Host) {
        const SourceLocation& source = stage.sources.find(done.origin.core, done.origin.pc);
        report.source = source.file.empty() ? fmt::format("{} {:#x}", name_of(done.origin.core), done.origin.pc)
                                            : short_place(source);
        report.api_call = source.api_call;
    }
    return report;
}

std::string Wording::mention(const Deed& done) const {
    const DeedReport report = deed(done);
    return fmt::format("{} at cycle {} ({}{}{}{}{})", report.name, report.cycle, report.source,
                       report.api_call.empty() ? "" : ", ", report.api_call,
                       report.kernel.empty() ? "" : ", in kernel " + report.kernel,
                       report.worker.empty() ? "" : ", on core " + report.worker);
}

std::string Wording::number(double value) const {
    const TileCodec* codec = element_.buffer().codec.get();
    const bool is_integer =
        (codec == nullptr || codec->element.is_integer()) && value == std::trunc(value) && std::abs(value) < 1e10;
    return is_integer ? fmt::format("{:.0f}", value) : number_text(value);
}

ValueReport Wording::value(const Datum& datum, const Reading& reading) const {
    ValueReport report{.place = place_text(datum), .number = reading.number};
    const Space space = datum.cells[0].space;
    const size_t own = std::min(own_cells(datum).size(), reading.cells.size());
    uint32_t bits = 0;
    unsigned width = 0;
    for (size_t at = 0; at < own; ++at) {
        const bool is_byte = space == Space::L1 || space == Space::Remote || space == Space::Packer;
        bits = is_byte               ? bits | reading.cells[at] << width
               : space == Space::Dst ? bits << 16 | reading.cells[at]
                                     : reading.cells[at];
        width += is_byte ? 8 : space == Space::Dst ? 16 : 32;
    }
    report.bits = width > 16  ? fmt::format("{:04x}:{:04x}", bits >> 16, bits & 0xffff)
                  : width > 0 ? fmt::format("{:0{}x}", bits, width / 4)
                              : "";
    if (own < reading.cells.size()) {
        report.bits += fmt::format(" exp {:02x}", reading.cells.back());
    }
    // A lane may hold an integer, which as a float would be a denormal.
    const bool is_number = reading.number && (datum.coding != Coding::Word || bits == 0 || (bits & 0x7f800000) != 0);
    report.text = is_number ? number(*reading.number) : report.bits.empty() ? "" : "0x" + report.bits;
    return report;
}

std::string Wording::origin(const Use& use) const {
    const bool has_images = !replays_.prepared().job().launches.front().memory.empty();
    if (use.is_invalid) {
        return use.cleared_by == nullptr ? "a row whose valid flag is clear"
                                         : "a row cleared by " + mention(*use.cleared_by);
    }
    if (!use.writers.empty()) {
        return {};
    }
    if (use.is_unrecorded) {
        return "earlier steps, which were not followed";
    }
    const std::optional<Element> input = input_at(replays_.prepared(), use.datum, use.worker);
    return input                                     ? input->name()
           : has_images                              ? "the saved " + place_text(use.datum)
           : use.datum.cells[0].space == Space::Lreg ? "the register as reset left it"
                                                     : "the never-written " + place_text(use.datum);
}

// The input whose datums the instruction unpacked.
std::string Wording::unpacked_by(const Deed& hand_over) const {
    constexpr size_t kMostMoves = 3;
    const auto [known, is_new] = unpacked_.try_emplace(
        {remote_bank(hand_over.worker), hand_over.cycle * 2 + (hand_over.issue ? hand_over.issue->cycle << 32 : 0)});
    for (const Step* step :
         is_new ? replays_.history(hand_over.worker).steps_of(hand_over) : std::span<const Step* const>()) {
        if (step->reads.empty()) {
            continue;
        }
        const Region& read = step->reads[0].region;
        Lineage lineage(replays_);
        const Use* use = &lineage.follow({{{read.space, read.bank, read.first}}}, {}, *step, kMostMoves);
        while (!use->writers.empty() && use->writers[0]->made.kind == Kind::Move &&
               use->writers[0]->step->engine != Engine::Packer) {
            use = use->writers[0]->operands.data();
        }
        const std::optional<Element> input =
            use->writers.empty() ? input_at(replays_.prepared(), use->datum, use->worker) : std::nullopt;
        known->second = input ? input->buffer().name : fmt::format("L1 {:#x}", read.first);
    }
    return known->second;
}

std::vector<SettingReport> Wording::settings(const Step& step) const {
    std::vector<SettingReport> reports;
    for (const Step* part : replays_.history(step.worker).steps_of(step)) {
        // The vector unit runs a macro's instructions under one name.
        if (part != &step && step.engine == Engine::Vector) {
            continue;
        }
        if (step.engine == Engine::Packer && setting_of(*part, "packer") != setting_of(step, "packer")) {
            continue;
        }
        for (const SampledSetting& setting : part->settings) {
            SettingReport report{std::string(setting.name()), value_text(setting),
                                 kRoles[static_cast<unsigned>(setting.role)]};
            if (setting.setter) {
                report.setter = deed(*setting.setter);
                report.origin = setting.kind == Setting::Kind::BankTag ? unpacked_by(*setting.setter) : "";
            }
            if (std::ranges::none_of(reports, [&](const SettingReport& other) {
                    return other.name == report.name && other.value == report.value;
                })) {
                reports.push_back(std::move(report));
            }
        }
    }
    return reports;
}

StepReport Wording::step(const Node& node) const {
    StepReport report{deed(*node.step), action_of(node), value(node.made.result, node.before),
                      value(node.made.result, node.after)};
    if (const NocArrived* arrival = replays_.arrival_of(*node.step)) {
        Deed sending(arrival->sent_at, arrival->sent_by);
        sending.worker = arrival->sender;
        const DeedReport sent = deed(sending);
        report.deed.source = sent.source;
        report.deed.api_call = sent.api_call;
        report.action += fmt::format(": core {} sent it in cycle {}", sent.worker, sent.cycle);
    }
    const auto add = [&](const Use& use, bool is_accumulator) {
        report.operands.push_back({value(use.datum, use.reading), is_accumulator, {}, origin(use)});
        if (use.worker != node.step->worker && use.datum.cells[0].space == Space::L1) {
            report.operands.back().value.place.insert(0, "core " + place_name(use.worker) + "'s ");
        }
    };
    for (const Use& use : node.operands) {
        add(use, false);
    }
    if (node.accumulator) {
        add(*node.accumulator, true);
        report.before.text = node.accumulator->is_invalid ? "cleared" : report.before.text;
    }
    report.settings = settings(*node.step);
    for (const History::Raised& raised : replays_.history(node.step->worker).findings_of(*node.step)) {
        report.findings.emplace_back(rule_info(raised.rule).id);
    }
    return report;
}

}  // namespace tilesim::why

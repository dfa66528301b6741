#include "sim/analysis/races/race.h"

#include <fmt/format.h>

#include <bit>

#include "isa/fields.h"
#include "models/isa/tensix.h"
#include "models/spec/traits/frontend.h"

namespace tilesim::races {
namespace {

constexpr std::array<std::string_view, kLateUnits> kUnitNames = {"unpacker 0", "unpacker 1", "the packer"};
constexpr std::array<std::string_view, kLateUnits> kUnitConditions = {"UNPACK0", "UNPACK1", "PACK"};

std::string field_names(uint32_t word, uint32_t bits, Arch arch) {
    constexpr size_t kMostNames = 3;
    std::vector<std::string_view> names;
    for (const NamedField& field : config_fields(arch)) {
        if (!field.per_thread && field.place.word == word && (field.place.mask() & bits) != 0 &&
            names.size() < kMostNames) {
            names.push_back(field.name);
        }
    }
    return names.empty() ? fmt::format("bits {:#x} of configuration word {}", bits, word)
                         : fmt::format("{}", fmt::join(names, ", "));
}

std::pair<std::string, std::string> kind_and_name(Subject subject, uint32_t bits, Arch arch) {
    using enum Subject::Kind;
    switch (subject.kind) {
        case Config: return {"configuration", field_names(subject.index, bits, arch)};
        case DebugFeatures: return {"debug", fmt::format("debug feature bit {}", std::countr_zero(bits))};
        case SrcA:
        case SrcB:
            return {"src", fmt::format("Src{} bank {}, row {}", subject.kind == SrcA ? 'A' : 'B', subject.bank,
                                       subject.index)};
        case Dst: return {"dst", fmt::format("Dst row {}", subject.index)};
        case DstFlags: return {"dst", fmt::format("the valid flag of Dst row {}", subject.index)};
        default: return {"semaphore", fmt::format("semaphore {}", subject.index)};
    }
}

std::string lane_name(Lane lane) {
    if (lane.is_on_core()) {
        return std::string(name_of(static_cast<Core>(lane.who)));
    }
    const std::string thread = fmt::format("the {} thread", thread_name(lane.who));
    return lane.kind == Lane::Kind::Unit
               ? fmt::format("{}, for {},", kUnitNames[static_cast<unsigned>(lane.unit)], thread)
               : thread;
}

unsigned program_of(Lane lane) { return lane.is_on_core() ? lane.who : lane.who + static_cast<unsigned>(Core::Trisc0); }

std::string advice_within_program(Subject subject, const Step& one, const Step& other, Arch arch) {
    const bool has_ttsync = cfg::TENSIX_TRISC_SYNC_TrackTensixInstructions.exists_on(arch);
    if (one.lane.is_on_core() != other.lane.is_on_core()) {
        const std::string after =
            "If the store is to come second, wait for the thread first (tensix_sync), or for a "
            "semaphore that it changes.";
        return subject.kind != Subject::Kind::Config ? "A core runs ahead of its thread. " + after
                                                     : fmt::format(
                                                           "A core's store does not queue with its instructions. If it "
                                                           "is to come first, put STALLWAIT on "
                                                           "TRISC_CFG between them{}. {}",
                                                           has_ttsync ? ", or turn automatic TTSync on" : "", after);
    }
    const Step& older = one.number < other.number ? one : other;
    const std::string_view mnemonic = instruction_info(older.word).mnemonic;
    if (older.lane.kind == Lane::Kind::Unit) {
        return fmt::format("{} acts some time after it issues. Put STALLWAIT on {} between them, blocking the second.",
                           mnemonic, kUnitConditions[static_cast<unsigned>(older.lane.unit)]);
    }
    return fmt::format("{} lands after the next instruction has issued. Put a NOP after it{}.", mnemonic,
                       kFrontendTraits[arch].waits_for_config_unit ? ", or a STALLWAIT on the configuration unit" : "");
}

std::string advice_for(Subject subject, const Conflict& conflict, Arch arch) {
    using enum Subject::Kind;
    if (subject.kind == Semaphore) {
        return "A get that comes before its post is lost. Post before whatever lets the other side go on, or wait for "
               "the semaphore before the get.";
    }
    if (program_of(conflict.first.lane) == program_of(conflict.second.lane)) {
        return advice_within_program(subject, conflict.first, conflict.second, arch);
    }
    switch (subject.kind) {
        case SrcA:
        case SrcB:
            return "Touch a bank only while it is yours: STALLWAIT on SRCA_VLD or SRCB_VLD before a move into it, and "
                   "on SRCA_CLR or SRCB_CLR before a clear.";
        case Dst:
        case DstFlags:
            return "Hand Dst over with a semaphore, as tile_regs_acquire, _commit, _wait and _release do: STALLWAIT "
                   "for "
                   "the first unit, SEMPOST or SEMGET, and a SEMWAIT that blocks the second.";
        case DebugFeatures:
            return "Let one core own the register, and write it only while the units that use it are idle; or order "
                   "the two with a semaphore or a mailbox.";
        default:
            return "Let the thread that uses this setting write it, or order the two with a semaphore or a mailbox. "
                   "RMWCIB changes one field without rewriting its neighbours.";
    }
}

// Code without debug information has only its addresses to tell places apart.
bool is_same_place(const RacingAccess& a, const RacingAccess& b) {
    return a.who == b.who && a.action == b.action && a.source.file == b.source.file && a.source.line == b.source.line &&
           (a.source.line != 0 || a.step.origin.pc == b.step.origin.pc);
}

}  // namespace

Race describe(Subject subject, const Conflict& conflict, const SourceMap& sources, Arch arch) {
    const auto access = [&](const Step& step, bool writes) -> RacingAccess {
        const bool counts = subject.kind == Subject::Kind::Semaphore;
        const char* on_core = counts || writes ? "a store" : "a load";
        return {step, lane_name(step.lane), writes ? (counts ? "posts" : "writes") : (counts ? "gets" : "reads"),
                step.lane.is_on_core() ? on_core : disassemble_tensix(step.word, arch),
                sources.find(step.origin.core, step.origin.pc)};
    };
    auto [kind, name] = kind_and_name(subject, conflict.bits, arch);
    return {.kind = std::move(kind),
            .subject = std::move(name),
            .first = access(conflict.first, conflict.first_writes),
            .second = access(conflict.second, conflict.second_writes),
            .advice = advice_for(subject, conflict, arch)};
}

Delay delay_of(const Step& step, const std::string& kernel) {
    return {.kind = step.lane.is_on_core() ? Delay::Kind::Core : Delay::Kind::Thread,
            .who = step.lane.who,
            .pc = step.origin.pc,
            .occurrence = step.occurrence,
            .kernel = kernel};
}

bool is_repeat(const Race& a, const Race& b) {
    const bool is_of_rows = a.kind == "src" || a.kind == "dst";
    return a.kernel == b.kernel && a.kind == b.kind && (is_of_rows || a.subject == b.subject) &&
           ((is_same_place(a.first, b.first) && is_same_place(a.second, b.second)) ||
            (is_same_place(a.first, b.second) && is_same_place(a.second, b.first)));
}

}  // namespace tilesim::races

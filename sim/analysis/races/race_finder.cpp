#include "sim/analysis/races/race_finder.h"

#include <cstring>

#include "models/isa/tensix.h"

namespace tilesim::races {
namespace {

// Calls `visit(subject, the row's bytes)` for each row of Src or Dst, and each valid flag, in the regions.
template <typename Visit>
void for_each_row(std::span<const Region> regions, const Visit& visit) {
    for (const Region& region : regions) {
        Subject::Kind kind{};
        switch (region.space) {
            case Space::SrcA: kind = Subject::Kind::SrcA; break;
            case Space::SrcB: kind = Subject::Kind::SrcB; break;
            case Space::Dst: kind = Subject::Kind::Dst; break;
            case Space::DstFlags: kind = Subject::Kind::DstFlags; break;
            default: continue;
        }
        const unsigned cells = region.space == Space::DstFlags ? 1 : kColumns;
        const size_t rows = region.count / cells;
        const size_t bytes = rows == 0 || region.data == nullptr ? 0 : region.bytes() / rows;
        for (size_t row = 0; row < rows; ++row) {
            visit(Subject{kind, static_cast<uint32_t>(region.first / cells + row), region.bank},
                  std::span(static_cast<const uint8_t*>(region.data) + row * bytes, bytes));
        }
    }
}

uint32_t bits_written_by(Cause cause) {
    const Opcode opcode = cause.issue != nullptr ? opcode_of(cause.issue->word) : Opcode::Wrcfg;
    if (opcode < Opcode::Rmwcib0 || opcode > Opcode::Rmwcib3) {
        return ~0U;
    }
    return op::Rmwcib0::decode(cause.issue->word).mask
           << 8 * (static_cast<unsigned>(opcode) - static_cast<unsigned>(Opcode::Rmwcib0));
}

bool is_from_host(Cause cause) { return cause.origin.core == Core::Host; }

}  // namespace

RaceFinder::RaceFinder(const ChipSpec& chip)
    : chip_(chip), order_(chip, [this](unsigned index, const Step& post, const Step& get, bool was_lost) {
          report({Subject::Kind::Semaphore, index},
                 was_lost ? Conflict{get, post, false, true, 1} : Conflict{post, get, true, false, 1});
      }) {}

void RaceFinder::attach_to(RunOptions& options, Coordinate worker) {
    const auto begin = [this](const Stage& stage, Cycle) {
        stage_ = &stage;
        known_.clear();
        order_.begin_kernel();
    };
    const auto end = [this](Cycle, bool) {
        report(idle_unpacks_.on_kernel_end());
        note_places();
    };
    options.followers.push_back({worker, {this}, begin, end});
}

Interests RaceFinder::interests() const {
    using namespace interest;
    return kIssues | kSettings | kBanks | kStreams | kCores | (kFlow & ~kNocFlow);
}

void RaceFinder::on(const ConfigWritten& event) {
    order_.follow(event);
    if (!event.per_thread && !is_from_host(event.cause)) {
        write(config_word(event.bank, event.word), order_.moment_of(event.cause, event.cycle, true),
              bits_written_by(event.cause), event.before ^ event.after);
    }
}

void RaceFinder::on(const DebugFeaturesWritten& event) {
    if (!is_from_host(event.cause)) {
        write({Subject::Kind::DebugFeatures}, order_.moment_of(event.cause, event.cycle), ~0U,
              event.before ^ event.after);
    }
}

void RaceFinder::on(const DataFlow& flow) {
    if (is_from_host(flow.cause)) {
        return;
    }
    OpenStep& step = open_++ < steps_.size() ? steps_[open_ - 1] : steps_.emplace_back();
    step.moment = order_.moment_of(flow);
    for (const Setting& setting : flow.settings()) {
        if (setting.kind == Setting::Kind::Config) {
            read(config_word(setting.bank, setting.place.word), step.moment, setting.place.mask());
        } else if (setting.kind == Setting::Kind::DebugFeature) {
            read({Subject::Kind::DebugFeatures}, step.moment, setting.place.mask());
        }
    }
    for_each_row(flow.reads, [&](Subject row, std::span<const uint8_t>) {
        read(row, step.moment, 1);
        report(idle_unpacks_.on_read(row));
    });
    step.before.clear();
    for_each_row(flow.writes, [&](Subject, std::span<const uint8_t> bytes) {
        step.before.insert(step.before.end(), bytes.begin(), bytes.end());
    });
}

void RaceFinder::after(const DataFlow& flow) {
    if (is_from_host(flow.cause)) {
        return;
    }
    const OpenStep& step = steps_[--open_];
    const uint8_t* before = step.before.data();
    for_each_row(flow.writes, [&](Subject row, std::span<const uint8_t> bytes) {
        write(row, step.moment, 1, std::equal(bytes.begin(), bytes.end(), before) ? 0 : 1);
        idle_unpacks_.on_write(row, step.moment.step);
        before += bytes.size();
    });
}

ShadowWord& RaceFinder::shadow_of(Subject subject) {
    std::vector<ShadowWord>& words = shadows_[static_cast<size_t>(subject.kind)].at(subject.bank);
    if (words.size() <= subject.index) {
        words.resize(subject.index + 1);
    }
    return words[subject.index];
}

Subject RaceFinder::config_word(unsigned state, unsigned word) const {
    return {Subject::Kind::Config, word, word < chip_.first_global_config_word ? state : 0};
}

void RaceFinder::read(Subject subject, const Moment& now, uint32_t bits) {
    shadow_of(subject).read(now, bits, found_);
    report_found(subject);
}

void RaceFinder::write(Subject subject, const Moment& now, uint32_t bits, uint32_t changed) {
    shadow_of(subject).write(now, bits, changed, found_);
    report_found(subject);
}

void RaceFinder::report_found(Subject subject) {
    for (const Conflict& conflict : found_) {
        if (!idle_unpacks_.hold(subject, conflict, order_.arch())) {
            report(subject, conflict);
        }
    }
    found_.clear();
}

void RaceFinder::report(const std::vector<IdleUnpacks::Held>& released) {
    for (const IdleUnpacks::Held& held : released) {
        report(held.subject, held.conflict);
    }
}

void RaceFinder::report(Subject subject, const Conflict& conflict) {
    const bool is_numbered = subject.kind == Subject::Kind::Config || subject.kind == Subject::Kind::Semaphore;
    const Origin first = conflict.first.origin;
    const Origin second = conflict.second.origin;
    const auto [entry, is_new] = known_.try_emplace(
        {subject.kind, is_numbered ? subject.index : 0, first.core, first.pc, second.core, second.pc});
    if (is_new) {
        Race race = describe(subject, conflict, stage_->sources, order_.arch());
        race.kernel = stage_->name;
        race.workers = {stage_->plan.worker};
        entry->second =
            std::ranges::find_if(races_, [&](const Race& each) { return is_repeat(each, race); }) - races_.begin();
        if (entry->second == races_.size()) {
            races_.push_back(std::move(race));
        }
    }
    ++races_[entry->second].count;
}

void RaceFinder::note_places() {
    const auto add = [this](Lane lane, const Order::Counts& counts) {
        for (const auto& [pc, count] : std::map(counts.begin(), counts.end())) {
            places_.push_back(delay_of({.lane = lane, .origin = {pc}, .occurrence = count}, stage_->name));
        }
    };
    for (unsigned core = 0; core < kCoreCount; ++core) {
        add(Lane::of(static_cast<Core>(core)), order_.counts_of(static_cast<Core>(core)));
    }
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        add(Lane::of(thread), order_.counts_of(thread));
    }
}

}  // namespace tilesim::races

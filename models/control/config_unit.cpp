#include "models/control/config_unit.h"

#include <fmt/core.h>

#include "models/control/gprs.h"
#include "models/control/streams.h"
#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"
#include "models/spec/timing.h"

namespace tilesim {
namespace {

constexpr unsigned kBothStates = 2;  // the window

uint32_t shift_and_mask(const op::Cfgshiftmask& op, uint32_t word, uint32_t scratch) {
    const int rotation = static_cast<int>(op.rotation);
    const uint32_t mask = (2U << op.mask_width) - 1;
    const uint32_t operand = std::rotr(scratch & mask, rotation);
    const uint32_t kept = op.keep_masked_bits != 0 ? word : word & ~std::rotr(mask, rotation);
    const bool inverted = op.operation >= 4;
    const uint32_t bits = inverted ? ~operand : operand;
    switch (op.operation % 4) {
        case 0: return kept | bits;
        case 1: return kept & bits;
        case 2: return kept ^ bits;
        default: return inverted ? kept - operand : kept + operand;
    }
}

}  // namespace

ConfigUnit::ConfigUnit(const sc_core::sc_module_name& name, TensixState& state)
    : sc_module(name), Actor(state.scheduler, ActorId::Config), state_(state), traits_(kTileTraits[state.spec.arch]) {}

Dispatch ConfigUnit::present(const Issue& issue) {
    const Opcode opcode = opcode_of(issue.word);
    if (opcode == Opcode::Setc16) {
        return write_thread_word(issue);
    }
    if (opcode == Opcode::Rdcfg && traits_.rdcfg_holds_thread) {
        return read_holding_thread(issue);
    }
    // These two spend their first cycles fetching the value, so they can enter while the access stage is still taken.
    const Cycle lead = opcode == Opcode::Wrcfg         ? state_.timing.config_write_latency - 1
                       : opcode == Opcode::Streamwrcfg ? state_.timing.config_stream_write_latency - 1
                                                       : 0;
    if (const Cycle turn = turns_.turn_of(issue, std::max(access_free_at_, lead) - lead); turn > issue.cycle) {
        return Dispatch::retry_at(turn, Stall::ConfigBusy);
    }
    state_.events.emit(InstructionIssued{issue});
    access_free_at_ =
        issue.cycle + lead + (opcode == Opcode::Cfgshiftmask ? state_.timing.config_shift_mask_cycles : 1);
    state_.events.emit(EngineOccupied{issue, Engine::Config, issue.cycle + lead, access_free_at_});
    state_.busy.config.busy_until(issue.thread, access_free_at_ + state_.timing.config_idle_latency);
    if (opcode == Opcode::Wrcfg || opcode == Opcode::Cfgshiftmask || opcode == Opcode::Streamwrcfg) {
        write_later(issue);
    } else {
        access_now(issue);
    }
    return Dispatch::taken(issue.cycle + 1);
}

Dispatch ConfigUnit::read_holding_thread(const Issue& issue) {
    constexpr Cycle kCycles = 2;
    if (issue.cycle == last_read_at_) {
        state_.events.emit(InstructionIssued{issue});
        state_.events.report(issue.cycle, issue, Rule::RdcfgDropped);
        return Dispatch::taken(issue.cycle + kCycles);
    }
    if (const Cycle turn = turns_.turn_of(issue, access_free_at_); turn > issue.cycle) {
        return Dispatch::retry_at(turn, Stall::ConfigBusy);
    }
    state_.events.emit(InstructionIssued{issue});
    last_read_at_ = issue.cycle;
    access_free_at_ = issue.cycle + kCycles;
    state_.events.emit(EngineOccupied{issue, Engine::Config, issue.cycle, access_free_at_});
    state_.busy.config.busy_until(issue.thread, access_free_at_);
    access_now(issue);
    return Dispatch::taken(access_free_at_);
}

unsigned ConfigUnit::window_word(unsigned thread, unsigned index) const {
    return traits_.shared_config_windows * state_.spec.config_words +
           (thread * state_.spec.thread_config_words + index) * traits_.thread_config_stride;
}

Dispatch ConfigUnit::write_thread_word(const Issue& issue) {
    state_.events.emit(InstructionIssued{issue});
    const auto op = op::Setc16::decode(issue.word);
    if (const auto track = cfg::TENSIX_TRISC_SYNC_TrackTensixInstructions.on(issue.arch);
        op.index == track.word && track.extract(op.value) != 0) {
        track_accesses();
    }
    for (const auto& [file, reset] : {std::pair{&state_.src_a(), cfg::UNPACK_MISC_CFG_CfgContextCntReset_0},
                                      std::pair{&state_.src_b(), cfg::UNPACK_MISC_CFG_CfgContextCntReset_1}}) {
        if (op.index == reset.on(issue.arch).word && reset.on(issue.arch).extract(op.value) != 0) {
            file->context_counter[issue.thread] = 0;
        }
    }
    const unsigned words = state_.spec.thread_config_words;
    const unsigned index = !in_range(issue, op.index, words) && traits_.config_index_wraps ? op.index % 64 : op.index;
    if (index < words) {
        state_.config.write_thread(issue.thread, index, op.value, issue.cycle, issue);
        state_.write_watch.written(kAddress + 4 * window_word(issue.thread, index), 4, issue.cycle);
    }
    state_.busy.config.busy_until(issue.thread, issue.cycle + 1 + state_.timing.config_idle_latency);
    return Dispatch::taken(issue.cycle + 1);
}

void ConfigUnit::access_now(const Issue& issue) {
    const Opcode opcode = opcode_of(issue.word);
    const unsigned state = state_.config.state_of(issue.thread);
    if (opcode == Opcode::Rdcfg) {
        const auto op = op::Rdcfg::decode(issue.word);
        if (in_range(issue, op.index, state_.spec.config_words)) {
            write_gpr(state_, issue.thread, op.gpr, state_.config.word(state, op.index), issue.cycle, issue);
        } else if (traits_.config_index_wraps) {
            write_gpr(state_, issue.thread, op.gpr, 0, issue.cycle, issue);
        }
    } else if (opcode >= Opcode::Rmwcib0 && opcode <= Opcode::Rmwcib3) {
        const auto op = op::Rmwcib0::decode(issue.word);
        const unsigned shift = 8 * (static_cast<unsigned>(opcode) - static_cast<unsigned>(Opcode::Rmwcib0));
        if (in_range(issue, op.index, state_.spec.config_words)) {
            const uint32_t kept = state_.config.word(state, op.index) & ~(op.mask << shift);
            write(state, op.index, kept | (op.value & op.mask) << shift, issue.cycle, issue);
        }
    } else {
        unmodelled(issue);
    }
}

void ConfigUnit::write_later(const Issue& issue) {
    PendingWrite pending{issue, access_free_at_, state_.config.state_of(issue.thread), 0, 1, {}};
    if (opcode_of(issue.word) == Opcode::Wrcfg) {
        const auto op = op::Wrcfg::decode(issue.word);
        pending.count = op.wide != 0 ? 4 : 1;
        pending.index = op.index & -pending.count;
        std::copy_n(&state_.gprs[issue.thread][op.gpr & -pending.count], pending.count, pending.values.begin());
    } else if (opcode_of(issue.word) == Opcode::Streamwrcfg) {
        const auto op = op::Streamwrcfg::decode(issue.word);
        if (streams::slot_of(op.stream_register) == streams::kModelled.size()) {
            unmodelled(issue, "a register of the NoC overlay's own workings");
        }
        pending.index = op.index;
        pending.values[0] =
            streams::read(state_, streams::selected(state_, issue.thread, op.stream), op.stream_register, issue.cycle);
    } else {
        const auto op = op::Cfgshiftmask::decode(issue.word);
        const auto scratch = cfg::SCRATCH_SEC_val[op.scratch < kThreadCount ? op.scratch : issue.thread];
        pending.index = op.index;
        pending.values[0] =
            shift_and_mask(op, state_.config.word(pending.state, op.index), state_.config.get(issue.thread, scratch));
    }
    if (in_range(issue, pending.index, state_.spec.config_words)) {
        pending_.push(pending);
        wake(pending.lands_at);
    }
}

Cycle ConfigUnit::act(Cycle now) {
    for (; !pending_.empty() && pending_.front().lands_at <= now; pending_.pop()) {
        const PendingWrite& pending = pending_.front();
        for (unsigned i = 0; i < pending.count; ++i) {
            write_with_side_effects(pending.state, pending.index + i, pending.values[i], now, pending.issue);
        }
    }
    return pending_.empty() ? kNever : pending_.front().lands_at;
}

Reply ConfigUnit::load(const Access& access) {
    if (access.cycle < access_free_at_) {
        return Reply::again_at(access_free_at_);
    }
    const unsigned word = (access.address - kAddress) / 4;
    const unsigned words = state_.spec.config_words;
    if (word < window_word(0, 0)) {
        return Reply::done(state_.config.word(word / words % kBothStates, word % words));
    }
    const unsigned entry = (word - window_word(0, 0)) / traits_.thread_config_stride;
    const unsigned thread = entry / state_.spec.thread_config_words;
    const unsigned index = entry % state_.spec.thread_config_words;
    if (thread >= kThreadCount) {
        return Reply::unmapped();
    }
    return Reply::done(word == window_word(thread, index) ? state_.config.thread_word(thread, index) : 0);
}

Reply ConfigUnit::store(const Access& access, uint32_t value) {
    if (access.cycle < access_free_at_) {
        return Reply::again_at(access_free_at_);
    }
    access_free_at_ = access.cycle + 1;
    state_.events.emit(EngineOccupied{access.cause, Engine::Config, access.cycle, access_free_at_});
    const bool written = write_window((access.address - kAddress) / 4, value, access.cycle, access.cause);
    return written ? Reply::done() : Reply::unmapped();
}

bool ConfigUnit::write_window(unsigned word, uint32_t value, Cycle cycle, Cause cause) {
    const unsigned window = word / state_.spec.config_words;
    if (window >= traits_.shared_config_windows) {
        return false;
    }
    for (unsigned state = 0; state < Config::kStates; ++state) {
        if (window == state || window == kBothStates) {
            write_with_side_effects(state, word % state_.spec.config_words, value, cycle, cause);
        }
    }
    return true;
}

std::string ConfigUnit::describe(uint32_t address) const {
    return fmt::format("configuration word {}", (address - kAddress) / 4);
}

bool ConfigUnit::in_range(const Issue& issue, unsigned index, unsigned limit) const {
    if (index >= limit) {
        state_.events.report(issue.cycle, issue, Rule::ConfigIndexOutOfRange);
    }
    return index < limit;
}

void ConfigUnit::write(unsigned state, unsigned index, uint32_t value, Cycle cycle, Cause cause) {
    state_.config.write(state, index, value, cycle, cause);
    // A global word shows in every window, so wake whoever polls any of them.
    state_.write_watch.written(kAddress + 4 * index, 4 * (kBothStates * state_.spec.config_words + 1), cycle);
    if (index == cfg::RISCV_IC_INVALIDATE_InvalidateAll.on(state_.spec.arch).word) {
        for (unsigned core = 0; core < kCoreCount; ++core) {
            if ((value >> core & 1) != 0) {
                invalidate_instructions(static_cast<Core>(core));
            }
        }
    }
}

void ConfigUnit::write_with_side_effects(unsigned state, unsigned index, uint32_t value, Cycle cycle, Cause cause) {
    if (index != cfg::STATE_RESET_EN.on(state_.spec.arch).word) {
        write(state, index, value, cycle, cause);
        return;
    }
    for (unsigned word = 0; word < state_.spec.first_global_config_word; ++word) {
        write(state, word, 0, cycle, cause);
    }
}

}  // namespace tilesim

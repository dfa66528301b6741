#include "models/frontend/tracked_registers.h"

#include "models/control/config_unit.h"
#include "models/spec/traits/tile.h"

namespace tilesim {

Reply TrackedRegisters::load(const Access& access) {
    const std::optional<Reply> held = hold(access, false);
    return held ? *held : block_.load(access);
}

Reply TrackedRegisters::store(const Access& access, uint32_t value) {
    const std::optional<Reply> held = hold(access, true);
    return held ? *held : block_.store(access, value);
}

std::optional<Reply> TrackedRegisters::hold(const Access& access, bool is_store) {
    if (!is_tracked(access.client)) {
        return std::nullopt;
    }
    const unsigned index = thread_of(access.client);
    TensixThread& thread = threads_[index];
    const bool subdivided = state_.config.get(index, cfg::TENSIX_TRISC_SYNC_EnSubdividedCfgForUnpacr) != 0;
    const Target target = kind_ == Kind::Config ? config_target(access.address, subdivided)
                                                : Target{kind_ == Kind::Gprs ? kUsesGprs : kUsesTdma};
    const uint32_t conflicts = is_store ? target.uses : target.uses & kAnyWrite;

    // Each instruction counts under the declarations and the state that those before it leave.
    ResourceDeclarations declarations = thread.declarations();
    unsigned config_state = state_.config.state_of(index);
    for (const uint32_t word : thread.pending_pushes()) {
        const uint32_t used = declarations.used_by(word, subdivided);
        const bool same_part = (used & target.parts) != 0 && target.config_state.value_or(config_state) == config_state;
        if ((used & conflicts) != 0 && (kind_ != Kind::Config || same_part)) {
            return thread.wait_for_progress(access);
        }
        if (opcode_of(word) == Opcode::Resourcedecl) {
            declarations.declare(word);
        } else if (const auto op = op::Setc16::decode(word);
                   opcode_of(word) == Opcode::Setc16 &&
                   op.index == cfg::CFG_STATE_ID_StateID.on(state_.spec.arch).word) {
            config_state = cfg::CFG_STATE_ID_StateID.on(state_.spec.arch).extract(op.value);
        }
    }
    // A configuration write that has passed the gate may still be on its way.
    const Cycle landed = kind_ == Kind::Config ? state_.busy.config.idle_at(index, actor_of(access.client)) : 0;
    return landed > access.cycle ? std::optional(Reply::again_at(landed)) : std::nullopt;
}

bool TrackedRegisters::is_tracked(Core client) const {
    constexpr std::array kEnables = {cfg::TENSIX_TRISC_SYNC_TrackGlobalCfg, cfg::TENSIX_TRISC_SYNC_TrackGPR,
                                     cfg::TENSIX_TRISC_SYNC_TrackTDMARegs};
    const auto is_set = [&](ThreadField field) { return state_.config.get(thread_of(client), field) != 0; };
    return client != Core::Brisc && is_set(cfg::TENSIX_TRISC_SYNC_TrackTensixInstructions) &&
           is_set(kEnables[static_cast<unsigned>(kind_)]);
}

TrackedRegisters::Target TrackedRegisters::config_target(uint32_t address, bool subdivided) const {
    const unsigned word = (address - ConfigUnit::kAddress) / 4;
    const unsigned words = state_.spec.config_words;
    if (word / words < Config::kStates && word % words < state_.spec.first_global_config_word) {
        return {kUsesConfig, subdivided ? parts_of_config_word(word % words, state_.spec.arch) : kAllParts,
                word / words};
    }
    if (!subdivided) {
        return {kUsesConfig, kAllParts};
    }
    const bool is_dst_offset = word == kTileTraits[state_.spec.arch].shared_config_windows * words +
                                           cfg::DEST_TARGET_REG_CFG_MATH_Offset.on(state_.spec.arch).word;
    return {kUsesConfig, is_dst_offset ? kUnpacker0Part | kUnpacker1Part : uint32_t{kOtherPart}};
}

}  // namespace tilesim

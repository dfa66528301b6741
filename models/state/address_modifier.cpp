#include "models/state/address_modifier.h"

#include "models/spec/traits/frontend.h"

namespace tilesim {

AddressModifiers AddressModifiers::read(const ConfigReader& config) {
    using namespace cfg;
    AddressModifiers modifiers;
    for (unsigned i = 0; i < modifiers.size(); ++i) {
        modifiers[i] = {
            .src_a =
                CounterStep::of(config.get(ADDR_MOD_AB_SEC_SrcAIncr[i]), config.is_set(ADDR_MOD_AB_SEC_SrcAClear[i]),
                                config.is_set(ADDR_MOD_AB_SEC_SrcACR[i])),
            .src_b =
                CounterStep::of(config.get(ADDR_MOD_AB_SEC_SrcBIncr[i]), config.is_set(ADDR_MOD_AB_SEC_SrcBClear[i]),
                                config.is_set(ADDR_MOD_AB_SEC_SrcBCR[i])),
            .dst = CounterStep::of(
                config.get(ADDR_MOD_DST_SEC_DestIncr[i]), config.is_set(ADDR_MOD_DST_SEC_DestClear[i]),
                config.is_set(ADDR_MOD_DST_SEC_DestCR[i]), config.is_set(ADDR_MOD_DST_SEC_DestCToCR[i])),
            .phase_step = static_cast<uint8_t>(config.get(ADDR_MOD_DST_SEC_FidelityIncr[i])),
            .phase_mask = static_cast<uint8_t>(config.is_set(ADDR_MOD_DST_SEC_FidelityClear[i]) ? 0 : 3),
        };
        if (kFrontendTraits[config.arch()].modifiers_in_two_sets) {
            using enum AddressModifier::SetChange;
            modifiers[i].set_change = config.get(ADDR_MOD_BIAS_SEC_BiasIncr[i]) % 4 != 0 ? Flip
                                      : config.is_set(ADDR_MOD_BIAS_SEC_BiasClear[i])    ? Clear
                                                                                         : None;
        }
        modifiers[i].steps_dst_alone = modifiers[i].src_a == CounterStep{} && modifiers[i].src_b == CounterStep{} &&
                                       modifiers[i].set_change == AddressModifier::SetChange::None;
    }
    return modifiers;
}

}  // namespace tilesim

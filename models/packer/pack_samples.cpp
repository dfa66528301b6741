#include "models/packer/pack_samples.h"

#include "models/packer/pack_context.h"
#include "models/spec/traits/packer.h"

namespace tilesim::pack_flow {
namespace {

using namespace cfg;

void sample_masks(Sampler& sampler, unsigned context) {
    const bool by_face = sampler.add(Role::Mask, PCK_EDGE_TILE_FACE_SET_SELECT_enable) != 0;
    const uint32_t select =
        sampler.add(Role::Mask, by_face ? PCK_EDGE_TILE_FACE_SET_SELECT_select : PCK_EDGE_TILE_ROW_SET_SELECT_select);
    const unsigned chosen = select >> 2 * context & 3;
    // Gives a bit for each entry that a table of sixteen has.
    const auto add_table = [&](ConfigField first, std::string_view label) {
        const uint32_t table = sampler.add(Role::Mask, first.part({0, 0, 32}), label);
        unsigned entries = 0;
        for (unsigned at = 0; at < 32; at += 2) {
            entries |= 1U << (table >> at & 3);
        }
        return entries;
    };
    const unsigned row_sets =
        by_face ? add_table(TILE_FACE_SET_MAPPING_face_set_mapping[chosen][0], "TILE_FACE_SET_MAPPING") : 1U << chosen;
    unsigned masks = 0;
    for (unsigned set = 0; set < 4; ++set) {
        masks |= (row_sets >> set & 1) != 0
                     ? add_table(TILE_ROW_SET_MAPPING_row_set_mapping[set][0], "TILE_ROW_SET_MAPPING")
                     : 0;
    }
    for (unsigned mask = 0; mask < 4; ++mask) {
        if ((masks >> mask & 1) != 0) {
            sampler.add(Role::Mask, PCK_EDGE_OFFSET_SEC_mask[mask]);
        }
    }
    sampler.add(Role::Mask, PCK_EDGE_MODE_mode);
}

}  // namespace

void sample_packer(Sampler& sampler, unsigned packer) {
    if (kPackerTraits[sampler.arch()].packers > 1) {
        sampler.add_counter(Role::Address, "packer", packer);
    }
}

void sample_conversion(Sampler& sampler, unsigned context, bool wide, bool starts) {
    const bool samples_own = starts || kPackerTraits[sampler.arch()].has_read_interfaces;
    const auto own = [&](Role role, const auto& copies) {
        return samples_own ? sampler.add(role, in_context(copies, context)) : 0;
    };
    sample_packer(sampler, context);
    if (sampler.add(Role::Format, ALU_FORMAT_SPEC_REG_Dstacc_override) != 0) {
        sampler.add(Role::Format, ALU_FORMAT_SPEC_REG_Dstacc_val);
    } else {
        own(Role::Format, THCON_SEC_REG1_In_data_format);
        if (kPackerTraits[sampler.arch()].has_dst_format) {
            sampler.add(Role::Format, ALU_FORMAT_SPEC_REG2_Dstacc);
        }
    }
    own(Role::Format, THCON_SEC_REG1_Out_data_format);
    sampler.add(Role::Width, PCK_DEST_RD_CTRL_Read_32b_data);
    for (const ConfigField field :
         {PCK_DEST_RD_CTRL_Read_int8, PCK_DEST_RD_CTRL_Round_10b_mant, PCK_DEST_RD_CTRL_Read_unsigned}) {
        sampler.add(Role::Format, field);
    }
    sampler.add_dst_view(wide);
    if (sampler.add(Role::Function, STACC_RELU_ApplyRelu) != 0) {
        sampler.add(Role::Function, STACC_RELU_ReluThreshold);
    }
    if (own(Role::Flush, THCON_SEC_REG1_Exp_threshold_en) != 0) {
        own(Role::Flush, THCON_SEC_REG1_Exp_threshold);
    }
    own(Role::Accumulation, THCON_SEC_REG1_Pack_L1_Acc);
    sample_masks(sampler, context);
}

void sample_source(Sampler& sampler, unsigned context, const AddressChannel& in, uint32_t first_row) {
    sampler.add(Role::Address, DEST_TARGET_REG_CFG_PACK_SEC_Offset[context]);
    sampler.add_counter(Role::Address, "W counter", in.w.value);
    sampler.add_counter(Role::Address, "first Dst row", first_row);
    for (const ConfigField field :
         {PCK0_ADDR_CTRL_XY_REG_0_Ystride, PCK0_ADDR_CTRL_ZW_REG_0_Zstride, PCK0_ADDR_CTRL_ZW_REG_0_Wstride}) {
        sampler.add(Role::Address, field);
    }
}

}  // namespace tilesim::pack_flow

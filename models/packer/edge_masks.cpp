#include "models/packer/edge_masks.h"

#include "models/packer/pack_context.h"
#include "models/spec/traits/packer.h"

namespace tilesim {

EdgeMasks EdgeMasks::read(const ConfigReader& config, unsigned context) {
    EdgeMasks tables;
    if (config.is_set(cfg::PCK_EDGE_TILE_FACE_SET_SELECT_enable)) {
        const unsigned chosen = entry(config.get(cfg::PCK_EDGE_TILE_FACE_SET_SELECT_select), context);
        tables.face_sets_ = config.get(cfg::TILE_FACE_SET_MAPPING_face_set_mapping[chosen][0].part({0, 0, 32}));
    } else {
        constexpr uint32_t kEveryFace = 0x55555555;
        tables.face_sets_ = entry(config.get(cfg::PCK_EDGE_TILE_ROW_SET_SELECT_select), context) * kEveryFace;
    }
    std::array<uint16_t, 4> masks{};
    for (unsigned index = 0; index < masks.size(); ++index) {
        masks[index] = config.get(cfg::PCK_EDGE_OFFSET_SEC_mask[index]);
    }
    if (kPackerTraits[config.arch()].has_read_interfaces &&
        config.is_set(in_context(cfg::THCON_SEC_REG1_Downsample_rate, context))) {
        masks.fill(config.get(in_context(cfg::THCON_SEC_REG1_Downsample_mask, context)));
    }
    const auto mapping_of = [&](unsigned set) {
        return config.get(cfg::TILE_ROW_SET_MAPPING_row_set_mapping[set][0].part({0, 0, 32}));
    };
    tables.is_uniform_ = tables.face_sets_ == 0 && mapping_of(0) == 0;
    if (tables.is_uniform_) {
        tables.row_sets_[0].fill(masks[0]);
        return tables;
    }
    for (unsigned set = 0; set < tables.row_sets_.size(); ++set) {
        const uint32_t mapping = mapping_of(set);
        for (unsigned row = 0; row < tables.row_sets_[set].size(); ++row) {
            tables.row_sets_[set][row] = masks[entry(mapping, row)];
        }
    }
    return tables;
}

bool EdgeMasks::varies_within(unsigned face) const {
    for (unsigned row = 1; row < kFaceRows && !is_uniform_; ++row) {
        if (of(face, row) != of(face, 0)) {
            return true;
        }
    }
    return false;
}

}  // namespace tilesim

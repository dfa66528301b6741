#include "models/packer/edge_masks.h"

#include "models/formats/layout.h"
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
    for (unsigned index = 0; index < tables.masks_.size(); ++index) {
        tables.row_sets_[index] = config.get(cfg::TILE_ROW_SET_MAPPING_row_set_mapping[index][0].part({0, 0, 32}));
        tables.masks_[index] = config.get(cfg::PCK_EDGE_OFFSET_SEC_mask[index]);
    }
    if (kPackerTraits[config.arch()].has_read_interfaces &&
        config.is_set(in_context(cfg::THCON_SEC_REG1_Downsample_rate, context))) {
        tables.masks_.fill(config.get(in_context(cfg::THCON_SEC_REG1_Downsample_mask, context)));
    }
    tables.first_masks_.fill(tables.masks_[0]);
    tables.is_uniform_ = tables.face_sets_ == 0 && tables.row_sets_[0] == 0;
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

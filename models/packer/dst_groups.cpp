#include "models/packer/dst_groups.h"

namespace tilesim {

DstGroups::DstGroups(DstLayout layout) {
    for (unsigned group = 0; group < places_.size(); ++group) {
        for (const bool wide_view : {false, true}) {
            const DstPlace place = place_of(group * kReadInterfaces, layout, wide_view);
            places_[group][wide_view ? 1 : 0] = {static_cast<uint16_t>(place.high), static_cast<uint16_t>(place.flag)};
        }
    }
}

const DstGroups& DstGroups::of(DstLayout layout) {
    static const std::array kAll{DstGroups(DstLayout{false, false}), DstGroups(DstLayout{false, true}),
                                 DstGroups(DstLayout{true, false}), DstGroups(DstLayout{true, true})};
    return kAll[(layout.remap ? 2 : 0) + (layout.swizzle ? 1 : 0)];
}

}  // namespace tilesim

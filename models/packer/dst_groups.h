#pragma once

#include "models/formats/encode.h"
#include "models/state/dst_place.h"

namespace tilesim {

// place_of() for one layout, as a table. No layout parts a group of four rows.
class DstGroups {
public:
    static const DstGroups& of(DstLayout layout);

    DstPlace place_of_group(unsigned row, bool wide_view) const {
        const Place& group = places_[row % Dst::kRows / kReadInterfaces][wide_view ? 1 : 0];
        return {group.high, group.flag};
    }
    DstPlace place_of_row(unsigned row, bool wide_view) const {
        const DstPlace group = place_of_group(row, wide_view);
        return {group.high + row % kReadInterfaces, group.flag + row % kReadInterfaces};
    }

private:
    struct Place {
        uint16_t high;
        uint16_t flag;
    };

    explicit DstGroups(DstLayout layout);

    std::array<std::array<Place, 2>, Dst::kRows / kReadInterfaces> places_{};
};

}  // namespace tilesim

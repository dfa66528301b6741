#pragma once

namespace tilesim {

// The same element of an array, with its address kept in a register. GCC works it out from the index at each use.
template <typename Element>
[[gnu::always_inline]] inline Element& pinned(Element& element) {
    Element* address = &element;
    asm("" : "+r"(address));
    return *address;
}

}  // namespace tilesim

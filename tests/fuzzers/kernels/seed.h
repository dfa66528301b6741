#pragma once

template <unsigned Step>
inline void add_to(volatile unsigned& counter) {
    counter = counter + Step;
}

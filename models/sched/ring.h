#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace tilesim {

// A hardware queue, stored in place. Its user keeps it within capacity.
template <typename Item, uint32_t Capacity>
class Ring {
    static_assert(std::has_single_bit(Capacity));

public:
    bool empty() const { return head_ == tail_; }
    bool full() const { return size() == Capacity; }
    uint32_t size() const { return tail_ - head_; }

    Item& operator[](uint32_t index) { return items_[(head_ + index) % Capacity]; }
    Item& front() { return (*this)[0]; }
    Item& back() { return (*this)[size() - 1]; }

    // The new last item, to be filled in place. It still holds whatever was there before.
    Item& grow() { return items_[tail_++ % Capacity]; }
    void push(const Item& item) { grow() = item; }
    void pop() { ++head_; }
    void clear() { head_ = tail_; }

private:
    uint32_t head_ = 0;
    uint32_t tail_ = 0;
    std::array<Item, Capacity> items_{};
};

}  // namespace tilesim

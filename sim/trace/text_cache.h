#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tilesim {

// Remembers text that is dear to format, in a fixed number of slots: a kernel may issue any number of different words.
template <typename Text = std::string, unsigned kSlotBits = 12>
class TextCache {
public:
    // The reference lasts until the next call.
    template <typename Make>
    const Text& get(uint64_t key, const Make& make) {
        constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
        Slot& slot = slots_[(key * kGoldenRatio) >> (64 - kSlotBits)];
        if (slot.key != key) [[unlikely]] {
            slot = {key, make()};
        }
        return slot.text;
    }

private:
    struct Slot {
        std::optional<uint64_t> key;
        Text text;
    };
    std::vector<Slot> slots_ = std::vector<Slot>(size_t{1} << kSlotBits);
};

}  // namespace tilesim

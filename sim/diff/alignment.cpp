#include "sim/diff/alignment.h"

#include <algorithm>
#include <unordered_map>

namespace tilesim {

namespace {

// The bit-parallel table of Crochemore, Iliopoulos, Pinzon and Reid, over suffixes so that it can be walked forwards.
class SuffixTable {
public:
    SuffixTable(std::span<const uint64_t> a, std::span<const uint64_t> b)
        : size_(a.size()), words_(a.size() / 64 + 1), rows_((b.size() + 1) * words_, ~uint64_t{0}) {
        std::unordered_map<uint64_t, std::vector<uint64_t>> places;
        for (size_t i = 0; i < a.size(); ++i) {
            places.try_emplace(a[i], words_).first->second[bit_of(i) / 64] |= uint64_t{1} << bit_of(i) % 64;
        }
        for (size_t j = b.size(); j-- > 0;) {
            const std::vector<uint64_t>& matches = places.try_emplace(b[j], words_).first->second;
            __uint128_t sum = 0;
            for (size_t word = 0; word < words_; ++word) {
                const uint64_t below = rows_[(j + 1) * words_ + word];
                sum = (sum >> 64) + below + (below & matches[word]);
                rows_[j * words_ + word] = static_cast<uint64_t>(sum) | (below & ~matches[word]);
            }
        }
    }

    // Whether a[i...] has no more in common with b[j...] than a[i + 1...] has.
    bool can_drop(size_t i, size_t j) const { return (rows_[j * words_ + bit_of(i) / 64] >> bit_of(i) % 64 & 1) != 0; }

private:
    size_t bit_of(size_t i) const { return size_ - 1 - i; }

    size_t size_;
    size_t words_;
    std::vector<uint64_t> rows_;
};

}  // namespace

std::vector<Take> align(std::span<const uint64_t> a, std::span<const uint64_t> b) {
    const size_t common = std::ranges::mismatch(a, b).in1 - a.begin();
    std::vector<Take> takes(common, Take::Pair);
    a = a.subspan(common);
    b = b.subspan(common);
    const SuffixTable table(a, b);
    size_t i = 0;
    size_t j = 0;
    while (i < a.size() && j < b.size()) {
        const Take take = a[i] == b[j] ? Take::Pair : table.can_drop(i, j) ? Take::A : Take::B;
        takes.push_back(take);
        i += take != Take::B ? 1 : 0;
        j += take != Take::A ? 1 : 0;
    }
    takes.insert(takes.end(), a.size() - i, Take::A);
    takes.insert(takes.end(), b.size() - j, Take::B);
    return takes;
}

}  // namespace tilesim

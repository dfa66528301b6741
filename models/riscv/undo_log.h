#pragma once

#include <boost/container/vector.hpp>
#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

namespace tilesim {

// Remembers what objects held before they were changed.
class UndoLog {
public:
    template <typename Plain>
    [[gnu::always_inline]] void keep(Plain& object) {
        static_assert(std::is_trivially_copyable_v<Plain>);
        keep(&object, sizeof object);
    }

    [[gnu::always_inline]] void keep(void* place, size_t bytes) {
        if (static_cast<size_t>(end_ - next_) < bytes + sizeof(Label)) [[unlikely]] {
            grow(bytes + sizeof(Label));
        }
        const Label label{place, bytes};
        std::byte* const entry = std::exchange(next_, next_ + bytes + sizeof label);
        std::memcpy(entry, place, bytes);
        std::memcpy(entry + bytes, &label, sizeof label);
    }

    void undo() {
        for (Label label{}; next_ != log_.data();) {
            std::memcpy(&label, next_ - sizeof label, sizeof label);
            next_ -= label.bytes + sizeof label;
            std::memcpy(label.place, next_, label.bytes);
        }
    }

    void clear() { next_ = log_.data(); }

private:
    // It follows the bytes, since the log is read backwards.
    struct Label {
        void* place;
        size_t bytes;
    };

    [[gnu::cold, gnu::noinline]] void grow(size_t bytes) {
        const size_t used = next_ - log_.data();
        log_.resize(2 * (used + bytes), boost::container::default_init);  // the host supplies only the pages in use
        next_ = log_.data() + used;
        end_ = log_.data() + log_.size();
    }

    boost::container::vector<std::byte> log_;
    std::byte* next_ = nullptr;
    std::byte* end_ = nullptr;
};

}  // namespace tilesim

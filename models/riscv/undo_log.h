#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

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
        const size_t at = used_;
        used_ += bytes + sizeof(Label);
        if (used_ > log_.size()) [[unlikely]] {
            log_.resize(2 * used_);
        }
        const Label label{place, bytes};
        std::byte* const entry = &log_[at];
        std::memcpy(entry, place, bytes);
        std::memcpy(entry + bytes, &label, sizeof label);
    }

    void undo() {
        for (Label label{}; used_ != 0;) {
            std::memcpy(&label, &log_[used_ - sizeof label], sizeof label);
            used_ -= label.bytes + sizeof label;
            std::memcpy(label.place, &log_[used_], label.bytes);
        }
    }

    void clear() { used_ = 0; }

private:
    // It follows the bytes, since the log is read backwards.
    struct Label {
        void* place;
        size_t bytes;
    };

    std::vector<std::byte> log_;
    size_t used_ = 0;
};

}  // namespace tilesim

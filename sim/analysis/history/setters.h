#pragma once

#include <array>

#include "models/spec/chip_spec.h"
#include "sim/analysis/history/history.h"

namespace tilesim {

// Who gave each setting its present value.
class Setters {
public:
    explicit Setters(const ChipSpec& chip) : first_global_word_(chip.first_global_config_word) {}

    void note(const ConfigWritten& event);
    void note(const DebugFeaturesWritten& event) {
        debug_features_.note(event.before ^ event.after, {event.cycle, event.cause});
    }
    void note(const BankChanged& event);

    // Whoever last changed it. For a tag, it is whoever last handed the bank over.
    std::optional<Deed> of(const Setting& setting) const;

private:
    class Word {
    public:
        void note(uint32_t changed, const Deed& deed);
        std::optional<Deed> last_change(uint32_t mask) const;

    private:
        std::vector<std::pair<uint32_t, Deed>> changes_;  // oldest first, with the bits that no later one has changed
    };
    static constexpr unsigned kWordsInBank = 256;

    size_t index_of(bool per_thread, unsigned bank, unsigned word) const {
        return (per_thread ? 2 + bank : word >= first_global_word_ ? 0 : bank) * kWordsInBank + word;
    }

    unsigned first_global_word_;
    std::vector<Word> words_ =
        std::vector<Word>(size_t{2 + kThreadCount} * kWordsInBank);  // both states, then the threads
    Word debug_features_;
    std::array<std::optional<Deed>, 4> tags_;
};

}  // namespace tilesim

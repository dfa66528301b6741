#include "models/state/config.h"

#include <utility>

#include "models/state/modes.h"

namespace tilesim {

void Config::write(unsigned state, unsigned index, uint32_t value, Cycle cycle, Cause cause) {
    const uint32_t before = std::exchange(words_[state][index], value);
    stale_ |= before != value ? readers_[index] : 0;
    events_.emit(ConfigWritten{cycle, cause, false, state, index, before, value, arch_});
    if (((before ^ value) & kModeBits[arch_][index]) != 0) {
        events_.emit(ModeChanged{cycle, cause, ModeChanged::Kind::Config, index, before, value});
    }
    if (index >= spec_.first_global_config_word) {
        words_[state ^ 1][index] = value;
        seeded_at_ = index == cfg::PRNG_SEED_Seed_Val.on(arch_).word ? cycle : seeded_at_;
    }
}

void Config::write_thread(unsigned thread, unsigned index, uint16_t value, Cycle cycle, Cause cause) {
    const uint16_t before = std::exchange(thread_words_[thread][index], value);
    stale_ |= before != value ? thread_readers_[thread][index] : 0;
    events_.emit(ConfigWritten{cycle, cause, true, thread, index, before, value, arch_});
}

void Config::set(unsigned thread, ThreadField field, uint32_t value) {
    if (const FieldPlace place = field.on(arch_); place.width != 0) {
        write_thread(thread, place.word, place.insert(thread_word(thread, place.word), value), 0, Origin{});
    }
}

void Config::set(unsigned thread, ConfigField field, uint32_t value) {
    const unsigned state = state_of(thread);
    if (const FieldPlace place = field.on(arch_); place.width != 0) {
        write(state, place.word, place.insert(word(state, place.word), value), 0, Origin{});
    }
}

}  // namespace tilesim

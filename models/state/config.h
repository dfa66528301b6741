#pragma once

#include <array>
#include <cstdint>
#include <stdexcept>

#include "isa/fields.h"
#include "models/events/observer.h"
#include "models/spec/chip_spec.h"

namespace tilesim {

// The backend configuration: two shared states, of which each thread selects one, and each thread's own words.
class Config {
public:
    static constexpr unsigned kStates = 2;
    static constexpr unsigned kMaxWords = 256;

    Config(const ChipSpec& spec, const EventStream& events) : spec_(spec), events_(events), arch_(spec.arch) {}

    Arch arch() const { return arch_; }

    uint32_t word(unsigned state, unsigned index) const { return words_[state][index]; }
    uint32_t thread_word(unsigned thread, unsigned index) const { return thread_words_[thread][index]; }
    unsigned state_of(unsigned thread) const { return get(thread, cfg::CFG_STATE_ID_StateID); }

    // A field that the chip lacks reads as 0.
    [[gnu::always_inline]] uint32_t get(unsigned thread, const ThreadField& field) const {
        return field.visit(arch_, [&](FieldPlace at) { return at.extract(thread_word(thread, at.word)); });
    }
    [[gnu::always_inline]] uint32_t get(unsigned thread, const ConfigField& field) const {
        const unsigned state = state_of(thread);
        return field.visit(arch_, [&](FieldPlace at) { return at.extract(word(state, at.word)); });
    }

    void write(unsigned state, unsigned index, uint32_t value, Cycle cycle, Cause cause);
    void write_thread(unsigned thread, unsigned index, uint16_t value, Cycle cycle, Cause cause);

    // When PRNG_SEED was last written, or kNever. Each write seeds the generators afresh, whatever its value.
    Cycle seeded_at() const { return seeded_at_; }

    // Sets one field from outside the program.
    void set(unsigned thread, ThreadField field, uint32_t value);
    void set(unsigned thread, ConfigField field, uint32_t value);

private:
    friend class TileState;
    friend class ConfigReader;
    template <typename Settings>
    friend class CachedSettings;

    const ChipSpec& spec_;
    const EventStream& events_;
    Arch arch_;
    std::array<std::array<uint32_t, kMaxWords>, kStates> words_{};
    std::array<std::array<uint16_t, kMaxWords>, kThreadCount> thread_words_{};

    // One bit for each cached copy: which copies read a word, and which are out of date.
    std::array<uint64_t, kMaxWords> readers_{};
    std::array<std::array<uint64_t, kMaxWords>, kThreadCount> thread_readers_{};
    uint64_t stale_ = ~uint64_t{0};
    unsigned copies_ = 0;
    Cycle seeded_at_ = kNever;
};

// One thread's view of the configuration, which notes the words that a cached copy depends on.
class ConfigReader {
public:
    ConfigReader(Config& config, unsigned thread, uint64_t copy = 0)
        : config_(config), thread_(thread), copy_(copy), state_(get(cfg::CFG_STATE_ID_StateID)) {}

    Arch arch() const { return config_.arch_; }
    uint32_t word(unsigned index) const {
        config_.readers_[index] |= copy_;
        return config_.word(state_, index);
    }
    uint32_t get(const ConfigField& field) const {
        const FieldPlace place = field.on(arch());
        return place.extract(word(place.word));
    }
    uint32_t get(const ThreadField& field) const {
        config_.thread_readers_[thread_][field.on(arch()).word] |= copy_;
        return config_.get(thread_, field);
    }
    template <typename Field>
    bool is_set(const Field& field) const {
        return get(field) != 0;
    }

private:
    Config& config_;
    unsigned thread_;
    uint64_t copy_;
    unsigned state_;
};

// Settings that a unit decodes once, and again only after a word that they came from has changed.
// Read fields that change with every tile, such as addresses, with Config::get instead.
template <typename Settings>
class CachedSettings {
public:
    explicit CachedSettings(Config& config) : config_(config), first_copy_(uint64_t{1} << config.copies_ % 64) {
        config.copies_ += kThreadCount;
        if (config.copies_ > 64) {
            throw std::length_error("too many cached settings");
        }
    }

    // Passes a ConfigReader and `arguments`, which must be the same every time, to Settings::read.
    template <typename... Arguments>
    const Settings& of(unsigned thread, const Arguments&... arguments) {
        if ((config_.stale_ & first_copy_ << thread) != 0) [[unlikely]] {
            refresh(thread, arguments...);
        }
        return settings_[thread];
    }

private:
    template <typename... Arguments>
    [[gnu::noinline]] void refresh(unsigned thread, const Arguments&... arguments) {
        const uint64_t copy = first_copy_ << thread;
        settings_[thread] = Settings::read(ConfigReader(config_, thread, copy), arguments...);
        config_.stale_ &= ~copy;
    }

    Config& config_;
    uint64_t first_copy_;  // the bit of thread 0's
    std::array<Settings, kThreadCount> settings_{};
};

}  // namespace tilesim

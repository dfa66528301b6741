#pragma once

#include "models/state/config.h"

namespace tilesim {

// The word of a field that changes with every tile. Cached settings hold its place, and do not depend on its value.
class LiveWord {
public:
    LiveWord() = default;
    LiveWord(const ConfigReader& config, const ConfigField& field)
        : state_(config.get(cfg::CFG_STATE_ID_StateID)), word_(field.on(config.arch()).word) {}

    uint32_t in(const Config& config) const { return config.word(state_, word_); }

private:
    uint8_t state_ = 0;
    uint8_t word_ = 0;
};

}  // namespace tilesim

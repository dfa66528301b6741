#include <fmt/format.h>

#include <bit>
#include <map>

#include "models/events/data_flow.h"
#include "models/isa/tensix.h"
#include "models/sfpu/vector_state.h"
#include "sim/run/checks/thorough.h"

namespace tilesim {

namespace {

// The bits of its word that an instruction means to write.
uint32_t bits_written_by(const Cause& cause) {
    const uint32_t word = cause.issue == nullptr ? 0 : cause.issue->word;
    const unsigned byte = static_cast<unsigned>(opcode_of(word)) - static_cast<unsigned>(Opcode::Rmwcib0);
    return byte < sizeof word ? uint32_t{op::Rmwcib0::decode(word).mask} << 8 * byte : ~0U;
}

// A setting is inherited if a bit of it is not as at reset, and an earlier kernel wrote that bit last.
class InheritedSettings : public Check {
public:
    using Check::Check;
    using Check::on;
    Interests interests() const override { return interest::kSettings | interest::kModes | interest::kFlow; }

    void on(const ConfigWritten& event) override {
        const uint32_t bits = bits_written_by(event.cause);
        if (event.per_thread) {
            return note({Setting::Kind::ThreadConfig, event.bank, event.word}, bits, event.cause);
        }
        note({Setting::Kind::Config, event.bank, event.word}, bits, event.cause);
        if (event.word >= launch().chip->first_global_config_word) {
            note({Setting::Kind::Config, event.bank ^ 1, event.word}, bits, event.cause);
        }
    }

    void on(const ModeChanged& event) override {
        if (event.kind == ModeChanged::Kind::DebugFeatures) {
            note({Setting::Kind::DebugFeature, 0, 0}, ~0U, event.cause);
        } else if (event.kind == ModeChanged::Kind::VectorConstant) {
            constants_.erase(event.index);
            if (event.after != sfpu::kProgrammableDefaults[event.index - sfpu::kFirstProgrammable]) {
                constants_[event.index] = {launch(), event.cause.origin};
            }
        }
    }

    void on(const DataFlow& flow) override {
        if (launch().stage->is_first) {
            return;
        }
        for (const Setting& setting : flow.settings()) {
            const auto word =
                setting.value == 0 ? words_.end() : words_.find({setting.kind, setting.bank, setting.place.word});
            for (uint32_t bits = setting.place.insert(0, setting.value); word != words_.end() && bits != 0;
                 bits &= bits - 1) {
                if (const Writer& writer = word->second[std::countr_zero(bits)]; is_earlier(writer)) {
                    return blame(flow, writer, fmt::format("{} to {:#x}", setting.name(), setting.value));
                }
            }
        }
        for (const Region& region : flow.reads) {
            for (const auto& [lreg, writer] : constants_) {
                if (const Cell cell{Space::Lreg, 0, uint64_t{lreg} * kLregLanes};
                    region.holds(cell) && is_earlier(writer)) {
                    return blame(flow, writer, fmt::format("LReg {}", lreg));
                }
            }
        }
    }

private:
    using Word = std::tuple<Setting::Kind, uint32_t, uint32_t>;
    struct Writer {
        Launch launch;
        Origin origin;
    };

    void note(const Word& word, uint32_t bits, const Cause& cause) {
        for (auto& writers = words_[word]; bits != 0; bits &= bits - 1) {
            writers[std::countr_zero(bits)] = {launch(), cause.origin};
        }
    }

    bool is_earlier(const Writer& writer) const {
        return writer.launch.stage != nullptr && writer.launch.stage != launch().stage;
    }

    void blame(const DataFlow& flow, const Writer& writer, const std::string& what) {
        report({flow.cycle, flow.cause}, Rule::InheritedSetting,
               fmt::format("Kernel \"{}\" set {} in {}.", writer.launch.stage->name, what,
                           writer.launch.place_of(writer.origin)));
    }

    std::map<Word, std::array<Writer, 32>> words_;  // of each bit
    std::map<unsigned, Writer> constants_;          // by LReg, unless it is as at reset
};

}  // namespace

std::unique_ptr<Check> check_inherited_settings(Observer& findings) {
    return std::make_unique<InheritedSettings>(findings);
}

}  // namespace tilesim

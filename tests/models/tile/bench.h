#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "models/chip/chip.h"
#include "models/isa/tensix.h"
#include "models/spec/timing.h"
#include "tests/support/assembler.h"

namespace tilesim::test {

using testing::ElementsAre;
using testing::ElementsAreArray;
using testing::HasSubstr;
using testing::IsEmpty;

// Assembly for in-line Tensix instructions.
template <typename... Ops>
std::string tensix(const Ops&... ops) {
    return (fmt::format(".word {:#x}\n", std::rotl(ops.encode(), 2)) + ...);
}

inline std::string set_gpr(uint32_t index, uint32_t value) {
    return tensix(op::Setdmareg{.value_low = value & 0xffff, .half_register = 2 * index},
                  op::Setdmareg{.value_low = value >> 16, .half_register = 2 * index + 1});
}

// Blackhole as if all code were cached, so that a test's cycles do not depend on where its code lies.
inline const ChipSpec& without_fetch_delays() {
    static const ChipSpec spec = [] {
        ChipSpec warm = blackhole();
        auto timing = std::make_shared<Timing>(*warm.timing);
        timing->fetch_latency = timing->fetch_line_interval = 0;
        warm.timing = timing;
        return warm;
    }();
    return spec;
}

// Runs assembly programs on a chip, and records what the threads issue.
// A program may use `out REGISTER` to append a result, `put ADDRESS, VALUE`, `show ADDRESS`, `idle CYCLES` and `drain`.
class Bench : public Observer {
public:
    explicit Bench(const ChipSpec& spec = without_fetch_delays()) : chip(spec) { chip.attach(*this); }

    void load(Core core, const std::string& source) {
        constexpr std::string_view kMacros = R"(
            .macro out register; sw \register, 0(s0); addi s0, s0, 4; .endm
            .macro put address, value; li t5, \address; li t6, \value; sw t6, 0(t5); .endm
            .macro show address; li t5, \address; lw t6, 0(t5); out t6; .endm
            .macro idle cycles; .rept \cycles; nop; .endr; .endm
            .macro drain; li t5, 0xFFE80004; sw zero, 0(t5); lw t6, 0(t5); andi t6, t6, 0; .endm
        )";
        const CoreSpec& spec = chip.spec().core(core);
        const uint32_t results = results_address(core);
        write(spec.default_reset_pc, assemble(fmt::format("{}\nli s0, {}\n{}\nli t5, {}\nsw s0, 0(t5)\nj .", kMacros,
                                                          results + 4, source, results),
                                              spec.default_reset_pc));
        soft_reset_ &= ~(1U << spec.soft_reset_bit);
    }

    void start() { write(0xFFB121B0, {soft_reset_}); }

    // Runs until everything has finished or is stuck.
    void run() {
        start();
        EXPECT_FALSE(chip.run(1'000'000));
    }

    std::vector<uint32_t> run(Core core, const std::string& source) {
        load(core, source);
        run();
        return results(core);
    }

    // Empty if the program did not reach its end.
    std::vector<uint32_t> results(Core core) {
        const uint32_t first = results_address(core) + 4;
        const uint32_t end = read(first - 4, 1)[0];
        return read(first, end == 0 ? 0 : (end - first) / 4);
    }

    void write(uint32_t address, const std::vector<uint32_t>& words, Coordinate tile) {
        chip.write(tile, address, {reinterpret_cast<const uint8_t*>(words.data()), 4 * words.size()});
    }

    std::vector<uint32_t> read(uint32_t address, size_t count, Coordinate tile) {
        std::vector<uint32_t> words(count);
        chip.read(tile, address, {reinterpret_cast<uint8_t*>(words.data()), 4 * count});
        return words;
    }

    void write(uint32_t address, const std::vector<uint32_t>& words) { write(address, words, chip.spec().worker); }
    std::vector<uint32_t> read(uint32_t address, size_t count) { return read(address, count, chip.spec().worker); }

    std::string waits() {
        std::string text;
        for (const Wait& wait : chip.waits()) {
            text += fmt::format("{} {}\n", wait.who, wait.what);
        }
        return text;
    }

    std::vector<uint32_t> issued_words() const {
        std::vector<uint32_t> words;
        words.reserve(issued.size());
        for (const Issue& issue : issued) {
            words.push_back(issue.word);
        }
        return words;
    }

    // The cycles from each issued instruction to the next.
    std::vector<Cycle> gaps() const {
        std::vector<Cycle> cycles;
        for (size_t i = 1; i < issued.size(); ++i) {
            cycles.push_back(issued[i].cycle - issued[i - 1].cycle);
        }
        return cycles;
    }

    void on(const InstructionIssued& event) override { issued.push_back(event.issue); }
    void on(const ConfigWritten& event) override { config_write_cycles.push_back(event.cycle); }
    void on(const Finding& event) override { findings.push_back(event.rule); }

    Chip chip;
    std::vector<Issue> issued;
    std::vector<Cycle> config_write_cycles;
    std::vector<Rule> findings;

private:
    static uint32_t results_address(Core core) { return 0x80000 + 0x20000 * static_cast<unsigned>(core); }

    uint32_t soft_reset_ = 0x47800;
};

}  // namespace tilesim::test

#include <gtest/gtest.h>

#include <algorithm>

#include "sim/fuzz/campaign.h"
#include "sim/fuzz/instruction_status.h"
#include "sim/fuzz/scenes.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"

namespace tilesim::fuzz {
namespace {

const std::filesystem::path kSourceFolder = TILESIM_SOURCE_DIR;
const std::filesystem::path kSamples = kSourceFolder / "tests/sim/fuzz";

std::vector<Record> recorded_sample(Arch arch) { return read_sample(sample_in(kSamples, arch)); }

// A peer with one fault: it subtracts where it should add.
Outcome run_with_wrong_sum(Program program) {
    for (Step& step : program.steps) {
        if (step.kind == Step::Kind::Push && opcode_of(step.value) == Opcode::Adddmareg) {
            step.value ^= op::Adddmareg{}.encode() ^ op::Subdmareg{}.encode();
        }
    }
    return run_here(program);
}

Program program_of(std::initializer_list<uint32_t> words) {
    Builder b(0, Arch::Blackhole);
    for (const uint32_t word : words) {
        b.push_word(word);
    }
    return b.program;
}

using ChipSample = testing::TestWithParam<Arch>;
INSTANTIATE_TEST_SUITE_P(Each, ChipSample, testing::ValuesIn(kArchs));

TEST_P(ChipSample, GivesThePeersResults) {
    const std::vector<Record> sample = recorded_sample(GetParam());
    ASSERT_GE(sample.size(), 2000U);
    unsigned failures = 0;
    for (const Record& record : sample) {
        if (const std::string fault = replay(record); !fault.empty()) {
            ADD_FAILURE() << "seed " << record.seed << ": " << fault;
            ASSERT_LT(++failures, 10U) << "see docs/differential-testing.md";
        }
    }
}

TEST_P(ChipSample, ReachesEveryInstructionOfThePeer) {
    OpcodeSet reached;
    for (const Record& record : recorded_sample(GetParam())) {
        reached |= opcodes_in(generate(record.seed, record.arch));
    }
    EXPECT_EQ(reached, peer_instructions(GetParam()));
}

TEST(Sample, TellsAnotherResultFromAnotherProgram) {
    const Record record = recorded_sample(Arch::Blackhole).front();
    EXPECT_NE(replay({record.seed, record.program, record.memory ^ 1, record.arch}).find("differs"), std::string::npos);
    EXPECT_NE(replay({record.seed + 1, record.program, record.memory, record.arch}).find("recorded again"),
              std::string::npos);
}

TEST(Sample, RefusesAnotherFile) { EXPECT_THROW(read_sample(kSourceFolder / "LICENSE"), InputError); }

TEST(Tester, FindsAFaultAndShrinksItToItsInstruction) {
    Tally tally;
    std::optional<Program> failing;
    for (uint64_t seed = 0; seed < 100; ++seed) {
        const Program program = generate(seed, Arch::Blackhole);
        const Comparison comparison = compare(program, run_with_wrong_sum);
        tally.add(seed, program, comparison);
        if (comparison.verdict() == Verdict::Different) {
            failing = program;
        }
    }
    EXPECT_FALSE(tally.passed());
    EXPECT_EQ(tally.accepted(), 100U);
    EXPECT_EQ(tally.count(Verdict::Same) + tally.count(Verdict::Different), 100U);
    const Program shrunk = shrink(failing.value_or(Program{}), run_with_wrong_sum);
    EXPECT_LT(shrunk.steps.size(), 30U) << listing_of(shrunk);
    EXPECT_NE(listing_of(shrunk).find("ADDDMAREG"), std::string::npos);
    EXPECT_NE(compare(shrunk, run_with_wrong_sum).differences(shrunk).find("a GPR"), std::string::npos);
}

TEST(Tester, CountsNothingElseAsAgreement) {
    const RunOnPeer finishes = [](const Program&) { return Outcome{}; };
    const RunOnPeer refuses = [](const Program&) { return Outcome{.ending = Outcome::Ending::Refused}; };
    const Program waits_for_data = program_of({op::Mvmul{}.encode()});
    EXPECT_EQ(compare(program_of({}), finishes).verdict(), Verdict::Same);
    EXPECT_EQ(compare(program_of({}), refuses).verdict(), Verdict::Refused);
    EXPECT_EQ(compare(waits_for_data, finishes).verdict(), Verdict::Different);
    const RunOnPeer hangs_too = [](const Program& program) { return run_here(program); };
    EXPECT_EQ(compare(waits_for_data, hangs_too).verdict(), Verdict::Different);
    EXPECT_EQ(compare(program_of({op::Rareb{}.encode()}), finishes).verdict(), Verdict::Unmodelled);
    EXPECT_EQ(compare(program_of({op::Setc16{.index = 255}.encode()}), finishes).verdict(), Verdict::Undefined);
}

// The peer lacks REG2FLOP, so the reference is the instruction that sets the same counter from a constant.
TEST(Tester, SeesReg2flopSetAnAddressCounterAsSetadcDoes) {
    const auto rows_packed_after = [](uint32_t word) {
        Builder b(1, Arch::Blackhole);
        fill_dst_without(b, true, [](uint32_t) { return false; });
        pack_raw(b, true, 0, 4, "a packed tile");
        b.set_gpr(9, 0x00080000);
        b.push_word(word);
        b.push(op::Pacr{.last = 1});
        return run_here(b.program).memory;
    };
    constexpr uint32_t kPackerY = 2 << 3 | 1;
    const auto moved =
        rows_packed_after(op::Reg2flop{.size = 2, .target = 2, .byte_offset = 2, .index = kPackerY, .gpr = 9}.encode());
    EXPECT_EQ(moved, rows_packed_after(op::Setadc{.units = kPackerUnit, .dimension = 1, .value = 8}.encode()));
    EXPECT_NE(moved, rows_packed_after(op::Nop{}.encode()));
}

TEST(InstructionPage, IsCurrent) {
    EXPECT_EQ(read_file(kSourceFolder / "docs/instructions.md"), instruction_page(kSamples))
        << "run: build/bin/tilesim-fuzz --instructions tests/sim/fuzz > docs/instructions.md";
}

}  // namespace
}  // namespace tilesim::fuzz

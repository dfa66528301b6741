#include <bitset>
#include <functional>
#include <random>

#include "models/events/unmodelled.h"
#include "tests/models/tile/bench.h"

namespace tilesim::test {
namespace {

// The manual's definitions, on whole numbers that cannot overflow.
using Number = __int128;
constexpr Number kTwoTo32 = Number{1} << 32;

Number sign(Number x, int bits = 32) {
    x %= Number{1} << bits;
    return x >= Number{1} << (bits - 1) ? x - (Number{1} << bits) : x;
}
Number power(Number shift) { return Number{1} << shift % 32; }
Number floor_divide(Number x, Number y) { return (x - (x % y + y) % y) / y; }
Number byte(Number x, int index) { return x >> 8 * index & 255; }
Number zeros_from(Number x, int bit, int step) {
    return bit < 0 || bit > 31 || (x >> bit & 1) != 0 ? 0 : 1 + zeros_from(x, bit + step, step);
}

struct Operation {
    std::string code;  // from a0 and a1 to a2
    Number (*expected)(Number, Number);
};

Operation amo(const std::string& name, Number (*expected)(Number, Number)) {
    return {"sw a0, 0(s0); amo" + name + ".w a3, a1, (s0); lw a2, 0(s0); xor a3, a3, a0; add a2, a2, a3", expected};
}

#define RESULT(expression) []([[maybe_unused]] Number a, [[maybe_unused]] Number b) -> Number { return expression; }
const std::vector<Operation>& operations() {
    static const std::vector<Operation> all = {
        {"add a2, a0, a1", RESULT(a + b)},
        {"sub a2, a0, a1", RESULT(a - b)},
        {"and a2, a0, a1", RESULT(a & b)},
        {"or a2, a0, a1", RESULT(a | b)},
        {"xor a2, a0, a1", RESULT(a ^ b)},
        {"slt a2, a0, a1", RESULT(sign(a) < sign(b))},
        {"sltu a2, a0, a1", RESULT(a < b)},
        {"sll a2, a0, a1", RESULT(a * power(b))},
        {"srl a2, a0, a1", RESULT(a / power(b))},
        {"sra a2, a0, a1", RESULT(floor_divide(sign(a), power(b)))},
        {"addi a2, a0, -2048", RESULT(a - 2048)},
        {"slti a2, a0, -1", RESULT(sign(a) < -1)},
        {"sltiu a2, a0, -1", RESULT(a < kTwoTo32 - 1)},
        {"andi a2, a0, -16", RESULT(a - a % 16)},
        {"ori a2, a0, 2047", RESULT(a | 2047)},
        {"xori a2, a0, -1", RESULT(-a - 1)},
        {"slli a2, a0, 31", RESULT(a * power(31))},
        {"srli a2, a0, 7", RESULT(a / 128)},
        {"srai a2, a0, 7", RESULT(floor_divide(sign(a), 128))},
        {"add zero, a0, a1; mv a2, zero", RESULT(0)},
        {"mul a2, a0, a1", RESULT(a * b)},
        {"mulh a2, a0, a1", RESULT(floor_divide(sign(a) * sign(b), kTwoTo32))},
        {"mulhsu a2, a0, a1", RESULT(floor_divide(sign(a) * b, kTwoTo32))},
        {"mulhu a2, a0, a1", RESULT(a * b / kTwoTo32)},
        {"div a2, a0, a1", RESULT(b == 0 ? -1 : sign(a) / sign(b))},
        {"divu a2, a0, a1", RESULT(b == 0 ? -1 : a / b)},
        {"rem a2, a0, a1", RESULT(b == 0 ? a : sign(a) % sign(b))},
        {"remu a2, a0, a1", RESULT(b == 0 ? a : a % b)},
        {"sh1add a2, a0, a1", RESULT(2 * a + b)},
        {"sh2add a2, a0, a1", RESULT(4 * a + b)},
        {"sh3add a2, a0, a1", RESULT(8 * a + b)},
        {"andn a2, a0, a1", RESULT(a - (a & b))},
        {"orn a2, a0, a1", RESULT(a | (-b - 1))},
        {"xnor a2, a0, a1", RESULT(-(a ^ b) - 1)},
        {"min a2, a0, a1", RESULT(sign(a) < sign(b) ? a : b)},
        {"max a2, a0, a1", RESULT(sign(a) < sign(b) ? b : a)},
        {"minu a2, a0, a1", RESULT(a < b ? a : b)},
        {"maxu a2, a0, a1", RESULT(a < b ? b : a)},
        {"rol a2, a0, a1", RESULT(a * (kTwoTo32 + 1) * power(b) / kTwoTo32)},
        {"ror a2, a0, a1", RESULT(a * (kTwoTo32 + 1) / power(b))},
        {"rori a2, a0, 5", RESULT(a * (kTwoTo32 + 1) / 32)},
        {"pack a2, a0, a1", RESULT(a % 65536 + b * 65536)},
        {"andi a2, a0, 3; brev8 a2, a2", RESULT(a % 2 * 128 + (a & 2) * 32)},
        {".insn i 0x13, 5, a2, a0, 0x690", RESULT(a * (kTwoTo32 + 1) / 65536)},
        {"clz a2, a0", RESULT(zeros_from(a, 31, -1))},
        {"ctz a2, a0", RESULT(zeros_from(a, 0, 1))},
        {"cpop a2, a0", RESULT(std::bitset<32>(a).count())},
        {"sext.b a2, a0", RESULT(sign(a, 8))},
        {"sext.h a2, a0", RESULT(sign(a, 16))},
        {"zext.h a2, a0", RESULT(a % 65536)},
        {"rev8 a2, a0", RESULT(byte(a, 0) << 24 | byte(a, 1) << 16 | byte(a, 2) << 8 | byte(a, 3))},
        {"orc.b a2, a0", RESULT((byte(a, 0) ? 0xffU : 0) | (byte(a, 1) ? 0xff00U : 0) | (byte(a, 2) ? 0xff0000U : 0) |
                                (byte(a, 3) ? 0xff000000U : 0))},
        {"li a2, 1; beq a0, a1, 2f; li a2, 0; 2:", RESULT(a == b)},
        {"li a2, 1; bne a0, a1, 2f; li a2, 0; 2:", RESULT(a != b)},
        {"li a2, 1; blt a0, a1, 2f; li a2, 0; 2:", RESULT(sign(a) < sign(b))},
        {"li a2, 1; bge a0, a1, 2f; li a2, 0; 2:", RESULT(sign(a) >= sign(b))},
        {"li a2, 1; bltu a0, a1, 2f; li a2, 0; 2:", RESULT(a < b)},
        {"li a2, 1; bgeu a0, a1, 2f; li a2, 0; 2:", RESULT(a >= b)},
        {"auipc a3, 0; jalr a2, 13(a3); li a2, 0; sub a2, a2, a3", RESULT(8)},
        {"sw a0, 0(s0); lb a2, 3(s0)", RESULT(sign(byte(a, 3), 8))},
        {"sw a0, 0(s0); lhu a2, 2(s0)", RESULT(a / 65536)},
        {"sw a0, 0(s0); sb a1, 0(s0); lh a2, 0(s0)", RESULT(sign(byte(a, 1) * 256 + byte(b, 0), 16))},
        {"sw a0, 8(sp); lbu a2, 9(sp)", RESULT(byte(a, 1))},
        {"sw a0, 8(sp); lh a2, 10(sp)", RESULT(sign(a / 65536, 16))},
        {"sw a0, 8(sp); sh a1, 8(sp); lw a2, 8(sp)", RESULT(a - a % 65536 + b % 65536)},
        {"csrw 0x7c3, a0; csrs 0x7c3, a1; csrci 0x7c3, 5; csrr a2, 0x7c3", RESULT((a | b) & ~Number{5})},
        amo("swap", RESULT(b)),
        amo("add", RESULT(a + b)),
        amo("and", RESULT(a & b)),
        amo("or", RESULT(a | b)),
        amo("xor", RESULT(a ^ b)),
        amo("min", RESULT(std::min(sign(a), sign(b)))),
        amo("max", RESULT(std::max(sign(a), sign(b)))),
        amo("minu", RESULT(std::min(a, b))),
        amo("maxu", RESULT(std::max(a, b))),
    };
    return all;
}

TEST(Riscv, EveryOperationMatchesItsDefinition) {
    std::vector<uint32_t> operands;
    const std::vector<uint32_t> edges = {0, 1, 31, 32, 0x80, 0x00ff0001, 0x7fffffff, 0x80000000, 0xffffffff};
    for (const uint32_t a : edges) {
        for (const uint32_t b : edges) {
            operands.insert(operands.end(), {a, b});
        }
    }
    std::mt19937 random(3);
    std::generate_n(std::back_inserter(operands), 400, std::ref(random));

    std::string source = fmt::format("li sp, 0xFFB00000; li s1, 0x40000; li s2, {}\n", 0x40000 + 4 * operands.size());
    source += "1: lw a0, 0(s1); lw a1, 4(s1)\n";
    for (const Operation& operation : operations()) {
        source += operation.code + "\nout a2\n";
    }
    Bench bench;
    bench.write(0x40000, operands);
    const std::vector<uint32_t> results = bench.run(Core::Brisc, source + "addi s1, s1, 8; bne s1, s2, 1b");
    ASSERT_EQ(results.size(), operations().size() * operands.size() / 2);
    auto result = results.begin();
    for (size_t i = 0; i < operands.size(); i += 2) {
        for (const Operation& operation : operations()) {
            ASSERT_EQ(*result++, static_cast<uint32_t>(operation.expected(operands[i], operands[i + 1])))
                << operation.code << " on " << operands[i] << ", " << operands[i + 1];
        }
    }
    EXPECT_THAT(bench.findings, IsEmpty());
}

// The cycles that one more round of `body` adds to a loop.
uint32_t cycles_of(const std::string& setup, const std::string& body) {
    const auto loop = [](const std::string& code) {
        return "li t0, 40; 1:" + code +
               "\naddi t0, t0, -1; mv t3, t2; csrr t2, mcycle; bnez t0, 1b; sub t3, t2, t3; out t3\n";
    };
    const std::vector<uint32_t> cycles = Bench().run(Core::Trisc1, setup + "\n" + loop(body) + loop(""));
    return cycles.at(0) - cycles.at(1);
}

// Figures from BabyRISCV/README.md. Each body ends with a use of its result, which takes one cycle more.
TEST(Riscv, InstructionsTakeTheirDocumentedTime) {
    EXPECT_EQ(cycles_of("", "add a0, a0, a0; mv a1, a0"), 1 + 1);
    EXPECT_EQ(cycles_of("", "mul a0, a0, a0; mv a1, a0"), 2 + 1);
    EXPECT_EQ(cycles_of("", "mul a0, a1, a1; mul a2, a1, a1"), 2);
    EXPECT_EQ(cycles_of("li a0, 0x12345678; li a1, 3", "divu a2, a0, a1"), 33);
    EXPECT_EQ(cycles_of("li a0, 2; li a1, 3", "divu a2, a0, a1"), 6);
    EXPECT_EQ(cycles_of("li a0, 99; li a1, 1", "div a2, a0, a1"), 2);
    EXPECT_EQ(cycles_of("li a0, 0xFFB00000", "lw a1, 0(a0); mv a2, a1"), 2 + 1);
    EXPECT_EQ(cycles_of("li a0, 0xFFE80020", "lw a1, 0(a0); mv a2, a1"), 3 + 1);
    EXPECT_EQ(cycles_of("li a0, 0xFFEF0000", "lw a1, 0(a0); mv a2, a1"), 4 + 1);
    EXPECT_EQ(cycles_of("li a0, 0xFFB20208", "lw a1, 0(a0); mv a2, a1"), 7 + 1);
    EXPECT_EQ(cycles_of("li a0, 0x40000", "lw a1, 0(a0); mv a2, a1"), 2 + 1) << "a hit in the L0 cache";
    EXPECT_EQ(cycles_of("li a0, 0x40000", "addi a0, a0, 16; lw a1, 0(a0); mv a2, a1"), 1 + 8 + 1);
    EXPECT_EQ(cycles_of("li a0, 0x40000", "amoadd.w a1, a0, (a0); mv a2, a1"), 12 + 1);
    EXPECT_EQ(cycles_of("", "xori a0, a0, 1; beqz a0, 2f; j 2f; 2:"), 2 + 4) << "a branch that alternates";
}

TEST(Riscv, ScatteredStoresToL1TakeFiveCyclesAndAdjacentOnesOne) {
    const auto hundred_stores = [](const std::string& offsets) {
        const std::string stores = ".rept 25; .irp offset, " + offsets + "; sw a0, \\offset(a0); .endr; .endr\n";
        return Bench()
                   .run(Core::Brisc, "li a0, 0x40000\n" + stores + "csrr a1, mcycle\n" + stores + stores +
                                         "csrr a2, mcycle; sub a2, a2, a1; out a2")
                   .at(0) /
               2;
    };
    EXPECT_NEAR(hundred_stores("0, 16, 32, 48"), 500, 2);
    EXPECT_NEAR(hundred_stores("0, 4, 8, 4"), 100, 2);
}

// Returns the cycle at which the poller saw the flag, and the instructions that it had retired by then.
std::vector<uint32_t> poll_until_flag(const std::string& filler, int delay) {
    Bench bench;
    bench.load(Core::Brisc, fmt::format("idle {}; put 0xFFB48020, 1", delay));
    return bench.run(Core::Trisc0, "li a0, 0xFFB48020; 1: lw a1, 0(a0);" + filler +
                                       "; beqz a1, 1b; csrr a2, mcycle; csrr a3, minstret; out a2; out a3");
}

TEST(Riscv, ASleepingPollEndsInTheSameCycleAsOneThatStaysAwake) {
    for (int delay = 300; delay < 310; ++delay) {
        const std::vector<uint32_t> awake = poll_until_flag("addi a4, a4, 1", delay);
        ASSERT_GT(awake.at(0), delay);
        EXPECT_EQ(poll_until_flag("addi a4, a4, 0", delay), awake);
    }
}

TEST(Riscv, APollOfSeveralWordsThatNobodyWritesIsADeadlock) {
    Bench bench;
    bench.run(Core::Ncrisc, R"(1: li a0, 0x40000; li a2, 0x40050
                               2: lw a1, 0(a0); bnez a1, 3f; addi a0, a0, 4; bne a0, a2, 2b; j 1b; 3: out a0)");
    EXPECT_THAT(bench.waits(), HasSubstr("L1 word 0x4004c (now 0)"));
    bench.write(0x40024, {1});
    EXPECT_FALSE(bench.chip.run(1000));
    EXPECT_THAT(bench.results(Core::Ncrisc), ElementsAre(0x40024));
}

TEST(Riscv, AnEndlessLoopRunsForTheCyclesAskedAndNoMore) {
    Bench bench;
    bench.load(Core::Brisc, "1: addi a0, a0, 1; j 1b");
    bench.start();
    EXPECT_TRUE(bench.chip.run(200'000));
    EXPECT_EQ(bench.chip.now(), 200'000);
}

TEST(Riscv, FaultsStopTheCoreWithAFinding) {
    const std::pair<const char*, Rule> cases[] = {
        {".word 0xffffffff", Rule::IllegalInstruction},
        {"li a0, 0x70000; jr a0", Rule::IllegalInstruction},
        {"li a0, 0x12345678; jr a0", Rule::UnmappedAccess},
        {"put 0x17fffc, 0x13; jr t5", Rule::UnmappedAccess},
        {"show 0x180000", Rule::UnmappedAccess},
        {"put 0xFFB01000, 1", Rule::UnmappedAccess},
        {"put 0xFFE50000, 0x02000000", Rule::UnmappedAccess},
        {"li a0, 0xFFB00000; amoadd.w a0, a0, (a0)", Rule::UnmappedAccess},
        {"fdiv.s f0, f0, f0", Rule::IllegalInstruction},
        {"ebreak", Rule::CoreHalted},
    };
    for (const auto& [source, rule] : cases) {
        Bench bench;
        EXPECT_THAT(bench.run(Core::Trisc2, std::string(source) + "\nout zero"), IsEmpty()) << source;
        EXPECT_THAT(bench.findings, ElementsAre(rule)) << source;
    }
}

TEST(Riscv, AMisalignedAccessRoundsDown) {
    Bench bench;
    EXPECT_THAT(bench.run(Core::Brisc, "put 0xFFB00006, 0x11223344; show 0xFFB00004"), ElementsAre(0x11223344));
    EXPECT_THAT(bench.findings, ElementsAre(Rule::MisalignedAccess));
}

TEST(Riscv, WhatTheCardHasAndTheModelLacksIsUnmodelled) {
    for (const char* source : {".word 0x02000057", "csrr a0, 0xbc0", "show 0xFFB12128", "show 0xFFB40100"}) {
        EXPECT_THROW(Bench().run(Core::Trisc2, source), Unmodelled) << source;
    }
}

}  // namespace
}  // namespace tilesim::test

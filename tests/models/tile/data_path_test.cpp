// The ways in which cores and the scalar unit handle data themselves.
#include <cmath>
#include <random>

#include "isa/fields.h"
#include "tests/models/tile/bench.h"

namespace tilesim::test {
namespace {

TEST(ScalarMemory, LoadsAndStoresEverySizeAndStepsItsOffset) {
    Bench bench;
    bench.write(0x40000, {0x11223344, 0x55667788, 0x99aabbcc, 0xddeeff00});
    constexpr uint32_t kOffset = 4;  // the low half of GPR 2
    bench.run(Core::Trisc0,
              set_gpr(1, 0x4000) + set_gpr(3, 0x4010) +
                  tensix(op::Loadind{0, kOffset, 1, 9, 1},   // GPRs 8 to 11
                         op::Loadind{2, kOffset, 2, 11, 1},  // 0x1122 into the low half of GPR 11
                         op::Loadind{3, kOffset, 3, 10, 1},  // 0x66 into the low byte of GPR 10
                         op::Storeind{1, 0, 0, kOffset, 3, 8, 3}, op::Storeind{1, 1, 0, kOffset, 0, 9, 3}));
    EXPECT_THAT(bench.read(0x40110, 6), ElementsAre(0x11223344, 0x55667788, 0x99aabb66, 0xddee1122, 0, 0x77880000));
}

TEST(ScalarMemory, AtomicsChangeOnlyTheirBits) {
    Bench bench;
    bench.write(0x40000, {0xabc000fe, 0xffffffff, 0xffffffff});
    const auto results =
        bench.run(Core::Trisc0, set_gpr(1, 0x4000) + set_gpr(4, 5) + set_gpr(5, 0x11112222) + set_gpr(6, 0x33334444) +
                                    tensix(op::Atswap{0, 0b011000, 4, 1}, op::Atincget{0, 7, 0, 4, 1}) +
                                    "drain; show 0xFFE00010");
    EXPECT_THAT(results, ElementsAre(0xabc000fe));
    EXPECT_THAT(bench.read(0x40000, 3), ElementsAre(0xabc00003, 0x1111ffff, 0xffff4444));
    EXPECT_EQ(bench.gaps().back(), 12);
}

TEST(ScalarMemory, CompareAndFifoInstructionsWaitForL1) {
    Bench bench;
    bench.load(Core::Brisc, "idle 300; put 0x4000c, 3; idle 300; put 0x40000, 1");
    const op::Atincgetptr push{.width = 2, .word = 1, .data_gpr = 2, .address_gpr = 1};  // a FIFO of two
    bench.run(Core::Trisc0, set_gpr(1, 0x4000) + tensix(op::Atcas{0, 9, 3, 3, 0, 1}, push, push, push));
    EXPECT_THAT(bench.read(0x40000, 4), ElementsAre(1, 3, 0, 9));
    EXPECT_THAT(bench.gaps(), ElementsAre(1, testing::Gt(280), 15, 15, testing::Gt(240)));
}

TEST(ScalarMemory, StoresFourDatumsToSrcB) {
    const std::string store = set_gpr(1, 5) + set_gpr(4, 0x40a02081) + set_gpr(5, 0xc000007f) +
                              tensix(op::Storeind{.size_low = 1, .data_gpr = 4, .address_gpr = 1});
    const std::string move = tensix(op::Setdvalid{2}, op::Movb2d{.src_row = 1}) + "drain\n";
    const std::string show = fmt::format("put 0xFFEF000C, {}; li a0, 0xFFBD8000\n",
                                         cfg::RISC_DEST_ACCESS_CTRL_SEC_fmt[1].on(Arch::Blackhole).insert(0, 3));
    EXPECT_THAT(
        Bench().run(Core::Trisc1, store + move + show + ".irp at, 8, 10, 12, 14; lhu a1, \\at(a0); out a1; .endr"),
        ElementsAre(0x40a0, 0x40a0, 0x3f80, 0xc000));
}

TEST(Mover, CopiesAndClearsForThreadsAndCores) {
    Bench bench;
    bench.write(0x40000, std::vector<uint32_t>(64, 7));
    const std::string xmov =
        "put 0xFFEF0000+4*88, 0x4000; put 0xFFEF0000+4*89, 0x5000; put 0xFFEF0000+4*90, 0xC0000008\n" +
        tensix(op::Xmov{}, op::Stallwait{.block = 0x1ff, .conditions = 1 << 9}, op::Nop{}) + "drain\n";
    const std::string clear = "put 0xFFB11004, 0x5001; put 0xFFB11008, 6; put 0xFFB1100C, 0; put 0xFFB11010, 0x40\n";
    const std::string configure = "put 0xFFB1102C, 0x4000; put 0xFFB11010, 0x81030040; show 0xFFEF0000+4*15";
    EXPECT_THAT(bench.run(Core::Trisc0, xmov + clear + configure), ElementsAre(7));
    std::vector<uint32_t> expected(33, 0);
    std::fill_n(expected.begin(), 4, 7);
    std::fill_n(expected.begin() + 28, 4, 7);
    EXPECT_EQ(bench.read(0x50000, 33), expected);
    EXPECT_THAT(bench.gaps(), ElementsAre(1, 1 + 11));
}

TEST(DstWindow, ConvertsBetweenDstsLayoutsAndTheCores) {
    const auto view = [](uint32_t format, uint32_t is_unsigned = 0) {
        const ConfigField field = cfg::RISC_DEST_ACCESS_CTRL_SEC_fmt[1];
        const uint32_t word = cfg::RISC_DEST_ACCESS_CTRL_SEC_unsigned_int[1]
                                  .on(Arch::Blackhole)
                                  .insert(field.on(Arch::Blackhole).insert(0, format), is_unsigned);
        return fmt::format("put {}, {}; fence\n", 0xFFEF0000 + 4 * field.on(Arch::Blackhole).word, word);
    };
    const auto cell = [](uint32_t offset) { return fmt::format("lhu a1, {}(a0); out a1\n", offset); };
    Bench bench;
    const auto results =
        bench.run(Core::Trisc1,
                  "li a0, 0xFFBD8000; put 0xFFBD8000, 0x40a01234\n" + view(4, 1) + cell(0) + cell(8 * 32) + view(3) +
                      cell(0) + view(1) + "put 0xFFBD8000, -2; show 0xFFBD8000\n" + view(0) + "show 0xFFBD8000\n" +
                      view(2) + "li a1, 0x3c01; sh a1, 2(a0)\n" + view(4, 1) + cell(2) + view(5) +
                      "li a1, -3; sb a1, 2(a0); lb a1, 2(a0); out a1\n" + view(4, 1) + cell(4) + "sw a1, 0(a0)");
    // 5.0 is 0x2081 in Dst's order, and a negative Int8 keeps a stray bit 7.
    EXPECT_THAT(results, ElementsAre(0x2081, 0x1234, 0x40a0, -2, 0x80000002, 0x002f, -3, 0x9070));
    EXPECT_THAT(bench.findings, ElementsAre(Rule::DstAccessFormat));
}

float flushed(float value) { return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value; }
uint32_t result_bits(float value) { return std::isnan(value) ? 0x7fc00000 : std::bit_cast<uint32_t>(flushed(value)); }

TEST(RiscvFloat, SinglePrecisionMatchesTheHostButForSubnormals) {
    std::mt19937 random(5);
    std::vector<uint32_t> operands(4000);
    for (uint32_t& bits : operands) {
        constexpr uint32_t kExponents[] = {0, 1, 2, 63, 64, 126, 127, 128, 150, 157, 191, 254, 255};
        bits = (random() & (random() % 4 == 0 ? 0x80000000 : 0x807fffff)) | kExponents[random() % 13] << 23;
    }
    Bench bench;
    bench.write(0x40000, operands);
    const auto results = bench.run(Core::Brisc, R"(li s1, 0x40000; li s2, 0x40000+16000
        1: flw f0, 0(s1); flw f1, 4(s1); lw a1, 0(s1)
        .irp name, fadd.s, fsub.s, fmul.s; \name f2, f0, f1; fsw f2, 0(s0); addi s0, s0, 4; .endr
        fcvt.s.w f2, a1; fmv.x.w a0, f2; out a0; fle.s a0, f0, f1; out a0
        addi s1, s1, 8; bne s1, s2, 1b)");
    ASSERT_EQ(results.size(), 5 * operands.size() / 2);
    for (size_t i = 0; i < operands.size() / 2; ++i) {
        const auto a = std::bit_cast<float>(operands[2 * i]);
        const auto b = std::bit_cast<float>(operands[2 * i + 1]);
        ASSERT_THAT(std::vector(&results[5 * i], &results[5 * i] + 5),
                    ElementsAre(result_bits(flushed(a) + flushed(b)), result_bits(flushed(a) - flushed(b)),
                                result_bits(flushed(a) * flushed(b)),
                                result_bits(static_cast<float>(std::bit_cast<int32_t>(a))), a <= b))
            << a << " " << b;
    }
}

TEST(RiscvFloat, MultiplyAddsNegateTheRightTerms) {
    EXPECT_THAT(
        Bench().run(Core::Brisc, R"(li a0, 2; fcvt.s.w f0, a0; li a0, 5; fcvt.s.w f1, a0; li a0, 3; fcvt.s.w f2, a0
        .irp name, fmadd.s, fmsub.s, fnmsub.s, fnmadd.s; \name f3, f0, f1, f2; fcvt.w.s a0, f3; out a0; .endr)"),
        ElementsAre(13, 7, -7, -13));
}

TEST(RiscvFloat, HalvesFollowTheConfigurationAndConversionsRoundToNearest) {
    const std::string sum = "fmv.h.x f0, a0; fmv.h.x f1, a1; fadd.h f2, f0, f1; fmv.x.h a2, f2; out a2\n";
    EXPECT_THAT(
        Bench().run(Core::Trisc0,
                    "li a0, 0x3c00; li a1, 0x1200\n" + sum +  // 1 and three quarters of its last place
                        "li a3, 1<<30; csrs 0x7c0, a3; li a0, 0x3f80; li a1, 0x8080\n" + sum +  // 1 - 2^-126
                        "li a3, 1<<31; csrs 0x7c0, a3\n" + sum +
                        "li a0, 0x40600000; fmv.w.x f0, a0; fcvt.w.s a0, f0, rtz; out a0; csrr a0, fcsr; out a0"),
        ElementsAre(0x3c01, 0x3f7f, 0x3f80, 4, 1));
}

}  // namespace
}  // namespace tilesim::test

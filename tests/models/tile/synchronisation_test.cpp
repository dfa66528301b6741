// Streams, automatic TTSync and PC buffers.
#include "isa/fields.h"
#include "models/events/unmodelled.h"
#include "tests/models/tile/bench.h"

namespace tilesim::test {
namespace {

constexpr uint32_t kConfig = 0xFFEF0000;
constexpr uint32_t kGprs = 0xFFE00000;
constexpr uint32_t kTdma = 0xFFB11000;
constexpr uint32_t kEverything = 0x1ff;
constexpr uint32_t kSpareWord = 76;  // an unpacker's base address

std::string put(uint32_t address, uint32_t value) { return fmt::format("put {}, {}\n", address, value); }
std::string show(uint32_t address) { return fmt::format("show {}\n", address); }
std::string set_field(ThreadField field, uint32_t value) {
    return tensix(op::Setc16{.index = field.on(Arch::Blackhole).word, .value = value});
}
uint32_t stream_register(uint32_t stream, uint32_t index) { return 0xFFB40000 + 0x1000 * stream + 4 * index; }

TEST(Streams, WrcfgCopiesTheSelectedStreamsRegisterInFiveCycles) {
    Bench bench;
    const op::Streamwrcfg copy{.stream = 2, .stream_register = 29, .index = kSpareWord};
    const auto results = bench.run(
        Core::Trisc0, put(stream_register(37, 29), 0x12345) + set_field(cfg::STREAM_ID_SYNC_SEC_BankSel[2], 37) +
                          tensix(copy, copy, op::Rdcfg{.gpr = 1, .index = kSpareWord}) + "drain\n" + show(kGprs + 4));
    EXPECT_THAT(results, ElementsAre(0x12345));
    EXPECT_THAT(bench.gaps(), ElementsAre(1, 1, 5));
    EXPECT_THROW(Bench().run(Core::Trisc0, tensix(op::Streamwrcfg{.stream_register = 64})), Unmodelled);
}

TEST(Streams, WaitBlocksUntilTheCounterReachesItsTarget) {
    for (const uint32_t kind : {0, 1}) {
        for (const uint32_t count : {2052, 2053}) {
            const uint32_t index = kind == 0 ? 29 : 259;
            Bench bench;
            bench.load(Core::Brisc, "idle 200\n" + put(stream_register(9, index), count));
            const auto results = bench.run(
                Core::Trisc1,
                set_field(cfg::STREAM_ID_SYNC_SEC_BankSel[1], 9) +
                    set_field(kind == 0 ? cfg::STREAMWAIT_PHASE_HI_Val : cfg::STREAMWAIT_NUM_MSGS_HI_Val, 2) +
                    tensix(op::Streamwait{.block = kEverything, .target = 5, .target_kind = kind, .stream = 1},
                           op::Dmanop{}) +
                    "drain\n" + show(stream_register(9, index)));
            if (count == 2053) {
                EXPECT_THAT(results, ElementsAre(count));
            } else {
                EXPECT_THAT(bench.waits(), HasSubstr(fmt::format("stream 9 register {} to reach 2053", index)));
            }
        }
    }
}

// Bits 0 to 4: the configuration, its subdivision, the GPRs, TDMA, and tracking as such.
std::string track(uint32_t enables) { return set_field(cfg::TENSIX_TRISC_SYNC_TrackGlobalCfg, enables) + "drain\n"; }

// Holds up the instructions that follow until semaphore 0 is posted.
std::string close_gate() { return tensix(op::Semwait{.block = kEverything, .semaphores = 1, .conditions = 1}); }

TEST(AutomaticSync, AnAccessWaitsOnlyForInstructionsThatConflict) {
    constexpr uint32_t kAll = 0x1d;
    constexpr uint32_t kSubdivided = 0x1f;
    const uint32_t state_bytes = 4 * blackhole().config_words;
    const uint32_t word = kConfig + 4 * kSpareWord;
    const std::string write_gpr = tensix(op::Setdmareg{});
    const std::string unpack_b = tensix(op::Unpacr{.unpacker = 1});
    const std::string other_state = set_field(cfg::CFG_STATE_ID_StateID, 1);
    const std::string record = tensix(op::Replay{.count = 2, .load = 1}, op::Nop{}, op::Nop{});
    const std::string replay = tensix(op::Replay{.count = 2});
    const std::string mop = tensix(op::Mop{});
    const struct {
        uint32_t enables;
        std::string pushes;
        std::string access;
        bool waits;
    } cases[] = {
        {kAll, write_gpr, show(kGprs), true},
        {0x0d, write_gpr, show(kGprs), false},
        {0x19, write_gpr, show(kGprs), false},
        {kAll, write_gpr, put(word, 0), false},
        {kAll, tensix(op::Wrcfg{}), show(kGprs), false},
        {kAll, tensix(op::Wrcfg{}), put(kGprs, 0), true},
        {kAll, tensix(op::Wrcfg{}), show(word), true},
        {kAll, tensix(op::Wrcfg{}), show(word + state_bytes), false},
        {kAll, tensix(op::Wrcfg{}), show(word + 2 * state_bytes), true},
        {kAll, other_state + tensix(op::Wrcfg{}), show(word + state_bytes), true},
        {kAll, other_state + tensix(op::Wrcfg{}), show(word), false},
        {kAll, tensix(op::Flushdma{}), put(kTdma, 0), true},
        {kAll, write_gpr, put(kTdma, 0), false},
        {kAll, unpack_b, put(word, 0), true},
        {kSubdivided, unpack_b, put(word, 0), false},
        {kSubdivided, unpack_b, put(kConfig + 4 * cfg::THCON_SEC_REG3_Base_address[1].on(Arch::Blackhole).word, 0),
         true},
        {kSubdivided, unpack_b,
         put(kConfig + 4 * cfg::THCON_SEC_REG3_Base_cntx2_address[1].on(Arch::Blackhole).word, 0), false},
        {kAll, tensix(op::Nop{}), put(word, 0), false},
        {kAll, record + replay, show(kGprs), true},
        {kAll, mop, show(kGprs), true},
        {kAll, tensix(op::Resourcedecl{.op_class = 13}) + mop, show(kGprs), false},
        {kAll, tensix(op::Nop{}, op::Resourcedecl{.op_class = 0}) + write_gpr, show(kGprs), false},
        {kAll, tensix(op::Resourcedecl{.resources = 0x40, .op_class = 15}, op::Dmanop{}), show(kGprs), true},
    };
    for (const auto& [enables, pushes, access, waits] : cases) {
        const std::string source = fmt::format("{}{}{}{}idle 20\n{}out zero", put(0xFFB8000C, op::Nop{}.encode()),
                                               track(enables), close_gate(), pushes, access);
        EXPECT_EQ(Bench().run(Core::Trisc0, source).empty(), waits) << enables << "\n" << pushes << access;
    }
}

TEST(AutomaticSync, KeepsProgramOrder) {
    const auto run = [](uint32_t enables) {
        Bench bench;
        bench.load(Core::Trisc2, "idle 300; put 0xFFE80020, 0");
        return bench.run(Core::Trisc0, track(enables) + put(kGprs, 7) + close_gate() +
                                           tensix(op::Wrcfg{.index = kSpareWord}) + show(kConfig + 4 * kSpareWord));
    };
    EXPECT_THAT(run(0x11), ElementsAre(7));
    EXPECT_THAT(run(0), ElementsAre(0));
}

TEST(PcBuffer, CarriesWordsInOrderAndStallsBriscWhenFull) {
    const auto pushes = [](int count) {
        return fmt::format("li a0, 0xFFE91000; li a1, 0; .rept {}; sw a1, 0(a0); addi a1, a1, 1; .endr; out a1", count);
    };
    // Eight more wait on their way.
    EXPECT_THAT(Bench().run(Core::Brisc, pushes(16 + 8)), ElementsAre(24));
    EXPECT_THAT(Bench().run(Core::Brisc, pushes(16 + 9)), IsEmpty());
    Bench bench;
    bench.load(Core::Trisc1, "put 0xFFE80000, 99; idle 200; .rept 4; show 0xFFE80000; .endr");
    EXPECT_THAT(bench.run(Core::Brisc, pushes(20)), ElementsAre(20));
    EXPECT_THAT(bench.results(Core::Trisc1), ElementsAre(0, 1, 2, 3));
}

TEST(PcBuffer, BriscsReadWaitsForAStarvedTriscAndAnIdleThread) {
    const std::string take = "li a0, 0xFFE80000; lw a1, 0(a0)\n";
    const auto run = [&](const std::string& work) {
        Bench bench;
        bench.load(Core::Trisc0, take + "idle 100\n" + work);
        bench.load(Core::Trisc2, "idle 400; put 0xFFE80020, 0");
        return bench.run(Core::Brisc, "put 0xFFE80000, 1; show 0xFFE80000\n" + show(kGprs));
    };
    EXPECT_THAT(run(close_gate() + set_gpr(0, 5) + take), ElementsAre(0, 5));
    EXPECT_THAT(run(set_gpr(0, 5)), IsEmpty());
}

}  // namespace
}  // namespace tilesim::test

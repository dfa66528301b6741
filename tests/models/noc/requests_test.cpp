// Each kind of request, against NoC/MemoryMap.md, Atomics.md, Counters.md and Coordinates.md.
#include <numeric>

#include "models/events/unmodelled.h"
#include "models/spec/grid.h"
#include "tests/models/noc/script.h"
#include "tests/support/assembler.h"

namespace tilesim::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr Coordinate kA{2, 3};
constexpr Coordinate kB{7, 8};
constexpr uint32_t kHere = 0x40000;
constexpr uint32_t kThere = 0x60000;

Words counting(size_t count, uint32_t first = 1) {
    Words words(count);
    std::iota(words.begin(), words.end(), first);
    return words;
}

class OnEachChip : public testing::TestWithParam<size_t> {
protected:
    const ChipSpec& spec = all_chips()[GetParam()];
    const bool is_wormhole = spec.noc_version == NocVersion::Wormhole;
};
INSTANTIATE_TEST_SUITE_P(Noc, OnEachChip, testing::Range<size_t>(0, 4));

TEST_P(OnEachChip, ALongTransferIsSplitAndCountedAtBothEnds) {
    const uint32_t packets = is_wormhole ? 5 : 3;
    const uint32_t flits = 40000 / (is_wormhole ? 32 : 64);
    GridBench bench(spec, {kA, kB});
    bench.write(kA, kHere, counting(10000));
    bench.on(kA)
        .send({1, kWrite | kMarked, kB, kThere, kHere, 40000})
        .await(counter(1, kWriteAcks), packets)
        .send({.remote = kB, .remote_address = kThere, .local_address = 0x80000, .length = 40000, .tag = 5 << 10})
        .log(counter(0, kOutstanding + 5))
        .await(counter(0, kOutstanding + 5), 0);
    bench.run();
    EXPECT_THAT(bench.log(kA), ElementsAre(packets));
    EXPECT_EQ(bench.read(kA, 0x80000, 10000), counting(10000));
    const uint32_t p = packets;
    EXPECT_THAT(bench.read(kA, counter(0, 0), 16), ElementsAre(0, 0, p, flits, p, p, 0, 0, 0, 0, 0, 0, 0, 0, p, 0));
    EXPECT_THAT(bench.read(kA, counter(1, 0), 16), ElementsAre(0, p, 0, 0, p, 0, 0, 0, flits, 0, p, 0, p, 0, 0, 0));
    EXPECT_THAT(bench.read(kB, counter(0, 48), 14), ElementsAre(0, 0, p, flits, p, p, 0, 0, 0, 0, 0, 0, 0, 0));
    EXPECT_THAT(bench.read(kB, counter(1, 48), 14), ElementsAre(0, p, 0, 0, 0, 0, 0, 0, flits, 0, p, 0, p, 0));
    EXPECT_THAT(bench.findings, IsEmpty());
}

TEST_P(OnEachChip, ShortWritesTouchOnlyTheirEnabledBytes) {
    GridBench bench(spec, {kA, kB});
    bench.write(kA, kHere, Words(16, 0x44332211));
    bench.on(kA)
        .send({0, kWrite | kByteEnables, kB, kThere + 4, kHere + 4, 0x10'8000'00F6})
        .send({0, kWrite | kInline, kB, kThere + 0x48, 0, 0x0300'0000, 0xDDCCBBAA})
        .send({.control = kWrite,
               .remote = kB,
               .remote_address = kThere + 0x80,
               .local_address = kHere,
               .length = 32,
               .data = (kThere + 0x100) >> 4,
               .tag = 1 << 9});
    bench.run();
    EXPECT_THAT(bench.read(kB, kThere, 9), ElementsAre(0x332200, 0x44332211, 0, 0, 0, 0, 0, 0x44000000, 0));
    EXPECT_EQ(bench.word(kB, kThere + 36), is_wormhole ? 0 : 0x11);
    EXPECT_THAT(bench.read(kB, kThere + 0x40, 4), ElementsAre(0, 0, 0xBBAA, 0));
    EXPECT_THAT(bench.read(kB, kThere + 0x10C, 2), ElementsAre(0x44332211, 0)) << "the header's second copy";
    EXPECT_EQ(bench.findings, is_wormhole ? std::vector<Rule>{} : std::vector{Rule::NocInlineToL1});
}

TEST_P(OnEachChip, RemoteRegistersAreReadAndWritten) {
    constexpr uint32_t kStream = 0xFFB40000 + 48 * 0x1000;
    const uint32_t size = kStream + 4 * (is_wormhole ? 4 : 10);
    const uint32_t update = kStream + 4 * (is_wormhole ? 34 : 270);
    const uint32_t space = kStream + 4 * (is_wormhole ? 64 : 297);
    GridBench bench(spec, {kA, kB});
    bench.on(kB).await(space, 7);
    bench.on(kA)
        .send({0, kWrite | kInline | kUnicastChannel, kB, size, 0, 0, 9})
        .send({0, kWrite | kInline | kUnicastChannel, kB, update, 0, 0, -2U << 6})
        .send({0, kRead | kUnicastChannel, kB, space, kHere + space % 16, 4})
        .await(kHere + space % 16, 7);
    bench.run();
    bench.log(kA);
    bench.log(kB);
    EXPECT_THAT(bench.findings, IsEmpty());
}

TEST_P(OnEachChip, AtomicsChangeTheirLineAndReturnTheOldWord) {
    struct Case {
        uint32_t operation;
        uint32_t operand;
        Words after;
        bool needs_blackhole = false;
    };
    const Words before = {0x3F800000, 0xAAFF, 5, 0xFFFFFFF0};
    const Case cases[] = {
        {0x107D, 0x102, {0x3F800000, 0xAC01, 5, 0xFFFFFFF0}},
        {0x101D, 0x102, {0x3F800000, 0xAA01, 5, 0xFFFFFFF0}},
        {0x4000 | 9 << 6 | 5 << 2 | 2, 0, {0x3F800000, 0xAAFF, 9, 0xFFFFFFF0}},
        {0x4000 | 9 << 6 | 4 << 2 | 2, 0, before},
        {0x3000 | 0x42 << 2, 0x12345678, {0x12340000, 0xAAFF, 5, 0xFFFF5678}},
        {0x6007, 77, {0x3F800000, 0xAAFF, 5, 77}},
        {0x7008, 77, {0x3F800000, 0xAAFF, 77, 0xFFFFFFF0}},
        {0xA300, 77, {77, 0xAAFF, 5, 0xFFFFFFF0}, true},
        {0xA901, 0xF0F0, {0x3F800000, 0x5A0F, 5, 0xFFFFFFF0}, true},
        {0xAD03, 3, {0x3F800000, 0xAAFF, 5, 3}, true},
        {0xAF03, 3, before, true},
        {0x9004, 0x20, {0x3F800020, 0xAB1F, 0x25, 0x10}, true},
        {0x9007, 0x20, {0x3F800020, 0xAAFF, 0x25, 0xFFFFFFFF}, true},
        {0x900F, 0x20, {0x3F800020, 0xAA1F, 0x25, 0xFFFFFF10}, true},
    };
    // A live tile, an idle one and the initiator itself.
    for (const Coordinate target : {kB, Coordinate{3, 4}, kA}) {
        GridBench bench(spec, {kA, kB});
        for (uint32_t index = 0; index < std::size(cases); ++index) {
            bench.write(target, kThere + 16 * index, before);
            bench.on(kA).send({index % 2, kAtomic | kMarked, target, kThere + 16 * index + 8, kHere + 4 * index,
                               cases[index].operation, cases[index].operand});
        }
        bench.run();
        for (uint32_t index = 0; index < std::size(cases); ++index) {
            const bool exists = !is_wormhole || !cases[index].needs_blackhole;
            EXPECT_EQ(bench.read(target, kThere + 16 * index, 4), exists ? cases[index].after : before) << index;
            EXPECT_EQ(bench.word(kA, kHere + 4 * index), exists ? 5 : 0) << index;
        }
        EXPECT_EQ(bench.word(kA, counter(1, kAtomicAnswers)), std::size(cases) / 2);
        EXPECT_EQ(bench.findings, std::vector(is_wormhole ? 7 : 0, Rule::NocBadRequest));
    }
}

TEST_P(OnEachChip, ALinkedSemaphoreFollowsItsBroadcastData) {
    for (const unsigned noc : {0, 1}) {
        const Coordinate first = noc == 0 ? kA : kB;
        const Coordinate last = noc == 0 ? kB : kA;
        const uint32_t others = is_wormhole ? 5 * 5 - 1 : 6 * 6 - 1;
        constexpr uint32_t kControl = kWrite | kMarked | kBroadcast | kBroadcastChannel | kReserve;
        GridBench bench(spec, {kA, kB});
        bench.write(kA, kHere, counting(2048));
        bench.on(kA)
            .send({noc, kControl | kLinked, first, kThere, kHere, 8192, 0, last})
            .send({noc, kControl | kLoopback, first, 0x70000, kHere, 4, 0, last})
            .await(counter(noc, kWriteAcks), 2 * others + 1);
        bench.on(kB).await(0x70000, 1).log(kThere + 8188);
        bench.run();
        bench.log(kA);
        EXPECT_THAT(bench.log(kB), ElementsAre(2048));
        EXPECT_EQ(bench.word(kA, kThere), 0);
        EXPECT_EQ(bench.word(kA, 0x70000), 1);
        EXPECT_THAT(bench.findings, IsEmpty());
    }
}

TEST_P(OnEachChip, ATileCanOptOutOfBroadcasts) {
    GridBench bench(spec, {kA, kB});
    bench.write(kB, niu(0) + 0x108, {1U << kB.x});
    bench.on(kA).send({0, kAtomic | kMarked | kBroadcast, {6, 8}, kThere, kHere, kIncrement, 3, {8, 8}});
    bench.run();
    EXPECT_EQ(bench.word({6, 8}, kThere), 3);
    EXPECT_EQ(bench.word(kB, kThere), 0);
    EXPECT_EQ(bench.word(kA, counter(0, kAtomicAnswers)), is_wormhole ? 2 : 1);
}

TEST_P(OnEachChip, MisuseIsAFinding) {
    const Coordinate dram = spec.dram_ports[1][0];
    const std::pair<std::vector<Command>, Rule> cases[] = {
        {{{0, kAtomic, dram, 0, 0, kIncrement}}, Rule::NocBadRequest},
        {{{0, kRead | kBroadcast, kB, 0, kHere, 64}}, Rule::NocBadRequest},
        {{{0, kWrite | kInline, dram, 0, 0, 15}}, Rule::NocBadRequest},
        {{{0, kWrite | kBroadcast, kA, kThere, kHere, 64}}, Rule::NocNoReceiver},
        {{{0, kWrite | kBroadcast | kUnicastChannel, kB, kThere, kHere, 64}}, Rule::NocBadChannel},
        {{{0, kWrite | kBroadcastChannel, kB, kThere, kHere, 64}}, Rule::NocBadChannel},
        {{{0, kWrite | kLinked, kB, kThere, kHere, 64}, {0, kWrite, dram, 0, kHere, 64}}, Rule::NocLinkedElsewhere},
    };
    for (const auto& [commands, rule] : cases) {
        GridBench bench(spec, {kA});
        for (const Command& command : commands) {
            bench.on(kA).send(command);
        }
        bench.run();
        EXPECT_THAT(bench.findings, ElementsAre(rule));
    }
    GridBench bench(spec, {kA});
    bench.on(kA).send({0, kWrite, kB, kThere, kHere, 8192}).fire(0).put(niu(0), 0);
    bench.run();
    EXPECT_THAT(bench.findings, ElementsAre(Rule::NocInitiatorBusy));
}

TEST(Noc, AFullFifoDropsRequests) {
    GridBench bench(blackhole(), {kA});
    Script& script = bench.on(kA).put(niu(0) + 0x100, 1 << 16).log(niu(0) + 0x64);
    script.send({0, kWrite | kMarked, kB, kThere, kHere, 0x20000});
    for (int request = 0; request < 17; ++request) {
        script.put(script.start_register(0), 1);
    }
    script.log(niu(0) + 0x64).log(niu(0) + 0x68).put(niu(0) + 0x174, 16).log(niu(0) + 0x68);
    script.await(counter(0, kOutstanding), 0).log(niu(0) + 0x37C).log(counter(0, kWriteAcks));
    bench.run();
    EXPECT_THAT(bench.log(kA), ElementsAre(0x10101010, 0x10101000, 1, 0, 1, 16 * 8));
    EXPECT_THAT(bench.findings, ElementsAre(Rule::NocFifoOverflow, Rule::NocFifoOverflow));
}

// Wormhole's tables are those that ttsim reports, and Blackhole's places are tt-umd's.
TEST(Noc, TranslatesAsTheCardsFirmwareSetsItUp) {
    {
        GridBench bench(all_chips()[3], {{6, 7}});
        EXPECT_THAT(bench.read({6, 7}, niu(0) + 0x118, 9),
                    ElementsAre(0x76543210, 0xFEDCBA98, 0x76432150, 0x98, 0x76543210, 0xFEDCBA98, 0x75432160, 0xBA98,
                                22 | 23 << 6));
        EXPECT_THAT(bench.read({6, 7}, niu(1) + 0x120, 2), ElementsAre(0x23567849, 1));
        EXPECT_THAT(bench.read({6, 7}, niu(1) + 0x130, 2), ElementsAre(0x46789A5B, 0x123));
        EXPECT_EQ(bench.word({6, 7}, niu(1) + 0x2C), 3 | 4 << 6 | 10 << 12 | 12 << 19);
    }
    GridBench bench(all_chips()[1], {kA});
    const std::pair<Coordinate, Coordinate> places[] = {
        {{17, 14}, {0, 11}}, {{18, 18}, {9, 9}}, {{19, 24}, {2, 0}}, {{21, 25}, {16, 1}}, {{16, 11}, {16, 11}}};
    for (const auto& [translated, place] : places) {
        EXPECT_EQ(bench.chip.place_of(translated, 0), place);
        EXPECT_EQ(bench.chip.place_of(translated, 1), place);
        EXPECT_EQ(translated_coordinates(bench.chip.spec(), place), translated);
    }
    EXPECT_EQ(bench.chip.place_of({0, 0}, 1), (Coordinate{16, 0})) << "the top rows keep a raw X";
    EXPECT_EQ(bench.chip.receivers({16, 3}, {1, 3}).size(), 2);
    EXPECT_EQ(bench.chip.receivers({16, 3}, {1, 3}, 1).size(), 14);
}

TEST(Noc, APluggedEndpointAnswersTilesAndTheHost) {
    struct Memory : Endpoint {
        bool read(Coordinate /*place*/, uint64_t address, std::span<uint8_t> out) override {
            return address == 0 && std::copy_n(bytes.begin(), out.size(), out.begin()) == out.end();
        }
        bool write(Coordinate /*place*/, uint64_t address, std::span<const uint8_t> in) override {
            bytes.assign(in.begin(), in.end());
            return address == 0;
        }
        std::vector<uint8_t> bytes;
    } memory;
    constexpr Coordinate kPcie{2, 0};
    GridBench bench(blackhole(), {kA});
    bench.chip.plug(kPcie, memory);
    EXPECT_THROW(bench.chip.plug(kB, memory), std::out_of_range);
    bench.write(kA, kHere, counting(4));
    bench.on(kA)
        .send({0, kWrite | kUnicastChannel, kPcie, 0, kHere, 16})
        .send({0, kRead | kUnicastChannel, kPcie, 0, kThere, 16})
        .send({0, kRead, kPcie, 64, kThere + 64, 16});
    bench.run();
    EXPECT_EQ(bench.read(kA, kThere, 4), counting(4));
    EXPECT_EQ(bench.read(kPcie, 0, 4), counting(4));
    EXPECT_THAT(bench.findings, ElementsAre(Rule::NocBadRequest));
}

TEST(Noc, TheFirstTileToFailIsNamed) {
    GridBench bench(blackhole(), {kA, kB});
    bench.on(kA).idle(5).log(niu(0) + 0x300);
    bench.on(kB).idle(1).log(niu(0) + 0x300);
    EXPECT_THROW(bench.run(), Unmodelled);
    EXPECT_EQ(bench.chip.failed_worker(), kB);
    EXPECT_THROW(bench.chip.tile({1, 2}), std::out_of_range);
}

// A core that has run far ahead puts the failure's cycle beyond the write's arrival.
TEST(Noc, AWriteThatAFailedTileHasNotReadNeverLands) {
    const ChipSpec& spec = blackhole();
    for (const Coordinate target : {spec.dram_ports[1][0], kB}) {
        GridBench bench(spec, {kA, kB});
        bench.write(kA, kHere, counting(4096));
        bench.write(kA, spec.core(Core::Trisc0).default_reset_pc, assemble("1: addi a0, a0, 1; j 1b", 0));
        bench.on(kA).send({0, kWrite, target, kThere, kHere, 16384}).log(niu(0) + 0x300);
        bench.start();
        bench.write(kA, 0xFFB121B0, {0x46000});
        EXPECT_THROW(bench.chip.run(100'000), Unmodelled);
        EXPECT_EQ(bench.word(target, kThere), 0);
    }
}

}  // namespace
}  // namespace tilesim::test

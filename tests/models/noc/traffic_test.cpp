// Many tiles at once: what random traffic leaves in memory, that its timing is the same however it is run, and links.
#include <random>

#include "models/events/unmodelled.h"
#include "models/spec/grid.h"
#include "models/spec/timing.h"
#include "tests/models/noc/script.h"

namespace tilesim::test {
namespace {

using testing::IsEmpty;

constexpr uint32_t kSource = 0x30000;
constexpr uint32_t kSourceWords = 1024;
constexpr uint32_t kSum = 0x38000;
constexpr uint32_t kContested = 0x38010;
constexpr uint32_t kFirstFree = 0x40000;

// Each transfer has a destination of its own, so its result is known. Beside them the tiles race for a word, and log
// what they see of it, which shows any change in the order of events.
class RandomTraffic {
public:
    RandomTraffic(const ChipSpec& spec, unsigned seed) : spec_(spec), random_(seed) {
        std::ranges::sample(spec.workers, std::back_inserter(senders), 2 + below(9), random_);
        targets_ = senders;
        targets_.push_back(spec.workers[below(spec.workers.size())]);
    }

    void load(GridBench& bench) {
        std::vector<Coordinate> memories = targets_;
        memories.insert(memories.end(), {spec_.dram_ports[0][1], spec_.dram_ports[5][2]});
        for (const Coordinate place : memories) {
            bench.write(place, kSource, source_of(place, kSourceWords));
        }
        for (const Coordinate sender : senders) {
            std::array<std::array<uint32_t, 3>, 2> answers{};
            for (int step = 0; step < 16; ++step) {
                add_step(bench.on(sender), sender, memories[below(memories.size())], answers);
            }
            for (const unsigned noc : {0, 1}) {
                for (const uint32_t index : {kAtomicAnswers, kWriteAcks, kReadAnswers}) {
                    bench.on(sender).await(counter(noc, index), answers[noc][index]).log_clock();
                }
            }
        }
    }

    void check(GridBench& bench) const {
        for (const auto& [place, address, words] : expected_) {
            ASSERT_EQ(bench.read(place, address, words.size()), words) << +place.x << "-" << +place.y << " " << address;
        }
        EXPECT_EQ(bench.word(targets_.front(), kSum), sum_);
        EXPECT_THAT(bench.findings, IsEmpty());
    }

    std::vector<Coordinate> senders;

private:
    uint32_t below(size_t bound) { return random_() % bound; }

    static Words source_of(Coordinate place, size_t count) {
        Words words(count);
        std::ranges::generate(words, std::minstd_rand(1 + place.x + 64 * place.y));
        return words;
    }

    void add_step(Script& script, Coordinate sender, Coordinate remote, auto& answers) {
        const unsigned noc = below(2);
        const uint32_t marked = below(2) * kMarked;
        const uint32_t words = 1 + below(below(2) == 0 ? 16 : kSourceWords);
        const uint32_t address = free_ += 4 * kSourceWords;
        switch (below(6)) {
            case 0:
                script.send({noc, below(2) * kUnicastChannel, remote, kSource, address, 4 * words});
                expected_.emplace_back(sender, address, source_of(remote, words));
                ++answers[noc][kReadAnswers];
                break;
            case 1:
                script.send({noc, kWrite | marked, remote, address, kSource, 4 * words});
                expected_.emplace_back(remote, address, source_of(sender, words));
                answers[noc][kWriteAcks] += marked / kMarked;
                break;
            case 2:
                answers[noc][kWriteAcks] +=
                    add_broadcast(script, sender, {noc, marked, {}, address, kSource, 4 * words}) * marked / kMarked;
                break;
            case 3:
                script.send({noc, kAtomic | marked, targets_.front(), kSum, address, kIncrement, words});
                sum_ += words;
                answers[noc][kAtomicAnswers] += marked / kMarked;
                break;
            case 4:
                script.send({noc, kAtomic | kMarked, targets_[below(2)], kContested, address, 0x7000, address});
                script.await(counter(noc, kAtomicAnswers), ++answers[noc][kAtomicAnswers]).log(address);
                break;
            default: script.idle(below(200)).log(kContested).log(kSum).log_clock();
        }
    }

    // Works in the coordinates of the broadcast's NoC, as the specification does. Returns the number of receivers.
    uint32_t add_broadcast(Script& script, Coordinate sender, Command command) {
        const auto seen = [&](Coordinate place) { return as_seen_on(spec_, command.noc, place); };
        const auto within = [](int start, int end, int at) {
            return start <= end ? start <= at && at <= end : at <= end || start <= at;
        };
        command.remote = spec_.workers[below(spec_.workers.size())];
        command.end = targets_[below(targets_.size())];
        command.control |= kWrite | kBroadcast | below(2) * kMajorY | below(2) * kReserve | below(2) * kLoopback;
        const Coordinate corner = spec_.workers[below(spec_.workers.size())];
        const uint32_t directions = below(4);
        const bool excludes = spec_.noc_version == NocVersion::Blackhole && below(3) == 0;
        const Coordinate named = address_on(spec_, command.noc, corner);
        command.exclusion = excludes ? 1 << 22 | directions << 20 | named.y << 14 | named.x << 8 : 0;
        const auto receives = [&](Coordinate worker) {
            const auto [x, y] = seen(worker);
            const bool is_excluded = excludes && ((directions & 1) != 0 ? x >= seen(corner).x : x <= seen(corner).x) &&
                                     ((directions & 2) != 0 ? y >= seen(corner).y : y <= seen(corner).y);
            return within(seen(command.remote).x, seen(command.end).x, x) &&
                   within(seen(command.remote).y, seen(command.end).y, y) && !is_excluded &&
                   (worker != sender || (command.control & kLoopback) != 0);
        };
        const auto count = std::ranges::count_if(spec_.workers, receives);
        if (count != 0) {
            script.send(command);
            for (const Coordinate worker : spec_.workers) {
                expected_.emplace_back(worker, command.remote_address,
                                       receives(worker) ? source_of(sender, command.length / 4) : Words{0});
            }
        }
        return count;
    }

    const ChipSpec& spec_;
    std::mt19937 random_;
    std::vector<Coordinate> targets_;
    std::vector<std::tuple<Coordinate, uint32_t, Words>> expected_;
    uint32_t free_ = kFirstFree;
    uint32_t sum_ = 0;
};

// Wants every event, and checks that a tile's transfers come in cycle order.
struct Tracer : Observer {
    Interests interests() const override { return ~0U; }
    void on(const NocTransferred& event) override { EXPECT_GE(event.cycle, std::exchange(last, event.cycle)); }
    void on(const NocArrived& event) override { EXPECT_GE(event.cycle, std::exchange(last, event.cycle)); }
    Cycle last = 0;
};

// Slices of one cycle are lock step, which needs no lookahead, so they check the windows.
TEST(Traffic, IsRightAndTheSameHoweverItIsRun) {
    for (unsigned seed = 0; seed < 40; ++seed) {
        SCOPED_TRACE(seed);
        ChipSpec spec = all_chips()[seed % 4];
        if (seed % 5 == 4) {
            auto timing = std::make_shared<Timing>(*spec.timing);
            std::mt19937 random(seed);
            for (uint32_t* value :
                 {&timing->noc_hop, &timing->noc_interface, &timing->noc_command_cycles, &timing->noc_atomic_cycles}) {
                *value = 1 + random() % 20;
            }
            timing->noc_memory_latency = random() % 3 * 10;
            spec.timing = timing;
        }
        std::optional<std::vector<Words>> first;
        for (const Cycle slice : {1'000'000, 1, 61}) {
            RandomTraffic traffic(spec, seed);
            std::vector<Coordinate> live = traffic.senders;
            std::ranges::shuffle(live, std::mt19937(slice));
            std::vector<Tracer> tracers(slice == 61 ? live.size() : 0);
            GridBench bench(spec, live);
            for (size_t index = 0; index < tracers.size(); ++index) {
                bench.chip.attach(live[index], tracers[index]);
            }
            traffic.load(bench);
            bench.run(slice);
            traffic.check(bench);
            std::vector<Words> logs;
            for (const Coordinate sender : traffic.senders) {
                logs.push_back(bench.log(sender));
            }
            ASSERT_EQ(logs, first.emplace(first.value_or(logs))) << "in slices of " << slice;
        }
    }
}

TEST(Traffic, HostileCommandsEndInFindingsOrAreRefused) {
    size_t findings = 0;
    size_t refusals = 0;
    for (unsigned seed = 0; seed < 400; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const auto any = [&](std::initializer_list<uint32_t> values) {
            return values.begin()[random() % values.size()];
        };
        const auto bits = [&](uint32_t mask) { return static_cast<uint32_t>(random()) & mask; };
        const ChipSpec& spec = all_chips()[seed % 4];
        const std::vector<Coordinate> live{{2, 2}, {3, 2}, {6, 9}};
        std::vector<Tracer> tracers(live.size());
        GridBench bench(spec, live);
        const auto address = [&] {
            return any({0x40000 + bits(0xfff), spec.l1_bytes - bits(63), 0xFFB2010C, bits(~0U)});
        };
        for (size_t index = 0; index < live.size(); ++index) {
            bench.chip.attach(live[index], tracers[index]);
            for (int step = 0; step < 6; ++step) {
                const auto place = [&] { return bits(7) == 0 ? spec.dram_ports[1][0] : live[random() % live.size()]; };
                bench.on(live[index])
                    .send({bits(1), bits(0x3E1FF), place(), address(), address(),
                           any({4, bits(63), bits(0xffff), kIncrement, bits(~0U)}), any({0x5000, bits(~0U)}), place(),
                           bits(0x3E00), bits(0x7FFF00)});
            }
        }
        try {
            bench.run();
            std::ranges::for_each(live, [&](Coordinate worker) { bench.log(worker); });
        } catch (const Unmodelled&) {
            ++refusals;
        }
        findings += bench.findings.size();
    }
    EXPECT_GT(findings, 2000);
    EXPECT_THAT(refusals, testing::AllOf(testing::Gt(0), testing::Lt(350)));
}

TEST(Traffic, AWatchedWriteStopsAllTilesInOneCycle) {
    constexpr Coordinate kSender{1, 2};
    constexpr Coordinate kWatched{4, 2};
    std::vector<Cycle> stops;
    for (const bool is_third_busy : {false, true}) {
        GridBench bench(blackhole(), {kSender, kWatched, {5, 5}});
        bench.on(kSender).send({0, kAtomic, kWatched, kSum, 0, kIncrement, 1}).idle(5000);
        bench.on({5, 5}).idle(is_third_busy ? 5000 : 0);
        bench.chip.stop_on_write(kWatched, kSum);
        bench.start();
        EXPECT_TRUE(bench.chip.run(1'000'000));
        ASSERT_EQ(bench.chip.watched_writes().size(), 1);
        EXPECT_EQ(bench.chip.watched_writes().front().tile, kWatched);
        EXPECT_EQ(bench.chip.now(), bench.chip.watched_writes().front().cycle + 24);
        stops.push_back(bench.chip.now());
    }
    EXPECT_EQ(stops.front(), stops.back());
}

struct Flow {
    Coordinate initiator;
    Coordinate remote;
    uint32_t address = kFirstFree;
};

// The bytes a cycle of all flows together.
double rate_of(unsigned noc, uint32_t control, const std::vector<Flow>& flows, const ChipSpec& spec = blackhole()) {
    constexpr uint32_t kPackets = 128;
    constexpr uint32_t kBytes = 8192;
    std::vector<Coordinate> live;
    std::ranges::transform(flows, std::back_inserter(live), &Flow::initiator);
    GridBench bench(spec, live);
    for (const Flow& flow : flows) {
        bench.on(flow.initiator).send({noc, control, flow.remote, flow.address, kFirstFree, kBytes});
        for (uint32_t packet = 1; packet < kPackets; ++packet) {
            bench.on(flow.initiator).fire(noc);
        }
    }
    bench.run();
    return static_cast<double>(flows.size() * kPackets * kBytes) / static_cast<double>(bench.chip.now());
}

// The figures are a card's, from blackhole-py's noc_findings.md.
TEST(Links, AreSharedAlongEachNocsRoutes) {
    const std::vector<Flow> same_row{{{1, 2}, {5, 4}}, {{2, 2}, {6, 5}}};
    EXPECT_NEAR(rate_of(0, kWrite, same_row), 63, 3);
    EXPECT_NEAR(rate_of(1, kWrite, same_row), 120, 6);
    const std::vector<Flow> same_column{{{7, 9}, {5, 4}}, {{7, 8}, {6, 5}}};
    EXPECT_NEAR(rate_of(0, kWrite, same_column), 120, 6);
    EXPECT_NEAR(rate_of(1, kWrite, same_column), 63, 3);
}

TEST(Links, ReadsOnNoc1CrowdTheDramColumn) {
    const std::vector<Flow> to_one_row{{{1, 2}, {0, 11}}, {{2, 2}, {0, 10}}, {{3, 2}, {0, 9}}, {{4, 2}, {0, 5}}};
    EXPECT_NEAR(rate_of(0, kRead, to_one_row), 176, 12);
    EXPECT_NEAR(rate_of(1, kRead, to_one_row), 63, 3);
    EXPECT_NEAR(rate_of(0, kRead, {{{1, 2}, {0, 0}}, {{2, 3}, {0, 1}}, {{3, 4}, {0, 11}}}), 45, 3) << "one channel";
}

// DRAMTile/README.md gives 22.2 GB/s for one GDDR6 channel, and 265 for all twelve.
TEST(Dram, EachHalfOfAWormholeBankHasItsOwnRate) {
    const std::vector<Flow> flows{{{1, 1}, {0, 1}}, {{1, 11}, {0, 11}, 1U << 30}};
    EXPECT_NEAR(rate_of(0, kRead, {flows.front()}, wormhole()), 22.2, 0.5);
    EXPECT_NEAR(rate_of(0, kRead, flows, wormhole()), 265.0 / 6, 1);
}

}  // namespace
}  // namespace tilesim::test

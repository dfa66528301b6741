#include "tests/models/noc/script.h"

#include "models/spec/grid.h"
#include "tests/support/assembler.h"

namespace tilesim::test {
namespace {

constexpr uint32_t kScript = 0x1000;
constexpr uint32_t kLogEnd = 0xFF0;
constexpr uint32_t kLog = 0x160000;

const Words& interpreter() {
    static const Words code = assemble(R"(
        li s0, 0x1000; li s1, 0x160000; li s2, 1; li s3, 2; li s4, 3
        next: lw a0, 0(s0); lw a1, 4(s0); lw a2, 8(s0); addi s0, s0, 12
        bne a0, s2, 1f; sw a2, 0(a1); j next
        1: bne a0, s3, 1f; 2: lw a3, 0(a1); bne a3, a2, 2b; j next
        1: bne a0, s4, 1f; 2: addi a2, a2, -1; bgez a2, 2b; j next
        1: beqz a0, 1f; lw a3, 0(a1); sw a3, 0(s1); addi s1, s1, 4; j next
        1: li a1, 0xFF0; sw s1, 0(a1); j .)",
                                       0);
    return code;
}

}  // namespace

Script& Script::add(Op op, uint32_t address, uint32_t value) {
    words_.insert(words_.end(), {static_cast<uint32_t>(op), address, value});
    return *this;
}

Script& Script::send(const Command& command) {
    const uint32_t base = niu(command.noc);
    const auto bits = [&](Coordinate place) -> uint32_t {
        const Coordinate named = address_on(*spec_, command.noc, place);
        return named.x | named.y << 6;
    };
    const auto put_address = [&](uint32_t first, uint32_t address, uint32_t places) {
        put(first, address);
        is_wormhole() ? put(first + 4, places << 4) : put(first + 8, places);
    };
    const bool sends_data = (command.control & (kWrite | kInline)) == kWrite;
    await(start_register(command.noc), 0);
    put_address(base + (sends_data ? 0 : 12), command.local_address, bits(place_));
    put_address(
        base + (sends_data ? 12 : 0), command.remote_address,
        (command.control & kBroadcast) != 0 ? bits(command.remote) << 12 | bits(command.end) : bits(command.remote));
    put(base + 0x18, command.tag).put(base + 0x1C, command.control).put(base + 0x20, command.length);
    if (is_wormhole()) {
        put(base + 0x24, command.data);
    } else {
        put(base + 0x24, command.length >> 32).put(base + 0x28, command.data).put(base + 0x2C, command.exclusion);
    }
    return put(start_register(command.noc), 1);
}

Script& Script::fire(unsigned noc) { return await(start_register(noc), 0).put(start_register(noc), 1); }

GridBench::GridBench(const ChipSpec& spec, const std::vector<Coordinate>& live) : chip(spec, live) {
    for (const Coordinate worker : live) {
        chip.attach(worker, *this);
    }
}

Script& GridBench::on(Coordinate worker) {
    return scripts_.try_emplace({worker.x, worker.y}, chip.spec(), worker).first->second;
}

void GridBench::start() {
    for (const auto& [place, script] : scripts_) {
        const Coordinate worker{place.first, place.second};
        write(worker, 0, interpreter());
        write(worker, kScript, script.words());
        write(worker, 0xFFB121B0, {0x47000});
    }
}

void GridBench::run(Cycle slice) {
    start();
    while (chip.run(slice)) {
        ASSERT_LT(chip.now(), 5'000'000);
    }
}

Words GridBench::log(Coordinate worker) {
    const uint32_t end = word(worker, kLogEnd);
    EXPECT_NE(end, 0) << "the script of " << +worker.x << "-" << +worker.y << " is stuck";
    return read(worker, kLog, end == 0 ? 0 : (end - kLog) / 4);
}

void GridBench::write(Coordinate tile, uint32_t address, const Words& words) {
    chip.write(tile, address, {reinterpret_cast<const uint8_t*>(words.data()), 4 * words.size()});
}

Words GridBench::read(Coordinate tile, uint32_t address, size_t count) {
    Words words(count);
    chip.read(tile, address, {reinterpret_cast<uint8_t*>(words.data()), 4 * count});
    return words;
}

const std::vector<ChipSpec>& all_chips() {
    static const std::vector<ChipSpec> chips = [] {
        std::vector<ChipSpec> all{blackhole(), blackhole(), wormhole(), wormhole()};
        all[1].translates_coordinates = all[3].translates_coordinates = true;
        return all;
    }();
    return chips;
}

}  // namespace tilesim::test

// Measures what a whole chip costs to start, and to run with 1, 14 and 140 busy tiles. See docs/noc.md.
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <ctime>

#include "models/chip/chip.h"
#include "models/isa/tensix.h"
#include "tests/support/assembler.h"

namespace tilesim {
namespace {

constexpr uint32_t kRounds = 200;
constexpr uint32_t kGo = 0x20000;  // then the tile's own coordinates, its neighbour's, its DRAM's and its semaphore

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double peak_megabytes() {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

// In each round BRISC reads a tile from DRAM, raises its neighbour's semaphore and waits for its own. Meanwhile the
// matrix unit does the work of four tiles' HiFi4 products.
std::vector<uint32_t> program() {
    const auto tensix = [](uint32_t word) { return fmt::format(".word {:#x}", std::rotl(word, 2)); };
    return test::assemble(fmt::format(R"(
        li s0, {0}; 1: lw a0, 0(s0); beqz a0, 1b
        li s1, 0xFFB20000; lw s2, 4(s0); lw s3, 8(s0); lw s4, 12(s0); li s5, 0; li s6, 1
        li s7, 0xFFB20800; sw s2, 20(s1); sw s4, 8(s1); li a0, 0x40000; sw a0, 12(s1); li a0, 2048; sw a0, 32(s1)
        addi a0, s0, 16; sw a0, 0(s7); sw s3, 8(s7); sw s6, 28(s7); li a0, 0x107C; sw a0, 32(s7); sw s6, 40(s7)
        {2}
        2: sw s6, 64(s1); addi s5, s5, 1
        li a1, 16; 3: .rept 16; {3}; .endr; addi a1, a1, -1; bnez a1, 3b
        1: lw a0, 0x208(s1); bne a0, s5, 1b
        sw s6, 64(s7); 1: lw a0, 16(s0); bltu a0, s5, 1b
        li a0, {1}; bne s5, a0, 2b
        sw zero, 0(s0); j .)",
                                      kGo, kRounds, tensix(op::Setdvalid{}.encode() | 3), tensix(op::Mvmul{}.encode())),
                          0);
}

void write(Chip& chip, Coordinate tile, uint32_t address, const std::vector<uint32_t>& words) {
    chip.write(tile, address, {reinterpret_cast<const uint8_t*>(words.data()), 4 * words.size()});
}

uint32_t bits_of(Coordinate place) { return place.x | place.y << 6; }

// All tiles run the program, and those that are not busy poll for their go word.
double run(const std::vector<uint32_t>& code, size_t busy) {
    const ChipSpec& spec = blackhole();
    Chip chip(spec, spec.workers);
    for (size_t index = 0; index < spec.workers.size(); ++index) {
        const Coordinate worker = spec.workers[index];
        write(chip, worker, 0, code);
        write(chip, worker, kGo,
              {0, bits_of(worker), bits_of(spec.workers[(index + 1) % busy]),
               bits_of(spec.dram_ports[index % spec.dram_ports.size()].front())});
        write(chip, worker, 0xFFB121B0, {0x47000});
    }
    chip.run(kNever);
    for (const Coordinate worker : std::span(spec.workers).first(busy)) {
        write(chip, worker, kGo, {1});
    }
    const double started = cpu_seconds();
    chip.run(kNever);
    const double seconds = cpu_seconds() - started;
    for (const Coordinate worker : spec.workers) {
        std::array<uint8_t, 1> go{};
        chip.read(worker, kGo, go);
        if (go.front() != 0) {
            throw std::logic_error("a tile did not finish");
        }
    }
    return seconds;
}

}  // namespace
}  // namespace tilesim

int main() {
    using namespace tilesim;
    {
        const double started = cpu_seconds();
        const Chip chip(blackhole(), blackhole().workers);
        fmt::print("Starting 140 tiles: {:.3f} s, {:.0f} MB\n", cpu_seconds() - started, peak_megabytes());
    }
    const std::vector<uint32_t> code = program();
    double alone = 0;
    for (const size_t busy : {1, 14, 140}) {
        const double seconds = std::min({run(code, busy), run(code, busy), run(code, busy)});
        alone = busy == 1 ? seconds : alone;
        fmt::print("{:3} busy: {:.4f} s, {:.2f} times as much for each tile, {:.0f} MB\n", busy, seconds,
                   seconds / static_cast<double>(busy) / alone, peak_megabytes());
    }
}

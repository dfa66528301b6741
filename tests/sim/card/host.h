// A host and firmware that use a card as tt-metal does under slow dispatch.
#pragma once

#include <fmt/core.h>

#include <chrono>
#include <cstring>
#include <nlohmann/json.hpp>
#include <thread>

#include "sim/device/card.h"
#include "sim/toolchain/elf_file.h"
#include "tests/sim/job/workspace.h"

namespace tilesim {

inline const std::string kCount = "addi a0, a0, 1; 1: addi a0, a0, -1; bnez a0, 1b";

class Host : public Workspace {
protected:
    static constexpr Coordinate kFirst{1, 2};
    static constexpr Coordinate kSecond{2, 2};
    static constexpr Coordinate kDram{0, 0};
    static constexpr uint32_t kEntryWord = 0x200;
    static constexpr uint32_t kArgument = 0x204;
    static constexpr uint32_t kSoftReset = 0xFFB121B0;
    static constexpr uint32_t kKernelAddress = 0x9000;

    void SetUp() override {
        set("TILESIM_OUT", path("out"));
        set("TILESIM_QUIET", "1");
        set("TT_METAL_CACHE", path("cache"));
    }

    void TearDown() override {
        card.reset();
        for (const std::string& name : variables_) {
            unsetenv(name.c_str());
        }
    }

    void set(const std::string& name, const std::string& value) {
        setenv(variables_.emplace_back(name).c_str(), value.c_str(), 1);
    }

    void open() {
        ChipSpec spec = blackhole();
        spec.workers = {kFirst, kSecond, {3, 2}};
        card.reset();
        card.emplace(spec);
    }

    void put(Coordinate tile, uint32_t address, uint32_t word) {
        card->write(tile, address, {reinterpret_cast<const uint8_t*>(&word), sizeof word});
    }

    uint32_t get(Coordinate tile, uint32_t address) {
        while (card->settle()) {
        }
        uint32_t word = 0;
        card->read(tile, address, {reinterpret_cast<uint8_t*>(&word), sizeof word});
        return word;
    }

    void load(Coordinate worker, const std::string& name, uint32_t address) {
        const ElfFile file(path(name + ".elf"));
        const std::string_view code = file.chunks().front().bytes;
        card->write(worker, address, {reinterpret_cast<const uint8_t*>(code.data()), code.size()});
    }

    // BRISC counts launches in s1, calls the kernel and clears the signal. TRISC0 waits for ever.
    void boot() {
        if (!has("cache/7/firmware/brisc/brisc.elf")) {
            assemble("cache/7/firmware/brisc/brisc", fmt::format(R"(
                li t0, {0}; li t1, 0x46000; sw t1, 0(t0)
                done: sb zero, {1} + 3(zero)
                1: fence; lbu t0, {1} + 3(zero); li t1, 0x80; bne t0, t1, 1b
                li t0, 0xFFEF0000 + 4 * 185; li t1, 1; sw t1, 0(t0); lw t1, 0(t0); add s1, s1, t1; sub s1, s1, t1
                addi s1, s1, 1; lw t0, {2}(zero); lw a0, {3}(zero); jalr t0; j done)",
                                                                 kSoftReset, go_word, kEntryWord, kArgument));
            assemble("cache/7/firmware/trisc0/trisc0", "1: fence; lw t0, 0x100(zero); beqz t0, 1b", "0x6000");
        }
        open();
        for (const Coordinate worker : card->spec().workers) {
            card->hold(worker);
            load(worker, "cache/7/firmware/brisc/brisc", 0);
            load(worker, "cache/7/firmware/trisc0/trisc0", 0x6000);
            put(worker, go_word, 0x40000000);
            card->release(worker);
        }
        ASSERT_EQ(get(kFirst, go_word), 0);
    }

    static std::string file_of(const std::string& kernel) { return "cache/7/kernels/" + kernel + "/123/brisc/brisc"; }
    // Its first line is line 2 of brisc.S.
    void compile(const std::string& kernel, const std::string& code) {
        assemble(file_of(kernel), code + "; ret", "0x3000");
    }

    void start(Coordinate worker, const std::string& kernel, uint32_t argument = 0) {
        load(worker, file_of(kernel), kKernelAddress);
        put(worker, kEntryWord, kKernelAddress);
        put(worker, kArgument, argument);
        put(worker, go_word, 0x80000102);
    }

    // Gives the error that ended the wait, if any.
    std::optional<CardError> await(Coordinate worker, uint32_t address, uint32_t value) {
        try {
            for (unsigned polls = 0; get(worker, address) != value; ++polls) {
                if (polls == 2000) {
                    return CardError(CardError::Fault::Input, "the host would wait for ever");
                }
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
            }
        } catch (const CardError& error) {
            return error;
        }
        return std::nullopt;
    }
    std::optional<CardError> await(Coordinate worker) { return await(worker, go_word, 0x102); }

    void launch(Coordinate worker, const std::string& kernel, uint32_t argument = 0) {
        start(worker, kernel, argument);
        const std::optional<CardError> error = await(worker);
        ASSERT_FALSE(error) << error->what();
    }

    std::filesystem::path run_folder() const { return std::filesystem::directory_iterator(path("out"))->path(); }
    std::filesystem::path folder_of(unsigned launch) const {
        return run_folder() / fmt::format("launch-{:05}", launch);
    }
    static nlohmann::json json_in(const std::filesystem::path& file) { return nlohmann::json::parse(read_file(file)); }
    nlohmann::json report_of(unsigned launch) const { return json_in(folder_of(launch) / "report.json"); }

    // Assembly that moves 64 bytes over NoC 0 and waits. It uses t0 to t3.
    static std::string transfer(bool writes, uint32_t local, Coordinate place, uint32_t remote) {
        const uint32_t there = place.x | place.y << 6;
        return fmt::format(
            R"(li t0, 0xFFB20000; lw t3, 0x44(t0); slli t3, t3, 20; srli t3, t3, 20; lw t2, {5}(t0); )"
            R"(li t1, {0}; sw t1, {2}(t0); sw t3, {2} + 8(t0); li t1, {1}; sw t1, {3}(t0); )"
            R"(li t1, {4}; sw t1, {3} + 8(t0); li t1, {6}; sw t1, 0x1C(t0); li t1, 64; sw t1, 0x20(t0); )"
            R"(li t1, 1; sw t1, 0x40(t0); 8: lw t1, {5}(t0); beq t1, t2, 8b; fence)",
            local, remote, writes ? 0 : 12, writes ? 12 : 0, there, writes ? 0x204 : 0x208, writes ? 0x12 : 0);
    }

    std::optional<Card> card;
    uint32_t go_word = 0x2D0;

private:
    std::vector<std::string> variables_;
};

}  // namespace tilesim

#include "tests/llk/cases/cases.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <cmath>

namespace tilesim::testing {

namespace {

constexpr uint32_t kRounds = 3;  // so that a half of Dst is used again
constexpr bool kWide = true, kNarrow = false, kFull = true, kHalf = false;

std::vector<Setting> settings_for(Coverage coverage) {
    const Setting mixed{"Float32", "Float16_b", "Float32", kWide, kHalf, "HiFi4"};
    const Setting float32{"Float32", "Float32", "Float32", kWide, kHalf, "HiFi4"};
    std::vector<Setting> main{{"Float16_b", "Float16_b", "Float16_b", kNarrow, kHalf, "HiFi2"},
                              float32,
                              {"Bfp8_b", "Bfp8_b", "Bfp8_b", kNarrow, kFull, "LoFi"},
                              {"Float16_b", "Float16_b", "Float32", kWide, kFull, "HiFi3"}};
    switch (coverage) {
        case Coverage::Main: return main;
        case Coverage::OneSetting: return {mixed};
        case Coverage::FullFp32: return {float32};
        // A Float32 scaler would meet the fault that tests/founding is about.
        case Coverage::FullFp32Rows: return {mixed, main.back()};
        case Coverage::All: break;
    }
    main.insert(main.end(), {mixed,
                             {"Float32", "Float32", "Float32", kNarrow, kFull, "HiFi4"},
                             {"Bfp8_b", "Float32", "Float16_b", kWide, kHalf, "LoFi"},
                             {"Tf32", "Tf32", "Bfp8_b", kWide, kFull, "HiFi2"},
                             {"Tf32", "Bfp8_b", "Tf32", kNarrow, kHalf, "HiFi3"},
                             {"Float32", "Tf32", "Tf32", kWide, kHalf, "HiFi4"}});
    return main;
}

Tiles input(const Case& test, Inputs inputs, const std::string& format, size_t tiles, uint32_t seed) {
    return inputs == Inputs::Integers ? random_integers(tiles, test.operation.exact_integers, seed)
                                      : random_fractions(tiles, format, seed);
}

// The mantissa bits of the narrowest register that an operand passes through.
int register_bits(const Setting& setting) {
    return mantissa_bits(setting.unpack_to_dest ? "Float32" : setting.wide_dst ? "Tf32" : "Float16_b");
}

// LoFi multiplies 4 bits of one operand with 6 of the other, and later phases bring in the rest, up to 9 and 10.
int multiplier_bits(const std::string& fidelity) { return fidelity == "LoFi" ? 4 : fidelity == "HiFi2" ? 6 : 9; }

}  // namespace

std::string Case::name() const {
    return fmt::format("{}_{}_{}_to_{}_dst{}_{}_{}{}", operation.name, setting.a, setting.b, setting.out,
                       setting.wide_dst ? 32 : 16, setting.full_sync ? "full" : "half", setting.fidelity,
                       setting.unpack_to_dest ? "_direct" : "");
}

TestJob Case::job(Inputs inputs) const {
    const uint32_t slots = 16 / (setting.wide_dst ? 2 : 1) / (setting.full_sync ? 1 : 2);
    const size_t pages = slots * operation.depth;
    const Tiles a = input(*this, inputs, setting.a, kRounds * pages, 1);
    Tiles b = input(*this, inputs, setting.b, kRounds * pages, 2);
    if (operation.scaler != 0) {
        // Only the first row of each face counts.
        b = make_tiles(kRounds * pages,
                       [&](size_t, size_t row, size_t) { return row % 16 == 0 ? operation.scaler : 3; });
    }
    return {
        .kernel = "tests/llk/kernels/operation.cpp",
        .defines = operation.defines,
        .compile_args = {slots},
        .runtime_args = {kRounds, static_cast<uint32_t>(operation.depth)},
        .fidelity = setting.fidelity,
        .wide_dst = setting.wide_dst,
        .full_sync = setting.full_sync,
        .buffers = {{"a",
                     {.format = setting.a, .pages = 2 * pages, .input = a, .unpack_to_dest = setting.unpack_to_dest}},
                    {"b", {.cb = 1, .format = setting.b, .pages = 2 * pages, .input = b}},
                    {"spare", {.cb = 2, .format = "Bfp8_b"}},
                    {"out", {.cb = 16, .format = setting.out, .pages = slots, .output_tiles = kRounds * slots}}},
        .chip = chip};
}

Tiles Case::expected(const TestJob& job) const {
    const auto view = [&](const char* buffer, size_t tile) -> TileView {
        return [&tiles = job.buffers.at(buffer).input, tile](size_t row, size_t column) {
            return at(tiles, tile, row, column);
        };
    };
    return make_tiles(job.buffers.at("out").output_tiles, [&](size_t tile, size_t row, size_t column) {
        const size_t first = tile * operation.depth;
        double result = operation.value(view("a", first), view("b", first), row, column);
        for (size_t in = first + 1; in < first + operation.depth; ++in) {
            const double next = operation.value(view("a", in), view("b", in), row, column);
            result = operation.arithmetic == Arithmetic::Selects ? std::max(result, next) : result + next;
        }
        return result;
    });
}

bool Case::peer_keeps_more_bits() const {
    return chip == "wormhole" && operation.name.starts_with("reduce") && operation.name.ends_with("SCALAR") &&
           setting.wide_dst && mantissa_bits(setting.a) > mantissa_bits(setting.b);
}

double Case::tolerance() const {
    int bits = std::min(register_bits(setting), mantissa_bits(setting.out));
    if (chip == "wormhole" && operation.keeps_32_bits) {  // reduce_init switches SrcA to a format of bf16's precision
        bits = std::min(bits, mantissa_bits("Float16_b"));
    }
    if (operation.narrows_to_scaler) {
        bits = std::min(bits, mantissa_bits(setting.b));
    }
    if (operation.arithmetic == Arithmetic::Selects) {
        return bits >= mantissa_bits(setting.a) ? 0 : std::ldexp(1, -bits);
    }
    if (operation.arithmetic == Arithmetic::Multiplies) {
        bits = std::min(bits, multiplier_bits(setting.fidelity));
    }
    // The terms have random signs, so their errors grow as a square root.
    return 4 * std::sqrt(operation.terms * static_cast<double>(operation.depth)) * std::ldexp(1, -bits);
}

std::vector<Case> cases(bool whole) {
    constexpr size_t kWormholeShare = 4;
    std::vector<Case> all;
    size_t turn = 0;
    for (const Operation& operation : operations()) {
        std::vector<Setting> settings = settings_for(operation.coverage);
        if (operation.can_unpack_to_dest) {
            for (const bool sync : {kHalf, kFull}) {
                settings.push_back({"Float32", "Float32", "Float32", kWide, sync, "HiFi4", true});
            }
        }
        const size_t step = std::min(kWormholeShare, settings.size());
        ++turn;
        for (size_t index = 0; index < settings.size(); ++index) {
            Case test{operation, settings[index]};
            if (test.setting.wide_dst && !operation.folds_in_wide_dst) {
                test.operation.depth = 1;
            }
            all.push_back(test);
            if (whole || (index + turn) % (test.setting.unpack_to_dest ? 2 : step) == 0) {
                test.chip = "wormhole";
                all.push_back(test);
            }
        }
    }
    return all;
}

Case first_case_of(const std::string& operation, bool wide_dst) {
    const std::vector<Case> all = cases();
    const auto found = std::ranges::find_if(
        all, [&](const Case& test) { return test.operation.name == operation && test.setting.wide_dst == wide_dst; });
    return all.at(found - all.begin());
}

std::string digest(const Tiles& tiles) {
    return fmt::format("{:016x}", XXH64(tiles.data(), tiles.size() * sizeof(float), 0));
}

}  // namespace tilesim::testing

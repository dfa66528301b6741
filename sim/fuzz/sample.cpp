#include "sim/fuzz/sample.h"

#include <fmt/core.h>

#include <boost/crc.hpp>
#include <sstream>

#include "sim/fuzz/machine_code.h"
#include "sim/fuzz/runner.h"
#include "sim/fuzz/scenes.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"

namespace tilesim::fuzz {
namespace {

constexpr std::string_view kHeading =
    "tilesim-fuzz sample, version 1: seed, CRC-32 of the program, CRC-32 of the peer's result";

std::string chip_note(Arch arch) { return fmt::format("; on {}", name_of(arch)); }

}  // namespace

Record record_of(uint64_t seed, const Program& program, std::span<const uint8_t> memory) {
    boost::crc_32_type before;
    for (const auto& words : assemble(program)) {
        before.process_bytes(words.data(), words.size() * sizeof(uint32_t));
    }
    before.process_bytes(program.memory.data(), program.memory.size());
    boost::crc_32_type after;
    after.process_bytes(memory.data(), memory.size());
    return {seed, before.checksum(), after.checksum(), program.arch};
}

std::filesystem::path sample_in(const std::filesystem::path& folder, Arch arch) {
    return folder / fmt::format("{}_sample.txt", name_of(arch));
}

void write_sample(const std::filesystem::path& path, std::span<const Record> records) {
    std::string text;
    for (const Record& record : records) {
        text += fmt::format("{} {:08x} {:08x}\n", record.seed, record.program, record.memory);
    }
    write_atomically(path, {kHeading, chip_note(records.empty() ? Arch{} : records.front().arch), "\n", text});
}

std::vector<Record> read_sample(const std::filesystem::path& path) {
    std::istringstream lines(read_file(path));
    std::string line;
    if (!std::getline(lines, line) || line.find(kHeading) == std::string::npos) {
        throw InputError(fmt::format("{}:1: expected \"{}\"", display_path(path), kHeading));
    }
    Arch arch = Arch::Blackhole;  // unless the heading names a chip
    for (const Arch named : kArchs) {
        arch = line.find(chip_note(named)) != std::string::npos ? named : arch;
    }
    std::vector<Record> records;
    while (std::getline(lines, line)) {
        Record& record = records.emplace_back();
        record.arch = arch;
        if (!(std::istringstream(line) >> record.seed >> std::hex >> record.program >> record.memory)) {
            throw InputError(
                fmt::format("{}:{}: expected a seed and two digests", display_path(path), records.size() + 1));
        }
    }
    return records;
}

std::string replay(const Record& record) {
    const Program program = generate(record.seed, record.arch);
    const Outcome outcome = run_here(program);
    const Record ours = record_of(record.seed, program, outcome.memory);
    if (ours.program != record.program) {
        return "the generator has changed, so the sample must be recorded again";
    }
    if (outcome.ending != Outcome::Ending::Done) {
        return outcome.ending == Outcome::Ending::Hung ? "it hangs" : outcome.message;
    }
    if (const RuleInfo* error = outcome.first_error()) {
        return fmt::format("it has the error finding {}", error->id);
    }
    return ours == record ? "" : "the result differs from the peer's";
}

}  // namespace tilesim::fuzz

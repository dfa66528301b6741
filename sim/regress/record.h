#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

namespace tilesim {

enum class Outcome : uint8_t { Passed, KnownFailure, Failed, UnexpectedPass, TimedOut, BadInput, Unmodelled, Crashed };

constexpr std::array kOutcomeNames{"passed",    "known_failure", "failed",     "unexpected_pass",
                                   "timed_out", "bad_input",     "unmodelled", "crashed"};

inline const char* name_of(Outcome outcome) { return kOutcomeNames.at(static_cast<size_t>(outcome)); }

// Whose fault it is, as `tilesim run` would exit.
constexpr int exit_code_of(Outcome outcome) {
    return outcome <= Outcome::KnownFailure ? 0
           : outcome <= Outcome::TimedOut   ? 1
           : outcome == Outcome::BadInput   ? 2
                                            : 3;
}

// What a baseline holds of a case.
struct Measurement {
    uint64_t cycles = 0;
    std::map<std::string, std::string> outputs;  // a digest of each one's shape and bits
};

// The result of one case.
struct Record {
    std::string job;
    std::string label;
    Outcome outcome = Outcome::Passed;
    double seconds = 0;
    std::optional<Measurement> measured;  // if the kernel ran
    std::string message;                  // one line
    std::string details;
    std::string replay;  // a shell command
    std::string folder;  // with the failure's traces

    bool is_red() const { return exit_code_of(outcome) != 0; }
};

struct Totals {
    std::array<uint64_t, kOutcomeNames.size()> counts{};  // by Outcome
    uint64_t cases = 0;
    double seconds = 0;  // summed over the cases

    void add(const Record& record);
    uint64_t with_exit_code(int code) const;
    uint64_t red() const { return cases - with_exit_code(0); }
    int exit_code() const;  // the lowest that is not 0
};

// JSON on one line, as the summary holds it. Bytes that are not UTF-8 become U+FFFD.
std::string record_text(const Record& record);

// These throw the JSON library's exceptions, or InputError.
Record read_record(const nlohmann::json& json);
Record parse_record(const std::string& text);

}  // namespace tilesim

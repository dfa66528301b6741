#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tilesim {

// The cells of a row, with the high half above the low one for SrcA and SrcB, or the lanes of an LReg.
using TraceValues = std::array<uint32_t, 32>;

// One line of trace.jsonl. What its kind lacks is empty or 0. The texts last until the next line is read.
struct TraceEvent {
    enum class Kind : uint8_t { Instruction, Stall, Dst, DstFlags, Src, Lreg, Bank, Config, Debug, Finding, Other };

    Kind kind = Kind::Other;
    std::string_view name;  // the value of "event"
    uint64_t cycle = 0;

    std::string_view thread;
    std::optional<uint64_t> serial;
    std::string_view core;
    std::string_view api_call;
    std::string_view source;
    std::string_view unit;
    std::string_view text;

    uint32_t index = 0;  // a row, an LReg or a configuration state
    uint32_t count = 0;  // of values, or of rows whose flags change
    bool valid = false;
    TraceValues values{};

    std::string_view subject;  // a stall's reason, a finding's rule, a bank's file, or the thread that owns a setting
    std::string_view status;   // a finding's severity, or a bank's owner
    std::string_view message;  // a finding's message, or a bank's format
    std::vector<std::pair<std::string_view, uint32_t>> changed;
    uint32_t before = 0;  // of the debug features
    uint32_t after = 0;
};

struct TraceHeader {
    std::string chip;
    bool is_partial = false;  // limited to some cycles or units
};

// Reads a JSON trace in constant memory. Every fault is an InputError that names the file, the line and the cause.
class TraceReader {
public:
    static constexpr size_t kLongestLine = 1 << 20;

    static TraceReader from_file(const std::filesystem::path& path);
    static TraceReader from_memory(std::string name, std::string_view bytes);  // which must outlive the reader

    TraceReader(TraceReader&&) noexcept;
    ~TraceReader();

    const TraceHeader& header() const;

    // Null once the trace has ended.
    const TraceEvent* next();

    // For a trace that has been checked already: from now on, lines that `wanted` refuses are not parsed.
    void skim(bool (*wanted)(std::string_view line, std::string_view key), std::string key);

    [[noreturn]] void fail(std::string_view cause) const;

private:
    class Parser;
    explicit TraceReader(std::unique_ptr<Parser> parser);

    std::unique_ptr<Parser> parser_;
};

}  // namespace tilesim

#include "sim/trace_reader/trace_reader.h"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <charconv>

#include "sim/job/files.h"
#include "sim/trace_reader/line_reader.h"

namespace tilesim {

class TraceReader::Parser {
public:
    Parser(std::string name, LineReader::Source source)
        : lines(std::move(name), std::move(source), kLongestLine, simdjson::SIMDJSON_PADDING) {
        read_header();
    }

    const TraceEvent* next() {
        while (const std::optional<std::string_view> line = lines.next()) {
            if (has_ended_) {
                lines.fail("more follows the trace's end");
            }
            if (wanted != nullptr && !wanted(*line, wanted_key)) {
                continue;
            }
            if (const simdjson::error_code error = parse(*line); error != simdjson::SUCCESS) {
                lines.fail(lines.is_unterminated()
                               ? "the trace is cut short in this line"
                               : fmt::format("expected a JSON object: {}", simdjson::error_message(error)));
            }
            read_event();
            has_ended_ = event_.name == "end";
            if (!has_ended_) {
                return &event_;
            }
        }
        if (!has_ended_ && wanted == nullptr) {
            lines.fail(R"(the trace is cut short: its last line is not an "end" event)");
        }
        return nullptr;
    }

    LineReader lines;
    TraceHeader header;
    bool (*wanted)(std::string_view, std::string_view) = nullptr;
    std::string wanted_key;

private:
    using Kind = TraceEvent::Kind;
    static constexpr uint64_t kVersion = 1;
    static constexpr uint32_t kMostRows = 1 << 14;
    static constexpr size_t kLongestText = 4096;

    simdjson::error_code parse(std::string_view line) {
        const simdjson::error_code error = json_.parse(line.data(), line.size(), false).get(object_);
        fields_.clear();
        if (error == simdjson::SUCCESS) {
            for (const simdjson::dom::key_value_pair field : object_) {
                fields_.push_back(field);
            }
        }
        return error;
    }

    void read_header() {
        std::string_view line = lines.next().value_or("");
        if (line.starts_with("\xff\xfe") || line.starts_with("\xfe\xff")) {
            lines.fail("the file is UTF-16, and a trace is UTF-8");
        }
        if (line.starts_with("\xef\xbb\xbf")) {
            line.remove_prefix(3);
        }
        std::string_view format;
        if (line.empty() || parse(line) != simdjson::SUCCESS || object_["format"].get(format) != simdjson::SUCCESS ||
            format != "tilesim-trace") {
            lines.fail(fmt::format("{}; `tilesim run JOB --trace json` writes trace.jsonl",
                                   line.empty() ? "the file is empty" : "this is not the header of a tilesim trace"));
        }
        if (const uint64_t version = number("version"); version != kVersion) {
            lines.fail(fmt::format("the trace has version {}, and this tilesim reads version {}", version, kVersion));
        }
        header = {std::string(text("chip")), has("units") || has("last_cycle") || number("first_cycle") != 0};
    }

    // A key whose value is null counts as absent.
    const simdjson::dom::element* find(std::string_view key) const {
        const auto found = std::ranges::find(fields_, key, &simdjson::dom::key_value_pair::key);
        return found == fields_.end() || found->value.is_null() ? nullptr : &found->value;
    }

    bool has(std::string_view key) const { return find(key) != nullptr; }

    template <typename Value>
    Value get(std::string_view key, std::string_view expected) const {
        Value value{};
        if (const simdjson::dom::element* found = find(key);
            found == nullptr || found->get(value) != simdjson::SUCCESS) {
            lines.fail(fmt::format(R"(expected {} for "{}")", expected, key));
        }
        return value;
    }

    uint64_t number(std::string_view key) const { return get<uint64_t>(key, "a whole number"); }

    uint32_t bounded(std::string_view key, uint32_t most = UINT32_MAX) const {
        const uint64_t value = number(key);
        if (value > most) {
            lines.fail(fmt::format(R"("{}" is {}, and may be at most {})", key, value, most));
        }
        return value;
    }

    std::string_view text(std::string_view key) const {
        return get<std::string_view>(key, "a string").substr(0, kLongestText);
    }
    std::string_view text_if_any(std::string_view key) const { return has(key) ? text(key) : ""; }

    // Adds hexadecimal words with commas between them to the event's values.
    void read_values(std::string_view key, unsigned shift) {
        const std::string_view words = text(key);
        const char* const end = words.data() + words.size();
        event_.count = 0;
        for (const char* at = words.data();;) {
            uint32_t word = 0;
            const auto [after, error] = std::from_chars(at, end, word, 16);
            if (error != std::errc{} || (after != end && *after != ',') || event_.count == event_.values.size()) {
                lines.fail(fmt::format(R"(expected up to 32 hexadecimal words for "{}")", key));
            }
            event_.values[event_.count++] |= word << shift;
            if (after == end) {
                return;
            }
            at = after + 1;
        }
    }

    void read_changes() {
        for (const auto [field, value] : get<simdjson::dom::object>("changed", "an object")) {
            uint64_t bits = 0;
            if (value.get(bits) != simdjson::SUCCESS || bits > UINT32_MAX) {
                lines.fail(R"(expected a 32-bit number for each field in "changed")");
            }
            event_.changed.emplace_back(field.substr(0, kLongestText), bits);
        }
    }

    void read_event() {
        event_ = {.name = text("event"), .cycle = number("cycle"), .thread = text_if_any("thread")};
        if (has("serial")) {
            event_.serial = number("serial");
        }
        if (has("core")) {
            event_.core = text("core");
            event_.api_call = text_if_any("api_call");
            event_.source = text_if_any("source");
            event_.text = text_if_any("text");
        }
        event_.kind = read_particulars(event_.name);
    }

    Kind read_particulars(std::string_view name) {
        if (name == "instruction") {
            event_.thread = text("thread");
            event_.serial = number("serial");
            event_.unit = text("unit");
            event_.text = text("text");
            return Kind::Instruction;
        }
        if (name == "stall") {
            event_.subject = text("reason");
            return Kind::Stall;
        }
        if (name == "config" || name == "thread_config") {
            event_.subject = name == "config" ? "" : text("of_thread");
            event_.index = name == "config" ? bounded("state") : 0;
            read_changes();
            return Kind::Config;
        }
        if (name == "debug_features") {
            event_.before = bounded("before");
            event_.after = bounded("after");
            return Kind::Debug;
        }
        if (name == "bank" || name == "finding") {
            const bool is_bank = name == "bank";
            event_.subject = text(is_bank ? "src" : "rule");
            event_.status = text(is_bank ? "owner" : "severity");
            event_.message = text(is_bank ? "format" : "message");
            return is_bank ? Kind::Bank : Kind::Finding;
        }
        return read_data(name);
    }

    Kind read_data(std::string_view name) {
        if (name == "dst" || name == "dst_flags") {
            event_.index = bounded("row", kMostRows);
            event_.valid = get<bool>("valid", "true or false");
            if (name == "dst") {
                read_values("cells", 0);
                return Kind::Dst;
            }
            event_.count = bounded("rows", kMostRows - event_.index);
            return Kind::DstFlags;
        }
        if (name == "srca" || name == "srcb") {
            event_.index = bounded("row", kMostRows);
            if (has("low")) {
                read_values("low", 0);
            }
            read_values("high", 16);
            return Kind::Src;
        }
        if (name == "lreg") {
            event_.index = bounded("index", kMostRows);
            read_values("lanes", 0);
            return Kind::Lreg;
        }
        return Kind::Other;
    }

    simdjson::dom::parser json_;
    simdjson::dom::object object_;
    std::vector<simdjson::dom::key_value_pair> fields_;  // of object_, which is slow to search again and again
    TraceEvent event_;
    bool has_ended_ = false;
};

TraceReader TraceReader::from_file(const std::filesystem::path& path) {
    const auto file = std::make_shared<InputFile>(path);
    const auto read = [file, left = file->size()](char* into, size_t most) mutable {
        const size_t count = std::min<uint64_t>(most, left);
        file->read(into, count);
        left -= count;
        return count;
    };
    return TraceReader(std::make_unique<Parser>(display_path(path), read));
}

TraceReader TraceReader::from_memory(std::string name, std::string_view bytes) {
    const auto read = [bytes](char* into, size_t most) mutable {
        const size_t count = bytes.copy(into, most);
        bytes.remove_prefix(count);
        return count;
    };
    return TraceReader(std::make_unique<Parser>(std::move(name), read));
}

TraceReader::TraceReader(std::unique_ptr<Parser> parser) : parser_(std::move(parser)) {}
TraceReader::TraceReader(TraceReader&&) noexcept = default;
TraceReader::~TraceReader() = default;

const TraceHeader& TraceReader::header() const { return parser_->header; }
const TraceEvent* TraceReader::next() { return parser_->next(); }
void TraceReader::fail(std::string_view cause) const { parser_->lines.fail(cause); }

void TraceReader::skim(bool (*wanted)(std::string_view, std::string_view), std::string key) {
    parser_->wanted = wanted;
    parser_->wanted_key = std::move(key);
}

}  // namespace tilesim

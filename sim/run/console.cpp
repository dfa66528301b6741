#include "sim/run/console.h"

#include <fmt/args.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iomanip>
#include <sstream>
#include <utility>

#include "firmware/console.h"

namespace tilesim {

using firmware::Record;

namespace {

constexpr size_t kLongestLine = 1 << 16;
constexpr uint32_t kWidestField = 255;

// A kernel can overwrite its ring, so a payload may be short.
template <typename Value>
Value payload_as(std::string_view payload) {
    Value value{};
    std::memcpy(&value, payload.data(), std::min(sizeof(value), payload.size()));
    return value;
}

// A field's width and precision cost the host that much memory, so they are written out, in three digits at most.
bool has_huge_field(std::string_view format) {
    bool in_field = false;
    size_t digits = 0;
    char previous = 0;
    for (const char character : format) {
        digits = in_field && character >= '0' && character <= '9' ? digits + 1 : 0;
        if (digits > 3 || (in_field && character == '{' && previous != '{')) {
            return true;
        }
        in_field = character == '{' ? !in_field : in_field && character != '}';
        previous = character;
    }
    return false;
}

}  // namespace

class Console::Channel {
public:
    Channel(Core core, const SourceMap& sources) : core_(core), sources_(sources) { statement_.core = name_of(core); }

    void decode(Record kind, std::string_view payload) {
        const auto [low, high] = payload_as<std::array<uint32_t, 2>>(payload);
        switch (kind) {
            case Record::Place:
                statement_.source = sources_.find(core_, low);
                statement_.clock = high;
                break;
            case Record::Text: add(std::string(payload)); break;
            case Record::Signed: add(payload_as<int64_t>(payload)); break;
            case Record::Unsigned: add(payload_as<uint64_t>(payload)); break;
            case Record::Float: add(payload_as<float>(payload)); break;
            case Record::Scaled: add(std::ldexp(static_cast<int32_t>(low), static_cast<int32_t>(high))); break;
            case Record::Width: stream_.width(std::min(low, kWidestField)); break;
            case Record::Precision: stream_.precision(std::min(low, kWidestField)); break;
            case Record::Base: stream_ << std::setbase(static_cast<int>(low)); break;
            case Record::Fixed: stream_ << (low != 0 ? std::fixed : std::defaultfloat); break;
            case Record::Gather: is_gathering_ = true; break;
            case Record::Join: joined_ = ""; break;
            case Record::Joined: add(std::exchange(joined_, std::nullopt).value_or("")); break;
            case Record::Format: append(formatted()); break;
            case Record::Assertion:
                end_line();
                lines.push_back(statement_);
                lines.back().text = formatted();
                lines.back().is_assertion = true;
                break;
        }
    }

    void end_line() {
        if (line_) {
            lines.push_back(*line_);
            line_.reset();
        }
    }

    std::vector<PrintedLine> lines;

private:
    template <typename Value>
    void add(const Value& value) {
        if (joined_) {
            *joined_ += fmt::to_string(value).substr(0, kLongestLine - joined_->size());
        } else if (is_gathering_ && !format_) {
            format_ = fmt::to_string(value);
        } else if (is_gathering_) {
            arguments_.push_back(value);
        } else {
            stream_.str("");
            stream_ << value;
            append(stream_.str());
        }
    }

    std::string formatted() {
        is_gathering_ = false;
        const std::string format = std::exchange(format_, std::nullopt).value_or("");
        std::string text;
        try {
            if (has_huge_field(format)) {
                throw fmt::format_error("a width or precision must be a number up to 999");
            }
            fmt::vformat_to_n(std::back_inserter(text), kLongestLine, format, arguments_);
        } catch (const fmt::format_error& error) {
            text = fmt::format("({}) {}", error.what(), format);
        }
        arguments_.clear();
        return text;
    }

    void append(std::string_view text) {
        for (const char character : text) {
            PrintedLine& line = line_ ? *line_ : line_.emplace(statement_);
            if (character != '\n') {
                line.text += character;
            }
            if (character == '\n' || line.text.size() == kLongestLine) {
                end_line();
            }
        }
    }

    Core core_;
    const SourceMap& sources_;
    PrintedLine statement_;  // the latest one's place and time
    std::optional<PrintedLine> line_;
    std::ostringstream stream_;  // keeps the manipulators' settings
    std::optional<std::string> joined_;
    bool is_gathering_ = false;
    std::optional<std::string> format_;
    fmt::dynamic_format_arg_store<fmt::format_context> arguments_;
};

Console::Console(Device& device, Coordinate worker, const SourceMap& sources) : device_(device), worker_(worker) {
    channels_.reserve(kCoreCount);
    for (unsigned core = 0; core < kCoreCount; ++core) {
        channels_.emplace_back(static_cast<Core>(core), sources);
    }
}

Console::~Console() = default;

bool Console::drain() {
    bool found_any = false;
    for (unsigned core = 0; core < kCoreCount; ++core) {
        auto ring = read_value<firmware::ConsoleRing>(device_, worker_, firmware::ring_address(core));
        const uint32_t count = std::min(ring.written - ring.read, firmware::console_words);
        if (count == 0) {
            continue;
        }
        std::rotate(ring.words, ring.words + ring.read % firmware::console_words, std::end(ring.words));
        std::string_view bytes(reinterpret_cast<const char*>(ring.words), count * sizeof(uint32_t));
        while (!bytes.empty()) {
            const auto head = payload_as<uint32_t>(bytes);
            const std::string_view payload = bytes.substr(sizeof(head), head >> firmware::record_length_shift);
            channels_[core].decode(static_cast<Record>(head & 0xFF), payload);
            bytes.remove_prefix(sizeof(head) + (payload.size() + 3) / 4 * 4);
        }
        device_.write(worker_, firmware::ring_address(core) + offsetof(firmware::ConsoleRing, read),
                      std::as_bytes(std::span(&ring.written, 1)));
        found_any = true;
    }
    return found_any;
}

std::vector<PrintedLine> Console::take_lines(bool is_end) {
    std::vector<PrintedLine> lines;
    for (Channel& channel : channels_) {
        if (is_end) {
            channel.end_line();
        }
        std::ranges::move(channel.lines, std::back_inserter(lines));
        channel.lines.clear();
    }
    std::ranges::stable_sort(lines, {}, &PrintedLine::clock);
    return lines;
}

}  // namespace tilesim

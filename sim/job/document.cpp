#include "sim/job/document.h"

#include <fmt/core.h>

#include <charconv>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"

namespace tilesim {

using Json = nlohmann::ordered_json;

namespace {

constexpr size_t kMaxDepth = 16;
constexpr size_t kMaxKeys = 1024;
constexpr size_t kMaxKeyLength = 256;
constexpr size_t kMaxItems = 1 << 20;
constexpr size_t kLongestPlacedPath = 128;  // a longer path takes its parent's line, so that it costs no memory

// A first pass over the text. It finds what the parser lets through in silence, and the line of each key.
class Survey : public Json::json_sax_t {
public:
    Survey(std::string name, const std::string& text) : name_(std::move(name)), text_(text), stream_(text) {
        Json::sax_parse(stream_, this, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    }

    std::map<std::string, std::string> lines;

    bool null() override { return value(); }
    bool boolean(bool) override { return value(); }
    bool number_integer(number_integer_t) override { return value(); }
    bool number_unsigned(number_unsigned_t) override { return value(); }
    bool number_float(number_float_t, const string_t&) override { return value(); }
    bool string(string_t&) override { return value(); }
    bool binary(binary_t&) override { return value(); }
    bool start_object(size_t) override { return open(); }
    bool start_array(size_t) override { return open(); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& key) override {
        Level& level = levels_.back();
        if (!level.keys.insert(key).second) {
            fail(fmt::format("the key {} appears twice", in_quotes(key)));
        }
        if (level.keys.size() > kMaxKeys || key.size() > kMaxKeyLength) {
            fail(fmt::format("an object may have {} keys of {} characters at most", kMaxKeys, kMaxKeyLength));
        }
        level.key = key;
        if (level.path.size() + key.size() <= kLongestPlacedPath) {
            lines[child_path(level.path, key)] = fmt::format(":{}", line());
        }
        return true;
    }

    bool parse_error(size_t, const std::string& token, const nlohmann::detail::exception& error) override {
        std::string_view cause = error.what();
        cause.remove_prefix(cause.find("] ") + 2);                                    // the library's own error number
        const bool is_special_number = token.ends_with('N') || token.ends_with('I');  // as Python writes them
        fail(fmt::format("not valid JSON: {:.300}{}", cause,
                         is_special_number ? R"(; for NaN or Infinity, write "nan", "inf" or "-inf")" : ""));
    }

private:
    struct Level {
        std::string path;
        std::set<std::string> keys;
        std::string key;
        size_t values = 0;
    };

    bool value() {
        if (!levels_.empty() && ++levels_.back().values > kMaxItems) {
            fail(fmt::format("a list may have {} values at most", kMaxItems));
        }
        return true;
    }

    bool open() {
        if (levels_.size() == kMaxDepth) {
            fail(fmt::format("values are nested more than {} deep", kMaxDepth));
        }
        std::string path;
        if (!levels_.empty()) {
            const Level& parent = levels_.back();
            path = child_path(parent.path, parent.keys.empty() ? std::to_string(parent.values) : parent.key);
        }
        levels_.push_back({path});
        return true;
    }

    bool close() {
        levels_.pop_back();
        return value();
    }

    size_t line() {
        const size_t offset = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
        for (; counted_ + 1 < offset; ++counted_) {
            line_ += text_[counted_] == '\n' ? 1 : 0;
        }
        return line_;
    }

    [[noreturn]] void fail(const std::string& cause) {
        throw InputError(fmt::format("{}:{}: {}", name_, line(), cause));
    }

    std::string name_;
    const std::string& text_;
    std::istringstream stream_;
    std::vector<Level> levels_;
    size_t counted_ = 0;
    size_t line_ = 1;
};

// A value is JSON if it parses as JSON, and text if not. A macro's text is kept as typed.
Json parse_value(const std::string& assignment, bool is_macro) {
    const std::string text = assignment.substr(assignment.find('=') + 1);
    if (text != "null" && (is_macro || !Json::accept(text))) {
        return text;
    }
    const Survey checked("--set " + assignment.substr(0, assignment.find('=')), text);
    return Json::parse(text);
}

Names keys_of(const Json& object) {
    Names keys;
    for (const auto& member : object.get_ref<const Json::object_t&>()) {
        keys.emplace_back(member.first);
    }
    return keys;
}

}  // namespace

Document::Document(std::filesystem::path file, const std::string& text) : file_(std::move(file)) {
    try {
        origins_ = Survey(display_path(file_), text).lines;
        root_ = std::make_unique<Json>(Json::parse(text, nullptr, true, /*ignore_comments=*/true));
    } catch (const std::bad_alloc&) {
        origins_.clear();
        throw InputError(display_path(file_) + ": parsing it needs more memory than this process's limit allows");
    }
}

Document::~Document() = default;

void Document::set(const std::string& assignment) {
    const size_t equals = assignment.find('=');
    const std::vector<std::string> keys = split(std::string_view(assignment).substr(0, equals), '.');
    if (equals == std::string::npos || std::ranges::count(keys, "") > 0 || keys.size() > kMaxDepth) {
        throw InputError(
            fmt::format("--set {}: expected PATH=VALUE, such as compute.defines.POOL=SUM", in_quotes(assignment)));
    }
    assign(*root_, "", keys, assignment);
}

void Document::assign(Json& parent, const std::string& parent_path, std::vector<std::string> keys,
                      const std::string& assignment) {
    const auto fail = [&](const std::string& cause) {
        throw InputError(fmt::format("{} with --set {}: {}", display_path(file_), assignment, cause));
    };
    std::string key = keys.front();
    const bool is_last = keys.size() == 1;
    const std::string parent_key = split(parent_path, '.').back();
    const bool is_macro = same_name(parent_key, "defines");
    if (parent.is_null() || (parent == true && same_name(parent_path, "vendor"))) {
        parent = parent_key.ends_with("_args") ? Json::array() : Json::object();
    }
    size_t index = 0;
    if (parent.is_array()) {
        const auto [end, error] = std::from_chars(key.data(), key.data() + key.size(), index);
        if (error != std::errc() || end != key.data() + key.size() || index > parent.size()) {
            fail(fmt::format("{} is a list, so {} must be an index from 0 to {}", parent_path, in_quotes(key),
                             parent.size()));
        }
    } else if (!parent.is_object()) {
        fail(fmt::format("{} is a {}, so it has no key {}", parent_path.empty() ? "the job" : parent_path,
                         parent.type_name(), in_quotes(key)));
    } else if (!parent.contains(key) && !is_macro) {
        const Names present = keys_of(parent);
        if (key == "*" && !is_last) {
            for (const std::string_view each : present) {
                keys.front() = each;
                assign(parent, parent_path, keys, assignment);
            }
            return;
        }
        if (const auto found = find_name(key, present)) {
            key = present[*found];
        } else if (same_name(parent_key, "buffers") && !is_last) {
            fail(unknown_name("buffer", key, present));
        }
    }

    const std::string path = child_path(parent_path, key);
    Json& child = parent.is_array() ? parent[index] : parent[key];
    if (is_last || child.is_null()) {
        origins_.erase(origins_.lower_bound(path + '.'), origins_.lower_bound(path + char{'.' + 1}));
        origins_[path] = " with --set " + assignment;
    }
    if (is_last) {
        child = parse_value(assignment, is_macro);
    } else {
        assign(child, path, {keys.begin() + 1, keys.end()}, assignment);
    }
}

std::string Document::place_of(const std::string& path) const {
    std::string known = path;
    while (!known.empty() && !origins_.contains(known)) {
        const size_t dot = known.rfind('.');
        known.resize(dot == std::string::npos ? 0 : dot);
    }
    return display_path(file_) + (known.empty() ? "" : origins_.at(known)) + (path.empty() ? "" : ": " + path);
}

std::string read_job_text(const std::filesystem::path& file) { return read_file(file, 16 << 20); }

}  // namespace tilesim

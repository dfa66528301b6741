#include "sim/job/node.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

namespace tilesim {

using Json = nlohmann::ordered_json;

namespace {

template <typename Number, typename... Base>
std::optional<Number> parse_whole_text(std::string_view text, Base... base) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace

std::optional<uint64_t> parse_unsigned(std::string_view text) {
    const bool is_hexadecimal = same_name(text.substr(0, 2), "0x");
    return parse_whole_text<uint64_t>(text.substr(is_hexadecimal ? 2 : 0), is_hexadecimal ? 16 : 10);
}

Node::operator bool() const { return value_ != nullptr && !value_->is_null(); }
bool Node::is_object() const { return *this && value_->is_object(); }
bool Node::is_text() const { return *this && value_->is_string(); }
bool Node::is_list() const { return *this && value_->is_array(); }

void Node::fail(const std::string& cause) const { throw InputError(place() + ": " + cause); }

void Node::fail_type(const std::string& expected) const {
    std::string found = "nothing";
    if (is_text()) {
        found = in_quotes(value_->get_ref<const std::string&>());
    } else if (*this) {
        found = is_object() ? "an object" : value_->is_array() ? "a list" : value_->dump();
    }
    fail(fmt::format("expected {}, found {}", expected, found));
}

Node Node::child(const Json* value, const std::string& key) const {
    return {*document_, value, child_path(path_, key), key};
}

void Node::allow_keys(const Names& known) const {
    std::vector<bool> seen(known.size());
    for (const Node& member : members()) {
        const auto index = find_name(member.key(), known);
        if (!index) {
            member.fail(unknown_name("key", member.key(), known));
        }
        if (seen[*index]) {
            member.fail(fmt::format("the key \"{}\" appears twice", known[*index]));
        }
        seen[*index] = true;
    }
}

Node Node::operator[](std::string_view key) const {
    for (const Node& member : members()) {
        if (same_name(member.key(), key)) {
            return member;
        }
    }
    return child(nullptr, std::string(key));
}

void Node::refuse(const Names& keys, std::string_view reason) const {
    for (const std::string_view key : keys) {
        if (const Node value = (*this)[key]) {
            value.fail(std::string(reason));
        }
    }
}

Node Node::required(std::string_view key) const {
    Node found = (*this)[key];
    if (!found) {
        fail(fmt::format("the key \"{}\" is missing", key));
    }
    return found;
}

std::vector<Node> Node::members() const {
    std::vector<Node> members;
    if (is_object()) {
        for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
            members.push_back(child(&value, key));
        }
    } else if (*this) {
        fail_type("an object");
    }
    return members;
}

std::vector<Node> Node::items() const {
    std::vector<Node> items;
    if (*this && value_->is_array()) {
        for (const Json& item : *value_) {
            items.push_back(child(&item, std::to_string(items.size())));
        }
    } else if (*this) {
        items.push_back(*this);
    }
    return items;
}

std::string Node::text() const {
    if (!is_text()) {
        fail_type("a string");
    }
    const auto& text = value_->get_ref<const std::string&>();
    if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' && c != '\t'; })) {
        fail_type("a string with no control characters");
    }
    return text;
}

std::string Node::scalar_text() const {
    if (!*this || value_->is_structured()) {
        fail_type("a string, a number, true or false");
    }
    return is_text() ? text() : value_->dump();
}

std::string Node::json() const { return *this ? value_->dump() : "null"; }

bool Node::flag() const {
    if (!*this || value_->is_boolean()) {
        return *this && value_->get<bool>();
    }
    const auto index = value_->is_structured() ? std::nullopt : find_name(scalar_text(), {"false", "true", "0", "1"});
    if (!index) {
        fail_type("true or false");
    }
    return *index % 2 == 1;
}

double Node::number() const {
    if (*this && value_->is_number()) {
        return value_->get<double>();
    }
    const auto parsed = is_text() ? parse_whole_text<double>(text()) : std::nullopt;  // "inf" and "nan" too
    if (!parsed) {
        fail_type("a number");
    }
    return *parsed;
}

uint64_t Node::integer(uint64_t lowest, uint64_t highest) const {
    std::optional<uint64_t> whole;
    if (is_text()) {
        whole = parse_unsigned(text());
    } else if (*this && value_->is_number_unsigned()) {
        whole = value_->get<uint64_t>();
    } else if (*this && value_->is_number_float()) {
        const double real = number();
        if (real >= 0 && real < 0x1p63 && real == std::floor(real)) {
            whole = static_cast<uint64_t>(real);
        }
    }
    if (!whole || *whole < lowest || *whole > highest) {
        fail_type(fmt::format("a whole number from {} to {}", lowest, highest));
    }
    return *whole;
}

uint32_t Node::word() const {
    if (*this && value_->type() == Json::value_t::number_integer && number() >= INT32_MIN) {
        return static_cast<uint32_t>(value_->get<int64_t>());
    }
    return integer(0, UINT32_MAX);
}

size_t Node::choice(std::string_view kind, const Names& known) const {
    const auto index = find_name(text(), known);
    if (!index) {
        fail(unknown_name(kind, text(), known));
    }
    return *index;
}

std::filesystem::path Node::file() const {
    if (text().empty()) {
        fail_type("a path");
    }
    return document_->file().parent_path() / text();
}

}  // namespace tilesim

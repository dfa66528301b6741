#pragma once

#include <cstdint>
#include <optional>

#include "sim/job/document.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"

namespace tilesim {

// One value of a document, read with its type checked. A node that is missing or null is false.
// Every failure is an InputError that says where the value is.
class Node {
public:
    explicit Node(const Document& document) : Node(document, &document.root(), "", "") {}

    explicit operator bool() const;
    bool is_object() const;
    bool is_text() const;
    bool is_list() const;
    const std::string& key() const { return key_; }
    std::string place() const { return document_->place_of(path_); }
    [[noreturn]] void fail(const std::string& cause) const;

    void allow_keys(const Names& known) const;
    Node operator[](std::string_view key) const;  // in any letter case
    Node absent(const std::string& key) const { return child(nullptr, key); }
    void refuse(const Names& keys, std::string_view reason) const;  // fails at the first that is present
    Node required(std::string_view key) const;
    std::vector<Node> members() const;
    std::vector<Node> items() const;  // a value that is no list counts as a list of one

    std::string text() const;
    std::string scalar_text() const;  // a string, number or boolean, as C++ would spell it
    std::string json() const;
    bool flag() const;  // false when missing
    double number() const;
    uint64_t integer(uint64_t lowest, uint64_t highest) const;  // a number, or a string such as "0x20"
    uint32_t word() const;                                      // also a negative number, as two's complement
    size_t choice(std::string_view kind, const Names& known) const;
    std::filesystem::path file() const;  // resolved against the job's folder

    // Calls `action`, and puts this node's place before the message of any InputError.
    template <typename Action>
    auto blame(const Action& action) const {
        try {
            return action();
        } catch (const InputError& error) {
            fail(error.what());
        }
    }

private:
    Node(const Document& document, const nlohmann::ordered_json* value, std::string path, std::string key)
        : document_(&document), value_(value), path_(std::move(path)), key_(std::move(key)) {}

    Node child(const nlohmann::ordered_json* value, const std::string& key) const;
    [[noreturn]] void fail_type(const std::string& expected) const;

    const Document* document_;
    const nlohmann::ordered_json* value_;
    std::string path_;
    std::string key_;
};

// Decimal, or hexadecimal after 0x.
std::optional<uint64_t> parse_unsigned(std::string_view text);

}  // namespace tilesim

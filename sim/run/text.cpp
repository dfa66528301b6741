#include "sim/run/text.h"

#include <algorithm>
#include <cctype>

#include "sim/job/names.h"

namespace tilesim {

std::string wrapped(std::string_view head, std::string_view text) {
    constexpr size_t kWidth = 100;
    std::string result(head);
    size_t column = head.size();
    for (const std::string& word : split(text, ' ')) {
        if (column > head.size()) {
            const bool fits = column + 1 + word.size() <= kWidth;
            result += fits ? " " : "\n" + std::string(head.size(), ' ');
            column = fits ? column + 1 : head.size();
        }
        result += word;
        column += word.size();
    }
    return result + "\n";
}

std::string table_cell(std::string_view text) {
    std::string cell;
    for (const char c : text) {
        cell.append(std::string_view("|<*\\").find(c) == std::string_view::npos ? "" : "\\").push_back(c);
    }
    return cell;
}

std::string shell_word(const std::string& word) {
    const auto is_plain = [](unsigned char each) {
        return std::isalnum(each) != 0 || std::string_view("_-./=,:+").find(each) != std::string_view::npos;
    };
    if (!word.empty() && std::ranges::all_of(word, is_plain)) {
        return word;
    }
    std::string quoted = "'";
    for (const char each : word) {
        quoted += each == '\'' ? std::string(R"('\'')") : std::string(1, each);
    }
    return quoted + "'";
}

std::string printable(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7F; }, ' ');
    return text;
}

}  // namespace tilesim

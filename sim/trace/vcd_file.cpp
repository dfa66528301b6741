#include "sim/trace/vcd_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

namespace tilesim {

namespace {

constexpr unsigned kVcdTraceVersion = 1;
constexpr std::string_view kTopScope = "tensix";

// Letters alone, since some readers take other characters for the start of a keyword or a time.
std::string code_for(size_t index) {
    constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    std::string code;
    do {
        code += kLetters[index % kLetters.size()];
        index /= kLetters.size();
    } while (index != 0);
    return code;
}

std::string_view prefix_of(const VcdSignal& signal) { return signal.width == 0 ? "s" : signal.width == 1 ? "" : "b"; }

}  // namespace

std::string vcd_text(std::string_view text) {
    std::string token = text.empty() ? "-" : "";
    for (const unsigned char letter : text) {
        const bool plain = letter > ' ' && letter <= '~' && letter != '\\';
        token += plain ? std::string(1, static_cast<char>(letter)) : fmt::format("\\{:03o}", letter);
    }
    return token;
}

std::string VcdSignal::full_name() const {
    return fmt::format("{}.{}.{}{}", kTopScope, scope, name, width > 1 ? fmt::format("[{}:0]", width - 1) : "");
}

VcdFile::VcdFile(const std::filesystem::path& path, Cycle first_cycle)
    : file_(path), first_cycle_(first_cycle), now_(first_cycle), stamped_(first_cycle) {
    file_.open_with([this] { return opening(); });
}

VcdSignal& VcdFile::add(std::string scope, std::string name, unsigned width, std::string_view value) {
    signals_.push_back({std::move(scope), std::move(name), width, code_for(signals_.size())});
    VcdSignal& signal = signals_.back();
    signal.line_end.assign(width == 1 ? "" : " ", signal.code, "\n");
    signal.initial = signal.value = value;
    return signal;
}

VcdSignal& VcdFile::add_text(std::string scope, std::string name, std::string_view token) {
    return add(std::move(scope), std::move(name), 0, token);
}

VcdSignal& VcdFile::add_number(std::string scope, std::string name, unsigned width) {
    return add(std::move(scope), std::move(name), width, "0");
}

void VcdFile::set_text(VcdSignal* signal, std::string_view token) {
    if (signal == nullptr || signal->value == token) {
        return;
    }
    signal->value = token;
    if (signal->width == 0) {
        change_text(*signal, token);
    } else if (now_ == first_cycle_) {
        signal->initial = token;
    } else {
        stamp().put(prefix_of(*signal), token, signal->line_end);
    }
}

void VcdFile::set_number(VcdSignal* signal, uint32_t value) {
    std::array<char, 32> bits;
    set_text(signal, {bits.data(), std::to_chars(bits.begin(), bits.end(), value, 2).ptr});
}

std::string VcdFile::opening() const {
    std::map<std::string_view, std::string> scopes;
    std::string values;
    for (const VcdSignal& signal : signals_) {
        scopes[signal.scope] +=
            fmt::format("$var {} {} {} {}{} $end\n", signal.width == 0 ? "string" : "wire", std::max(signal.width, 1U),
                        signal.code, signal.name, signal.width > 1 ? fmt::format(" [{}:0]", signal.width - 1) : "");
        values.append(prefix_of(signal)).append(signal.initial).append(signal.line_end.view());
    }
    std::string declarations;
    for (const auto& [scope, variables] : scopes) {
        declarations += fmt::format("$scope module {} $end\n{}$upscope $end\n", scope, variables);
    }
    return fmt::format(
        "$version tilesim trace {} $end\n$comment One nanosecond stands for one cycle. $end\n$timescale 1ns $end\n"
        "$scope module {} $end\n{}$upscope $end\n$enddefinitions $end\n#{}\n$dumpvars\n{}$end\n",
        kVcdTraceVersion, kTopScope, declarations, first_cycle_, values);
}

void VcdFile::finish(Cycle last_cycle) {
    file_.put("#", std::max(last_cycle, now_) + 1, "\n");
    file_.commit();
}

}  // namespace tilesim

#include "sim/trace/vcd_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <vector>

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

void write_value(TraceFile& file, const VcdSignal& signal, std::string_view value) {
    if (signal.width == 1) {
        file << value << signal.code << "\n";
    } else {
        file << (signal.width == 0 ? "s" : "b") << value << " " << signal.code << "\n";
    }
}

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
    : path_(path),
      changes_(path, ".changes.partial"),
      first_cycle_(first_cycle),
      now_(first_cycle),
      stamped_(first_cycle) {}

VcdSignal& VcdFile::add(std::string scope, std::string name, unsigned width, std::string_view value) {
    signals_.push_back(
        {std::move(scope), std::move(name), width, code_for(signals_.size()), std::string(value), std::string(value)});
    return signals_.back();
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
    if (now_ == first_cycle_) {
        signal->initial = token;
        return;
    }
    if (stamped_ != now_) {
        stamped_ = now_;
        changes_ << "#" << now_ << "\n";
    }
    write_value(changes_, *signal, token);
}

void VcdFile::set_number(VcdSignal* signal, uint32_t value) {
    std::array<char, 32> bits;
    set_text(signal, {bits.data(), std::to_chars(bits.begin(), bits.end(), value, 2).ptr});
}

void VcdFile::declare_signals(TraceFile& file) const {
    std::map<std::string_view, std::vector<const VcdSignal*>> scopes;
    for (const VcdSignal& signal : signals_) {
        scopes[signal.scope].push_back(&signal);
    }
    file << "$scope module " << kTopScope << " $end\n";
    for (const auto& [scope, signals] : scopes) {
        file << "$scope module " << scope << " $end\n";
        for (const VcdSignal* signal : signals) {
            file << "$var " << (signal->width == 0 ? "string " : "wire ") << std::max(signal->width, 1U) << " "
                 << signal->code << " " << signal->name;
            file << (signal->width > 1 ? fmt::format(" [{}:0]", signal->width - 1) : "") << " $end\n";
        }
        file << "$upscope $end\n";
    }
    file << "$upscope $end\n";
}

void VcdFile::finish(Cycle last_cycle) {
    TraceFile file(path_);
    file << "$version tilesim trace " << kVcdTraceVersion << " $end\n"
         << "$comment One nanosecond stands for one cycle. $end\n$timescale 1ns $end\n";
    declare_signals(file);
    file << "$enddefinitions $end\n#" << first_cycle_ << "\n$dumpvars\n";
    for (const VcdSignal& signal : signals_) {
        write_value(file, signal, signal.initial);
    }
    file << "$end\n";
    file.append(changes_);
    file << "#" << std::max(last_cycle, now_) + 1 << "\n";
    file.commit();
}

}  // namespace tilesim

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/spec/arch.h"
#include "sim/cli/commands.h"

namespace tilesim {

struct Option {
    const char* name;
    const char* value;  // its name in the help; null for a switch
    const char* help;
    bool repeats = false;
};

struct Syntax {
    const char* usage;
    const char* description;
    std::vector<Option> options;
    size_t fewest_operands;
    size_t most_operands;
};

struct CommandLine {
    std::vector<std::string> operands;
    std::map<std::string, std::vector<std::string>> options;

    bool has(const std::string& name) const { return options.contains(name); }
    std::vector<std::string> all(const std::string& name) const { return has(name) ? options.at(name) : Arguments{}; }

    // An option's number, or `fallback` if it is not given. These throw InputError.
    uint64_t whole(const std::string& name, uint64_t fallback, uint64_t lowest, uint64_t highest) const;
    double real(const std::string& name, double fallback, double lowest, const char* unit) const;
};

constexpr Option kChipOption{"chip", "CHIP", "blackhole (the default) or wormhole"};
// What --chip names, if it is given. Throws InputError.
std::optional<Arch> chosen_chip(const CommandLine& line);

// With --help, it prints the help and returns nothing. A mistake is an InputError.
std::optional<CommandLine> parse_command_line(const Syntax& syntax, const Arguments& arguments);

}  // namespace tilesim

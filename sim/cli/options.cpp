#include "sim/cli/options.h"

#include <fmt/core.h>

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "sim/job/node.h"
#include "sim/run/text.h"

namespace tilesim {

namespace po = boost::program_options;

namespace {

void print_help(const Syntax& syntax) {
    fmt::print("Usage: {}\n\n{}{}", syntax.usage, wrapped("", syntax.description), syntax.options.empty() ? "" : "\n");
    for (const Option& option : syntax.options) {
        const std::string form = fmt::format("--{} {}", option.name, option.value == nullptr ? "" : option.value);
        fmt::print("{}", wrapped(fmt::format("  {:28}", form), option.help));
    }
}

}  // namespace

uint64_t CommandLine::whole(const std::string& name, uint64_t fallback, uint64_t lowest, uint64_t highest) const {
    for (const std::string& text : all(name)) {
        const std::optional<uint64_t> number = parse_unsigned(text);
        if (!number || *number < lowest || *number > highest) {
            throw InputError(
                fmt::format("--{}: expected a number from {} to {}, found {}", name, lowest, highest, in_quotes(text)));
        }
        return *number;
    }
    return fallback;
}

double CommandLine::real(const std::string& name, double fallback, double lowest, const char* unit) const {
    for (const std::string& text : all(name)) {
        char* end = nullptr;
        const double number = std::strtod(text.c_str(), &end);
        if (text.empty() || *end != '\0' || !(number >= lowest && number < 1e9)) {
            throw InputError(fmt::format("--{}: expected a number of {}, found {}", name, unit, in_quotes(text)));
        }
        return number;
    }
    return fallback;
}

std::optional<CommandLine> parse_command_line(const Syntax& syntax, const Arguments& arguments) {
    const auto mistake = [&](const std::string& cause) { return InputError(cause + "\nUsage: " + syntax.usage); };
    po::options_description known;
    known.add_options()("help,h", "");
    Names names;
    for (const Option& option : syntax.options) {
        names.emplace_back(option.name);
        option.value == nullptr ? known.add_options()(option.name, "")
                                : known.add_options()(option.name, po::value<std::string>(), "");
    }
    CommandLine line;
    try {
        const int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
        const po::parsed_options parsed = po::command_line_parser(arguments).options(known).style(style).run();
        for (const po::option& option : parsed.options) {
            (option.string_key.empty() ? line.operands : line.options[option.string_key])
                .push_back(option.value.empty() ? "" : option.value.front());
        }
    } catch (const po::unknown_option& error) {
        const std::string name = split(error.get_option_name(), '=').front();
        throw mistake(unknown_name("option", name.substr(std::min(name.find_first_not_of('-'), name.size())), names));
    } catch (const po::error& error) {
        throw mistake(error.what());
    }
    if (line.has("help")) {
        print_help(syntax);
        return std::nullopt;
    }
    for (const Option& option : syntax.options) {
        if (!option.repeats && line.all(option.name).size() > 1) {
            throw mistake(fmt::format("--{} is given twice", option.name));
        }
    }
    if (line.operands.size() < syntax.fewest_operands) {
        throw mistake("name a file");
    }
    if (line.operands.size() > syntax.most_operands) {
        throw mistake("unexpected argument " + in_quotes(line.operands[syntax.most_operands]));
    }
    return line;
}

std::optional<Arch> chosen_chip(const CommandLine& line) {
    if (!line.has("chip")) {
        return std::nullopt;
    }
    return kArchs[choose_names("chip", line.all("chip"), chip_names()).front()];
}

}  // namespace tilesim

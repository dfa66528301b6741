#include "sim/device/settings.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>

#include "models/spec/rules.h"
#include "sim/device/tell.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/job/workers.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr uint64_t kPlainMegabytes = 100;
constexpr uint64_t kTracedMegabytes = 4000;
constexpr Cycle kDefaultCycles = 200'000'000;
constexpr std::pair<uint64_t, uint64_t> kEveryLaunch{1, UINT64_MAX};

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return boost::trim_copy(std::string(value == nullptr ? "" : value));
}

std::vector<std::string> items_of(std::string text, std::string_view separators = ", ") {
    std::ranges::replace_if(
        text, [&](char each) { return separators.find(each) != std::string_view::npos; }, '\n');
    std::vector<std::string> items = split(text, '\n');
    std::erase(items, "");
    return items;
}

uint64_t number_of(std::string_view text, uint64_t least, uint64_t most) {
    uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least || number > most) {
        throw std::invalid_argument(
            fmt::format("{} is not a whole number from {} to {}", in_quotes(text), least, most));
    }
    return number;
}

size_t choice_of(std::string_view kind, std::string_view text, const Names& known) {
    const std::optional<size_t> index = find_name(text, known);
    if (!index) {
        throw std::invalid_argument(unknown_name(kind, text, known));
    }
    return *index;
}

void add_launches(const std::string& item, LaunchChoice& choice) {
    constexpr uint64_t kLast = UINT32_MAX;
    if (same_name(item, "all")) {
        choice.numbers.push_back(kEveryLaunch);
    } else if (item.find_first_not_of("0123456789-") == std::string::npos) {
        const size_t dash = item.find('-');
        const uint64_t first = number_of(item.substr(0, dash), 1, kLast);
        choice.numbers.emplace_back(first, dash == std::string::npos ? first
                                           : dash + 1 == item.size() ? kLast
                                                                     : number_of(item.substr(dash + 1), first, kLast));
    } else if (is_identifier(item)) {
        choice.name_parts.push_back(boost::to_lower_copy(item));
    } else {
        throw std::invalid_argument(fmt::format(
            R"({} is not a launch's number, a range such as 3-7, part of a kernel's name, or "all")", in_quotes(item)));
    }
}

void add_format(const std::string& item, CardSettings& settings) {
    const Names formats{"timeline", "perfetto", "vcd", "json", "html"};
    const size_t index = choice_of("trace format", item, formats);
    settings.has_timeline |= index <= 1;
    if (index != 0) {
        settings.trace.add_format(formats[index]);
    }
}

std::string rule_named(const std::string& item) {
    Names ids;
    std::ranges::transform(all_rules(), std::back_inserter(ids), &RuleInfo::id);
    return std::string(ids[choice_of("rule", item, ids)]);
}

fs::path existing_folder(const std::string& item) {
    if (std::error_code ignored; !fs::is_directory(item, ignored)) {
        throw std::invalid_argument(in_quotes(item) + " is not a folder");
    }
    return fs::absolute(item);
}

// Where tt-metal and tt-llk's tests keep what they compile.
std::vector<fs::path> vendor_caches() {
    const std::string chosen = variable("TT_METAL_CACHE");
    const std::string home = variable("HOME");
    return {!chosen.empty() ? fs::absolute(chosen)
            : home.empty()  ? fs::path("/tmp/tt-metal-cache")
                            : fs::path(home) / ".cache/tt-metal-cache",
            "/tmp/tt-llk-build"};
}

// Other programs have variables of their own, so only a near miss is worth a word.
void warn_of_misspellings(const Names& known) {
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string name = split(*entry, '=').front();
        if (name.starts_with("TILESIM_") && std::ranges::count(known, name) == 0) {
            constexpr size_t kPrefix = std::string_view("TILESIM_").size();
            for (const std::string_view each : known) {
                if (unknown_name("", name.substr(kPrefix), {each.substr(kPrefix)}).ends_with('?')) {
                    tell(fmt::format("{} has no effect; did you mean {}?", name, each));
                    break;
                }
            }
        }
    }
}

}  // namespace

bool LaunchChoice::holds(uint64_t number, std::span<const std::string> kernels) const {
    const auto is_named = [this](const std::string& kernel) {
        const std::string name = boost::to_lower_copy(kernel);
        return std::ranges::any_of(name_parts, [&](const auto& part) { return name.find(part) != std::string::npos; });
    };
    return std::ranges::any_of(numbers, [&](auto range) { return range.first <= number && number <= range.second; }) ||
           std::ranges::any_of(kernels, is_named);
}

CardSettings CardSettings::from_environment(const ChipSpec& chip) {
    CardSettings settings{.most_cycles = kDefaultCycles};
    Names known;
    const auto read = [&](const char* name, std::string_view separators, const auto& take) {
        known.emplace_back(name);
        try {
            std::ranges::for_each(items_of(variable(name), separators), take);
        } catch (const std::exception& error) {
            throw InputError(fmt::format("{}: {}", name, error.what()));
        }
    };
    using Item = const std::string&;
    read("TILESIM_OUT", "", [&](Item item) { settings.out = fs::absolute(item); });
    read("TILESIM_MAX_MB", "", [&](Item item) { settings.most_bytes = number_of(item, 1, UINT32_MAX) << 20; });
    read("TILESIM_QUIET", "", [&](Item item) { settings.is_quiet = choice_of("value", item, {"0", "1"}) == 1; });
    read("TILESIM_ON_ERROR", "", [&](Item item) {
        settings.stops_on_error = choice_of("action", item, {"continue", "stop"}) == 1;
    });
    read("TILESIM_ALLOW", ", ", [&](Item item) { settings.allowed_rules.push_back(rule_named(item)); });
    read("TILESIM_MAX_CYCLES", "", [&](Item item) { settings.most_cycles = number_of(item, 1, kNever / 4); });
    read("TILESIM_TRACE", ", ", [&](Item item) { add_format(item, settings); });
    read("TILESIM_TRACE_LAUNCHES", ", ", [&](Item item) { add_launches(item, settings.traced); });
    read("TILESIM_TRACE_CORES", "", [&](Item item) { settings.traced_cores = read_workers(item, chip); });
    read("TILESIM_TRACE_CYCLES", "", [&](Item item) { settings.trace.set_cycles(item); });
    read("TILESIM_TRACE_UNITS", ", ", [&](Item item) { settings.trace.add_unit(item); });
    read("TILESIM_CAPTURE", ", ", [&](Item item) {
        if (same_name(item, "failed")) {
            settings.captures_failures = true;
        } else {
            add_launches(item, settings.captured);
        }
    });
    read("TILESIM_ELF_PATH", ":", [&](Item item) { settings.elf_folders.push_back(existing_folder(item)); });
    warn_of_misspellings(known);

    if (!settings.trace.any() && (settings.traced.any() || !settings.traced_cores.empty())) {
        throw InputError(fmt::format("TILESIM_TRACE_{}: TILESIM_TRACE names none of perfetto, vcd, json and html",
                                     settings.traced.any() ? "LAUNCHES" : "CORES"));
    }
    if (settings.trace.any() && !settings.traced.any()) {
        settings.traced.numbers.push_back(kEveryLaunch);
    }
    if (settings.most_bytes == 0) {
        const bool is_plain =
            !settings.trace.any() && !settings.has_timeline && !settings.captured.any() && !settings.captures_failures;
        settings.most_bytes = (is_plain ? kPlainMegabytes : kTracedMegabytes) << 20;
    }
    std::ranges::copy(vendor_caches(), std::back_inserter(settings.elf_folders));
    return settings;
}

}  // namespace tilesim

#include "sim/regress/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "sim/job/file_lock.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/regress/selection.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kBaselineHeader = R"({"format":"tilesim baseline","version":1})";

size_t hash_of(const std::string& label) { return std::hash<std::string>()(label); }

std::pair<std::string, Measurement> parse_entry(const std::string& line) {
    const auto json = nlohmann::json::parse(line);
    return {json.at("case"), Measurement{json.at("cycles"), json.at("outputs")}};
}

std::optional<uint64_t> place_in(const Sweep& sweep, const std::string& label) {
    try {
        const uint64_t index = sweep.find(label);
        return sweep.label(index) == label && !sweep.is_excluded(index) ? std::optional(index) : std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

}  // namespace

fs::path baseline_file(const fs::path& job_file) {
    const std::string name = job_file.filename();
    const std::string stem = is_job_name(name) ? name.substr(0, name.size() - std::strlen("job.json")) : name + ".";
    return job_file.parent_path() / (stem + "baseline.jsonl");
}

Baseline::Baseline(fs::path file) : file_(std::move(file)) {
    if (!fs::exists(fs::symlink_status(file_))) {
        return;
    }
    const InputFile readable(file_);
    stream_.open(file_);
    size_t number = 1;
    const auto fail = [&](std::string_view cause) {
        throw InputError(fmt::format("{}:{}: {}; restore the file, or delete it and run with --update-baselines",
                                     display_path(file_), number, cause));
    };
    std::string line;
    std::getline(stream_, line);
    const auto header = nlohmann::json::parse(line, nullptr, false);
    if (header.is_discarded() || header != nlohmann::json::parse(kBaselineHeader)) {
        fail("this is not a baseline of version 1");
    }
    for (std::streamoff offset = line.size() + 1; std::getline(stream_, line); offset += line.size() + 1) {
        ++number;
        try {
            if (line.find_first_not_of(" \t\r") != std::string::npos) {
                index_.emplace_back(hash_of(parse_entry(line).first), offset);
            }
        } catch (const nlohmann::json::exception&) {
            fail(R"(expected "case", "cycles" and "outputs" as one line of JSON)");
        }
    }
    std::ranges::sort(index_);
}

Baseline::Entry Baseline::entry_at(std::streamoff offset) {
    std::string line;
    stream_.clear();
    std::getline(stream_.seekg(offset), line);
    return parse_entry(line);
}

std::string Baseline::difference(const std::string& label, const Measurement& now, double tolerance) {
    std::vector<std::string> changes;
    bool is_recorded = false;
    const size_t hash = hash_of(label);
    auto match = std::lower_bound(index_.begin(), index_.end(), std::pair{hash, std::streamoff{0}});
    for (; match != index_.end() && match->first == hash; ++match) {
        const auto [name, then] = entry_at(match->second);
        if (name != label) {
            continue;
        }
        is_recorded = true;
        auto outputs = then.outputs;
        outputs.insert(now.outputs.begin(), now.outputs.end());
        for (const auto& [output, bits] : outputs) {
            if (!now.outputs.contains(output) || !then.outputs.contains(output)) {
                changes.push_back(output + (now.outputs.contains(output) ? " is new" : " is gone"));
            } else if (now.outputs.at(output) != bits) {
                changes.push_back(output + " has other bits");
            }
        }
        const double change = static_cast<double>(now.cycles) - then.cycles;
        if (std::abs(change) > tolerance * then.cycles) {
            changes.push_back(fmt::format("{} cycles in place of {} ({:+.1f} %)", fmt::group_digits(now.cycles),
                                          fmt::group_digits(then.cycles), 100 * change / then.cycles));
        }
    }
    if (!is_recorded && exists()) {
        changes.emplace_back("the case is not recorded");
    }
    return changes.empty() ? ""
                           : fmt::format("against {}, {}; --update-baselines accepts this", display_path(file_),
                                         fmt::join(changes, ", "));
}

void Baseline::update(const fs::path& file, const Sweep& sweep, const std::map<std::string, Measurement>& fresh) {
    const FileLock lock(file.parent_path(), FileLock::Mode::Wait);  // not on the file, which an update replaces
    std::map<uint64_t, std::string> lines;                          // in the sweep's order, for readable changes
    const auto add = [&](const Entry& entry) {
        const auto& [label, measured] = entry;
        if (const std::optional<uint64_t> place = place_in(sweep, label)) {
            lines[*place] =
                nlohmann::json{{"case", label}, {"cycles", measured.cycles}, {"outputs", measured.outputs}}.dump();
        }
    };
    Baseline old(file);
    for (const auto& [hash, offset] : old.index_) {
        add(old.entry_at(offset));
    }
    std::ranges::for_each(fresh, add);
    std::string text = std::string(kBaselineHeader) + "\n";
    for (const auto& [place, line] : lines) {
        text += line + "\n";
    }
    write_atomically(file, {text});
}

}  // namespace tilesim

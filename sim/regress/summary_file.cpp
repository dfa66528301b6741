#include "sim/regress/summary_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/job/node.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr const char* kSummaryFormat = "tilesim test summary";
constexpr int kSummaryVersion = 1;

// The files in the order of their shards, and the suite that they share.
std::pair<std::map<uint64_t, fs::path>, std::string> check_shards(const std::vector<fs::path>& files) {
    std::map<uint64_t, fs::path> shards;
    SummaryHead first;
    for (const fs::path& file : files) {
        const SummaryHead head = read_summary(file);
        first = shards.empty() ? head : first;
        if (head.shard.count != first.shard.count) {
            throw InputError(fmt::format("{} is one of {} shards, but {} is one of {}", file.string(), head.shard.count,
                                         files[0].string(), first.shard.count));
        }
        if (head.suite != first.suite) {
            throw InputError(fmt::format(
                "{} and {} are not of one suite: their jobs, filters, overrides or versions of tilesim differ",
                files[0].string(), file.string()));
        }
        if (const auto [known, is_new] = shards.emplace(head.shard.number, file); !is_new) {
            throw InputError(fmt::format("shard {}/{} is given twice, as {} and {}", head.shard.number,
                                         head.shard.count, known->second.string(), file.string()));
        }
    }
    for (uint64_t number = 1; number <= first.shard.count; ++number) {
        if (!shards.contains(number)) {
            throw InputError(fmt::format("shard {}/{} is missing; {} of the {} are given", number, first.shard.count,
                                         shards.size(), first.shard.count));
        }
    }
    return {shards, first.suite};
}

}  // namespace

std::string own_draft_suffix(const fs::path& file) {
    std::error_code ignored;
    for (const fs::path& draft : fs::directory_iterator(fs::absolute(file).parent_path(), ignored)) {
        const fs::path numbered = draft.stem();
        if (draft.extension() != ".partial" || numbered.stem() != file.filename() || !numbered.has_extension()) {
            continue;
        }
        const auto writer = parse_unsigned(numbered.extension().string().substr(1));
        if (writer && *writer <= INT32_MAX && kill(static_cast<pid_t>(*writer), 0) != 0 && errno == ESRCH) {
            fs::remove_all(draft, ignored);
        }
    }
    return fmt::format(".{}.partial", getpid());
}

SummaryWriter::SummaryWriter(const fs::path& file, const std::string& suite, Shard shard)
    : file_(file, own_draft_suffix(file)) {
    file_ << fmt::format("{{\"format\": \"{}\", \"version\": {}, \"suite\": {}, \"shard\": {}, \"shards\": {},\n",
                         kSummaryFormat, kSummaryVersion, nlohmann::json(suite).dump(), shard.number, shard.count)
          << "\"cases\": [";
}

void SummaryWriter::add(const Record& record) {
    file_ << (totals_.cases == 0 ? "\n" : ",\n") << record_text(record);
    totals_.add(record);
}

void SummaryWriter::commit() {
    file_ << "\n],\n\"totals\": {\"cases\": " << totals_.cases;
    for (size_t outcome = 0; outcome < kOutcomeNames.size(); ++outcome) {
        file_ << ", \"" << kOutcomeNames[outcome] << "\": " << totals_.counts[outcome];
    }
    file_ << "},\n\"status\": \"" << (totals_.red() == 0 ? "pass" : "fail") << "\"}\n";
    file_.commit();
}

SummaryHead read_summary(const fs::path& file, const VisitRecord& visit) {
    using Json = nlohmann::json;
    const InputFile readable(file);
    SummaryHead head;
    std::string section;
    const auto take_cases = [&](int depth, Json::parse_event_t event, Json& json) {
        if (depth == 1 && event == Json::parse_event_t::key) {
            section = json;
        } else if (depth == 1 && section == "version" && json != kSummaryVersion) {
            throw InputError(fmt::format("this tilesim reads version {}", kSummaryVersion));
        } else if (depth == 2 && event == Json::parse_event_t::object_end && section == "cases") {
            const Record record = read_record(json);
            head.totals.add(record);
            if (visit) {
                visit(record);
            }
            return false;
        }
        return true;
    };
    try {
        const Json json = Json::parse(std::ifstream(file), take_cases);
        if (json.at("format") != kSummaryFormat || json.at("version") != kSummaryVersion) {
            throw InputError("it has another format");
        }
        head.suite = json.at("suite");
        head.shard = {json.at("shard"), json.at("shards")};
        if (head.shard.number == 0 || head.shard.number > head.shard.count ||
            json.at("totals").at("cases") != head.totals.cases) {
            throw InputError("its numbers disagree");
        }
    } catch (const std::exception& error) {
        throw InputError(
            fmt::format("{}: not a whole summary from tilesim test: {:.300}", display_path(file), error.what()));
    }
    return head;
}

Totals merge_summaries(const std::vector<fs::path>& shards, const fs::path& merged, const VisitRecord& visit) {
    const auto [ordered, suite] = check_shards(shards);
    SummaryWriter writer(merged, suite, {});
    for (const auto& [number, file] : ordered) {
        read_summary(file, [&](const Record& record) {
            writer.add(record);
            visit(record);
        });
    }
    writer.commit();
    return writer.totals();
}

}  // namespace tilesim

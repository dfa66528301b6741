#include "tests/support/jobs/test_job.h"

#include <algorithm>
#include <boost/process/args.hpp>
#include <boost/process/env.hpp>
#include <boost/process/io.hpp>
#include <boost/process/system.hpp>
#include <nlohmann/json.hpp>

#include "sim/job/files.h"
#include "sim/job/npy.h"
#include "sim/toolchain/subprocess.h"

namespace tilesim::testing {

namespace {

namespace fs = std::filesystem;
using nlohmann::json;

std::string save(const Tiles& tiles, const fs::path& file) {
    Tensor tensor({tiles.size() / kTileSide, kTileSide});
    std::ranges::copy(tiles, tensor.values().begin());
    write_npy(file, tensor);
    return file;
}

void read_report(const fs::path& folder, Outcome& outcome) {
    const json report = json::parse(read_file(folder / "report.json"));
    outcome.status = report.at("status");
    for (const json& finding : report.at("findings")) {
        if (finding.at("severity") == "error") {
            const json source = finding.at("source").is_null() ? json::object() : finding.at("source");
            outcome.errors.push_back(
                {finding.at("rule"), finding.at("instruction"), source.value("file", ""), source.value("line", 0U)});
        } else {
            outcome.warnings.push_back(finding.at("rule"));
        }
    }
    for (const auto& [name, output] : report.at("outputs").items()) {
        const Tensor tensor = read_npy(folder / output.at("file").get<std::string>());
        outcome.outputs[name].assign(tensor.values().begin(), tensor.values().end());
    }
}

json describe(const TestBuffer& buffer) {
    json described{{"cb", buffer.cb}, {"format", buffer.format}, {"pages", buffer.pages}};
    if (buffer.output_tiles != 0) {
        described["output"] = true;
        described["shape"] = {buffer.output_tiles * kTileSide, kTileSide};
    }
    if (buffer.unpack_to_dest) {
        described["unpack_to_dest"] = true;
    }
    if (buffer.in_l1) {
        described["memory"] = "l1";
    }
    return described;
}

}  // namespace

std::string source_path(const std::string& relative) { return fs::path(TILESIM_SOURCE_DIR) / relative; }

Outcome run_job_file(const std::string& path, const RunOptions& options) {
    const TemporaryFolder folder;
    const fs::path results = folder.path() / "results";
    const std::string log = folder.path() / "log";
    std::vector<std::string> arguments{"run", path, "--out", results};
    for (const std::string& override : options.overrides) {
        arguments.insert(arguments.end(), {"--set", override});
    }
    for (const auto& [key, tiles] : options.tensors) {
        arguments.insert(arguments.end(), {"--set", key + "=" + save(tiles, folder.path() / (key + ".npy"))});
    }
    if (!options.peer.empty()) {
        arguments.insert(arguments.end(), {"--peer", options.peer});
    }

    namespace process = boost::process;
    Outcome outcome;
    outcome.exit_code = process::system(TILESIM_COMMAND, process::args(arguments),
                                        process::env["TILESIM_CACHE_DIR"] = TILESIM_TEST_CACHE,
                                        (process::std_out & process::std_err) > log);
    outcome.text = read_file(log);
    if (fs::exists(results / "report.json")) {
        read_report(results, outcome);
    }
    return outcome;
}

Outcome run(const TestJob& job, RunOptions options) {
    json document{{"compute",
                   {{"source", source_path(job.kernel)},
                    {"defines", job.defines},
                    {"compile_args", job.compile_args},
                    {"runtime_args", job.runtime_args},
                    {"include_dirs", json::array()},
                    {"math_fidelity", job.fidelity},
                    {"fp32_dest_acc_en", job.wide_dst},
                    {"dst_full_sync_en", job.full_sync}}}};
    document["chip"] = job.chip;
    for (const std::string& folder : job.include_dirs) {
        document["compute"]["include_dirs"].push_back(source_path(folder));
    }
    for (const auto& [name, buffer] : job.buffers) {
        document["buffers"][name] = describe(buffer);
        if (!buffer.input.empty()) {
            options.tensors["buffers." + name + ".input"] = buffer.input;
        }
    }
    const TemporaryFolder folder;
    write_atomically(folder.path() / "job.json", {document.dump(2)});
    return run_job_file(folder.path() / "job.json", options);
}

}  // namespace tilesim::testing

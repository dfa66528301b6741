#include <fmt/core.h>

#include "sim/job/expectation_reader.h"
#include "sim/job/files.h"
#include "sim/job/job_parts.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr size_t kMaxCompileArgs = 4096;
constexpr std::string_view kTreePrefix = "$TT_METAL_HOME/";
constexpr std::string_view kNeedsVendor = R"(this needs the vendor's toolchain; add "vendor": true to the job)";

// The compiler resolves ".." and links as the file system does, so the paths that we keep must too.
fs::path resolved(const fs::path& path) { return fs::canonical(fs::absolute(path).parent_path()) / path.filename(); }

fs::path read_path(const Node& node, const std::optional<Vendor>& vendor) {
    if (!node.text().starts_with(kTreePrefix)) {
        return node.file();
    }
    if (!vendor) {
        node.fail(std::string(kNeedsVendor));
    }
    return vendor->tree / node.text().substr(kTreePrefix.size());
}

KernelSource read_source(const Node& node, const Names& other_keys, const std::optional<Vendor>& vendor, Job& job) {
    Names keys{"source", "defines", "compile_args", "runtime_args", "common_runtime_args", "include_dirs"};
    keys.insert(keys.end(), other_keys.begin(), other_keys.end());
    node.allow_keys(keys);
    KernelSource kernel;
    const fs::path source = job.input_files.emplace_back(read_path(node.required("source"), vendor));
    node["source"].blame([&] { return InputFile(source); });
    kernel.source = resolved(source);
    for (const Node& define : node["defines"].members()) {
        if (!is_identifier(define.key().substr(0, define.key().find('(')))) {
            define.fail(in_quotes(define.key()) + " is not a macro name");
        }
        if (define) {
            kernel.defines[define.key()] = define.scalar_text();
        }
    }
    kernel.compile_args = read_words(node["compile_args"], kMaxCompileArgs);
    read_runtime_args(node, job, kernel);
    for (const Node& item : node["include_dirs"].items()) {
        const fs::path folder = read_path(item, vendor);
        if (std::error_code ignored; !fs::is_directory(folder, ignored)) {
            item.fail(display_path(folder) + " is not a folder");
        }
        kernel.include_dirs.push_back(fs::canonical(folder));
    }
    return kernel;
}

Compute read_compute(const Node& node, const std::optional<Vendor>& vendor, Job& job) {
    Compute compute{read_source(
        node, {"math_fidelity", "fp32_dest_acc_en", "dst_full_sync_en", "math_approx_mode", "bfp8_pack_precise"},
        vendor, job)};
    if (!vendor) {
        node.refuse({"common_runtime_args", "math_approx_mode", "bfp8_pack_precise"}, kNeedsVendor);
    }
    if (const Node fidelity = node["math_fidelity"]) {
        const Names names{"LoFi", "HiFi2", "HiFi3", "HiFi4"};
        compute.math_fidelity = names[fidelity.choice("fidelity", names)];
    }
    compute.fp32_dest_acc_en = node["fp32_dest_acc_en"].flag();
    compute.dst_full_sync_en = node["dst_full_sync_en"].flag();
    compute.math_approx_mode = node["math_approx_mode"].flag();
    compute.bfp8_pack_precise = node["bfp8_pack_precise"].flag();
    return compute;
}

}  // namespace

std::vector<Node> limited_items(const Node& node, size_t limit) {
    std::vector<Node> items = node.items();
    if (items.size() > limit) {
        node.fail(fmt::format("there are {} values, and the limit is {}", items.size(), limit));
    }
    return items;
}

std::vector<uint32_t> read_words(const Node& node, size_t limit) {
    std::vector<uint32_t> words;
    for (const Node& item : limited_items(node, limit)) {
        words.push_back(item.word());
    }
    return words;
}

void read_kernel(const Node& node, const std::optional<Vendor>& vendor, Job& job) {
    if (!vendor) {
        node.refuse({"reader", "writer"}, kNeedsVendor);
    }
    Compute movers;  // the buffers need to know which there are, and come first since arguments may name them
    movers.reader = node["reader"] ? std::optional(KernelSource{}) : std::nullopt;
    movers.writer = node["writer"] ? std::optional(KernelSource{}) : std::nullopt;
    Compute& compute = job.kernels.emplace_back(movers);
    read_buffers(node["buffers"], job);
    if (node["compute"] || !(movers.reader || movers.writer)) {
        compute = read_compute(node.required("compute"), vendor, job);
    }
    compute.vendor = vendor;
    read_expectations(node["buffers"], job);
    for (const auto& [key, mover] : {std::pair{"reader", &compute.reader}, {"writer", &compute.writer}}) {
        if (node[key]) {
            *mover = read_source(node[key], {}, vendor, job);
        }
    }
}

}  // namespace tilesim

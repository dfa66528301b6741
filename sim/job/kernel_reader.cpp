#include <fmt/core.h>

#include <algorithm>

#include "firmware/launch_message.h"
#include "sim/job/files.h"
#include "sim/job/job_parts.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

std::vector<uint32_t> read_words(const Node& node, size_t limit) {
    std::vector<uint32_t> words;
    for (const Node& item : node.items()) {
        words.push_back(item.word());
    }
    if (words.size() > limit) {
        node.fail(fmt::format("there are {} values, and the limit is {}", words.size(), limit));
    }
    return words;
}

// The compiler resolves ".." and links as the file system does, so the paths that we keep must too.
fs::path resolved(const fs::path& path) { return fs::canonical(fs::absolute(path).parent_path()) / path.filename(); }

ElfAddress read_elf_address(const Node& node) {
    if (node.is_text() && !parse_unsigned(node.text())) {
        return {node.text(), node.place()};
    }
    return {static_cast<uint32_t>(node.integer(0, UINT32_MAX)), node.place()};
}

ElfProgram read_program(const Node& node, Job& job) {
    if (!node.is_object()) {
        return {.file = input_file(node, job), .origin = node.place()};
    }
    node.allow_keys({"file", "entry", "place"});
    ElfProgram program{.file = input_file(node.required("file"), job), .origin = node.place()};
    if (const Node entry = node["entry"]) {
        program.entry = read_elf_address(entry);
    }
    for (const Node& section : node["place"].members()) {
        program.place[section.key()] = read_elf_address(section);
    }
    return program;
}

RawWrite read_write(const Node& node, Job& job) {
    node.allow_keys({"address", "words", "file"});
    RawWrite write{static_cast<uint32_t>(node.required("address").integer(0, UINT32_MAX)), "", node.place()};
    if (static_cast<bool>(node["words"]) == static_cast<bool>(node["file"])) {
        node.fail(R"(a write has either "words" or "file")");
    }
    const std::vector<uint32_t> words = read_words(node["words"], job.chip->l1_bytes / sizeof(uint32_t));
    write.bytes = node["file"]
                      ? read_raw(node["file"], job)
                      : std::string(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t));
    return write;
}

DoneWord read_done_word(const Node& node) {
    node.allow_keys({"address", "value"});
    const uint32_t address = node.required("address").integer(0, UINT32_MAX);
    if (address % sizeof(uint32_t) != 0) {
        node["address"].fail("a word's address must be a multiple of 4");
    }
    return {address, node.required("value").word(), node.place()};
}

}  // namespace

std::string read_raw(const Node& node, Job& job) {
    const fs::path path = input_file(node, job);
    if (same_name(path.extension().string(), ".npy")) {
        node.fail(
            "a .npy file would be copied with its header; give it a tile format, or save the array with .tofile()");
    }
    return node.blame([&] { return read_file(path, job.chip->l1_bytes); });
}

Compute read_compute(const Node& node, Job& job) {
    constexpr size_t kMaxCompileArgs = 4096;
    node.allow_keys({"source", "defines", "compile_args", "runtime_args", "include_dirs", "math_fidelity",
                     "fp32_dest_acc_en", "dst_full_sync_en"});
    Compute compute;
    const fs::path source = input_file(node.required("source"), job);
    node["source"].blame([&] { return InputFile(source); });
    compute.source = resolved(source);
    for (const Node& define : node["defines"].members()) {
        if (!is_identifier(define.key().substr(0, define.key().find('(')))) {
            define.fail(in_quotes(define.key()) + " is not a macro name");
        }
        if (define) {
            compute.defines[define.key()] = define.scalar_text();
        }
    }
    compute.compile_args = read_words(node["compile_args"], kMaxCompileArgs);
    compute.runtime_args = read_words(node["runtime_args"], firmware::max_runtime_args);
    for (const Node& folder : node["include_dirs"].items()) {
        std::error_code ignored;
        if (!fs::is_directory(folder.file(), ignored)) {
            folder.fail(display_path(folder.file()) + " is not a folder");
        }
        compute.include_dirs.push_back(fs::canonical(folder.file()));
    }
    if (const Node fidelity = node["math_fidelity"]) {
        const Names names{"LoFi", "HiFi2", "HiFi3", "HiFi4"};
        compute.math_fidelity = names[fidelity.choice("fidelity", names)];
    }
    compute.fp32_dest_acc_en = node["fp32_dest_acc_en"].flag();
    compute.dst_full_sync_en = node["dst_full_sync_en"].flag();
    return compute;
}

ElfLaunch read_elf_launch(const Node& node, Job& job) {
    Names cores;
    for (unsigned core = 0; core < kCoreCount; ++core) {
        cores.push_back(name_of(static_cast<Core>(core)));
    }
    Names keys = cores;
    keys.insert(keys.end(), {"release", "writes", "done"});
    node.allow_keys(keys);
    ElfLaunch launch;
    for (size_t core = 0; core < cores.size(); ++core) {
        if (const Node program = node[cores[core]]) {
            launch.programs[core].emplace(read_program(program, job)).released = !node["release"];
        }
    }
    for (const Node& core : node["release"].items()) {
        std::optional<ElfProgram>& program = launch.programs[core.choice("core", cores)];
        if (!program) {
            core.fail(core.text() + " has no program");
        }
        program->released = true;
    }
    if (std::ranges::none_of(launch.programs, [](const auto& program) { return program && program->released; })) {
        node.fail(R"(no core would start; give one a program, as in "trisc0": "unpack.elf", and release it)");
    }
    for (const Node& write : node["writes"].items()) {
        launch.writes.push_back(read_write(write, job));
    }
    for (const Node& word : node.required("done").items()) {
        launch.done.push_back(read_done_word(word));
    }
    if (launch.done.empty()) {
        node["done"].fail("name at least one word that signals completion");
    }
    return launch;
}

}  // namespace tilesim

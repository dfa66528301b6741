#include <fmt/core.h>

#include <algorithm>

#include "sim/job/files.h"
#include "sim/job/job_parts.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr size_t kMaxWrittenBytes = 64 << 20;  // a short job can name one file many times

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
    size_t written = 0;
    for (const Node& write : node["writes"].items()) {
        written += launch.writes.emplace_back(read_write(write, job)).bytes.size();
        if (written > kMaxWrittenBytes) {
            write.fail(fmt::format("the writes add up to more than the limit of {} MiB", kMaxWrittenBytes >> 20));
        }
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

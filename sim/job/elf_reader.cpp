#include <fmt/core.h>

#include <algorithm>

#include "firmware/launch_message.h"
#include "sim/job/files.h"
#include "sim/job/job_parts.h"
#include "sim/job/workers.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr size_t kMaxWrittenBytes = 64 << 20;  // a short job can name one file many times
constexpr size_t kMaxStateBytes = 4 << 20;
constexpr size_t kMaxNamed = 64;
constexpr uint32_t kLastFirstStream = 32;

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
                      ? read_raw(node["file"], job, job.chip->l1_bytes)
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

ElfSymbols read_symbols(const Node& node, const Names& cores, Job& job) {
    node.allow_keys({"core", "file", "shift", "firmware"});
    return {static_cast<Core>(node.required("core").choice("core", cores)), input_file(node.required("file"), job),
            node["shift"] ? node["shift"].word() : 0, node["firmware"].flag(), node.place()};
}

Buffer read_named_buffer(const Node& node, const ChipSpec& chip) {
    node.allow_keys({"cb", "address", "page_bytes", "pages"});
    Buffer buffer{.origin = node.place()};
    buffer.cb = node.required("cb").integer(0, firmware::circular_buffer_count - 1);
    buffer.address = node.required("address").integer(0, chip.l1_bytes - 1);
    buffer.stride = node.required("page_bytes").integer(1, chip.l1_bytes);
    buffer.pages = node.required("pages").integer(1, chip.l1_bytes / buffer.stride);
    buffer.name = fmt::format("c_{}", buffer.cb);  // as tt-metal's CBIndex
    return buffer;
}

// What a launch that was captured on a running chip has in place of programs to load.
void read_captured_parts(const Node& node, const Names& cores, Job& job, ElfLaunch& launch) {
    for (const Node& item : limited_items(node["symbols"], kMaxNamed)) {
        launch.symbols.push_back(read_symbols(item, cores, job));
    }
    for (const Node& file : node["state"].members()) {
        const Coordinate worker =
            file.blame([&] { return read_worker(file.key(), job.groups.back().workers, *job.chip); });
        launch.states[worker] = {read_raw(file, job, kMaxStateBytes), file.place()};
    }
    for (const Node& item : limited_items(node["circular_buffers"], firmware::circular_buffer_count)) {
        launch.circular_buffers.push_back(read_named_buffer(item, *job.chip));
    }
    const Node stream = node["first_buffer_stream"];
    launch.first_buffer_stream = stream ? stream.integer(0, kLastFirstStream) : firmware::first_buffer_stream;
    launch.semaphores = read_words(node["semaphores"], kMaxNamed);
}

}  // namespace

std::string read_raw(const Node& node, Job& job, uint64_t limit) {
    const fs::path path = input_file(node, job);
    if (same_name(path.extension().string(), ".npy")) {
        node.fail(
            "a .npy file would be copied with its header; give it a tile format, or save the array with .tofile()");
    }
    return node.blame([&] { return read_file(path, limit); });
}

ElfLaunch read_elf_launch(const Node& node, Job& job) {
    Names cores;
    for (unsigned core = 0; core < kCoreCount; ++core) {
        cores.push_back(name_of(static_cast<Core>(core)));
    }
    Names keys = cores;
    keys.insert(keys.end(), {"release", "writes", "done", "symbols", "state", "circular_buffers", "first_buffer_stream",
                             "semaphores"});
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
    read_captured_parts(node, cores, job, launch);
    if (launch.states.empty() &&
        std::ranges::none_of(launch.programs, [](const auto& program) { return program && program->released; })) {
        node.fail(R"(no core would start; give one a program, as in "trisc0": "unpack.elf", and release it)");
    }
    size_t written = 0;
    for (const Node& write : node["writes"].items()) {
        written += launch.writes.emplace_back(read_write(write, job)).bytes.size();
        if (written > kMaxWrittenBytes) {
            write.fail(fmt::format("the writes add up to more than the limit of {} MiB", kMaxWrittenBytes >> 20));
        }
    }
    const bool may_lack_end = !job.groups.back().name.empty();  // another group's words may end the launch
    for (const Node& word : (may_lack_end ? node["done"] : node.required("done")).items()) {
        launch.done.push_back(read_done_word(word));
    }
    if (launch.done.empty() && !may_lack_end) {
        node["done"].fail("name at least one word that signals completion");
    }
    return launch;
}

}  // namespace tilesim

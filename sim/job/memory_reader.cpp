// Where a job's data lies: shares, banks and memory images.
#include <fmt/core.h>

#include "sim/job/counts.h"
#include "sim/job/files.h"
#include "sim/job/job_parts.h"
#include "sim/job/workers.h"

namespace tilesim {

namespace {

constexpr uint64_t kMaxImageBytes = uint64_t{4} << 30;  // a short job can name one file many times
constexpr size_t kMaxBanks = 1024;
constexpr size_t kMaxShards = 1 << 20;

size_t read_split(const Node& node, const Buffer& buffer) {
    const size_t row = buffer.codec ? TileGrid(buffer.shape, buffer.codec->tile).tile_columns : 1;
    if (!node) {
        const bool is_one_piece = !buffer.codec && buffer.page_count() == 1 && !buffer.is_output;
        return is_one_piece ? 0 : buffer.codec && buffer.codec->row_major ? row : 1;
    }
    if (node.is_text() && !parse_unsigned(node.text())) {
        return std::array<size_t, 3>{1, row, 0}[node.choice("split", {"tiles", "rows", "none"})];
    }
    const size_t run = node.integer(1, buffer.page_count());
    if (buffer.page_count() % run != 0) {
        node.fail(fmt::format("the buffer's {} are no multiple of {}", counted(buffer.page_count(), "page"), run));
    }
    return run;
}

void read_banks(const Node& node, const ChipSpec& chip, Buffer& buffer) {
    node.refuse({"split"}, R"(with "banks", those say where the pages lie)");
    for (const Node& item : limited_items(node["banks"], kMaxBanks)) {
        uint32_t address = buffer.address;
        if (item.is_object()) {
            item.allow_keys({"at", "address"});
            address = item.required("address").integer(0, UINT32_MAX);
        }
        for (const Coordinate place : read_places(item.is_object() ? item.required("at") : item, chip)) {
            buffer.banks.push_back({place, address});
        }
    }
    if (buffer.banks.empty()) {
        node["banks"].fail("name at least one place");
    }
    buffer.shard = node["shard"] ? node["shard"].integer(1, UINT32_MAX) : 1;
    if (buffer.shard > 1 && buffer.page_count() / buffer.shard > kMaxShards) {
        node["shard"].fail(fmt::format("a buffer has at most {} shards", kMaxShards));
    }
}

using Files = std::map<std::filesystem::path, std::shared_ptr<const std::string>>;

MemoryImage read_image(const Node& node, Job& job, Files& files) {
    node.allow_keys({"at", "address", "words", "file", "offset", "bytes"});
    MemoryImage image{.places = read_places(node.required("at"), *job.chip),
                      .address = static_cast<uint32_t>(node.required("address").integer(0, UINT32_MAX)),
                      .origin = node.place()};
    if (static_cast<bool>(node["words"]) == static_cast<bool>(node["file"])) {
        node.fail(R"(an image has either "words" or "file")");
    }
    if (node["words"]) {
        node.refuse({"offset", "bytes"}, R"(this key is for a "file")");
        const std::vector<uint32_t> words = read_words(node["words"], job.chip->l1_bytes / sizeof(uint32_t));
        image.storage =
            std::make_shared<std::string>(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t));
    } else {
        std::shared_ptr<const std::string>& known = files[node["file"].file()];
        if (!known) {
            known = std::make_shared<std::string>(read_raw(node["file"], job, kMaxImageBytes));
        }
        image.storage = known;
    }
    image.bytes = *image.storage;
    image.bytes.remove_prefix(node["offset"] ? node["offset"].integer(0, image.bytes.size()) : 0);
    image.bytes = image.bytes.substr(0, node["bytes"] ? node["bytes"].integer(0, image.bytes.size()) : SIZE_MAX);
    return image;
}

}  // namespace

void read_distribution(const Node& node, const Job& job, Buffer& buffer) {
    if (job.is_from_elf()) {
        const size_t packed = buffer.page_bytes();
        buffer.stride =
            node["stride"] ? node["stride"].integer(packed, std::max<size_t>(packed, job.chip->l1_bytes)) : packed;
    } else if (!buffer.is_input() && !buffer.is_output) {
        return node.refuse({"split"}, "a scratch buffer has no tensor to split");
    }
    if (node["banks"]) {
        return read_banks(node, *job.chip, buffer);
    }
    node.refuse({"shard"}, R"(this key goes with "banks")");
    buffer.split = read_split(node["split"], buffer);
    const size_t cores = job.groups.back().workers.size();
    const bool has_mover = !job.is_from_elf() && job.kernels.back().moves(buffer);
    if (cores == 1 || has_mover) {
        return;
    }
    if (buffer.split == 0 && buffer.is_output) {
        node["split"].fail("every core would write the whole output; split it, or give each core a group of its own");
    }
    if (buffer.split != 0 && buffer.page_count() / buffer.split < cores) {
        node.fail(fmt::format("{} cannot share {}{}; use fewer cores{}", counted(cores, "core"),
                              counted(buffer.page_count(), buffer.codec ? "tile" : "page"),
                              buffer.split > 1 ? fmt::format(" in runs of {}", buffer.split) : "",
                              !buffer.codec      ? R"(, or give "page_bytes")"
                              : buffer.is_output ? ""
                                                 : R"(, or give each the whole with "split": "none")"));
    }
}

std::vector<MemoryImage> read_memory(const Node& node, Job& job) {
    Files files;
    std::vector<MemoryImage> images;
    uint64_t written = 0;
    for (const Node& item : node.items()) {
        const MemoryImage& image = images.emplace_back(read_image(item, job, files));
        written += image.bytes.size() * image.places.size();
        if (written > kMaxImageBytes) {
            item.fail(fmt::format("the images add up to more than the limit of {} GiB", kMaxImageBytes >> 30));
        }
    }
    return images;
}

}  // namespace tilesim

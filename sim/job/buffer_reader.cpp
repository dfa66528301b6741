#include <fmt/core.h>

#include <algorithm>

#include "firmware/launch_message.h"
#include "sim/job/expectation_reader.h"
#include "sim/job/format_reader.h"
#include "sim/job/job_parts.h"
#include "sim/job/npy.h"

namespace tilesim {

namespace {

constexpr uint64_t kMaxPages = 32767;

// A file named twice is read once for each range of values.
using TensorsByPath = std::map<std::tuple<std::filesystem::path, double, double>, Tensor>;

void check_name(const Node& node) {
    constexpr size_t kLongestName = 64;
    std::string plain = "_" + node.key();
    std::ranges::replace(plain, '-', '_');
    if (node.key().empty() || node.key().size() > kLongestName || !is_identifier(plain)) {
        node.fail(
            fmt::format("a buffer's name is also a file name, so use 1 to {} letters, digits, _ and -", kLongestName));
    }
}

Shape without_leading_ones(const Shape& shape) {
    return {std::ranges::find_if(shape, [](size_t extent) { return extent != 1; }), shape.end()};
}

// Gives the buffer its shape, or checks `shape` against the one that it has.
void agree_on_shape(const Node& node, const Shape& shape, std::optional<Shape>& agreed) {
    node.blame([&] { return count_elements(shape); });
    if (agreed && without_leading_ones(*agreed) != without_leading_ones(shape)) {
        node.fail(
            fmt::format("{} has the shape {}, but the buffer's is {}", node.text(), to_text(shape), to_text(*agreed)));
    }
    agreed = agreed.value_or(shape);
}

void read_tensors(const Node& node, Buffer& buffer, Job& job, TensorsByPath& tensors) {
    node.refuse({"bytes", "page_bytes"}, "this key is for the format \"raw\"; a tensor has a \"shape\"");
    const Element& element = buffer.codec->element;
    std::optional<Shape> shape;
    if (const Node given = node["shape"]) {
        Shape extents;
        for (const Node& extent : given.items()) {
            extents.push_back(extent.integer(1, kMaxElements));
        }
        agree_on_shape(given, extents, shape);
    }
    for (const auto& [key, tensor] : {std::pair{"input", &buffer.input}, std::pair{"expect", &buffer.expect}}) {
        if (const Node file = node[key]; file && !(tensor == &buffer.expect && file.is_object())) {
            const std::filesystem::path path = input_file(file, job);
            const std::tuple use{path, element.lowest, element.highest};
            if (!tensors.contains(use)) {
                tensors.emplace(use, file.blame([&] { return share_npy(path, element); }));
            }
            *tensor = tensors.at(use);
            agree_on_shape(file, tensors.at(use).shape(), shape);
        }
    }
    if (const Node fill = node["fill"]) {
        node.refuse({"input"}, "a buffer has \"input\" or \"fill\", not both; setting a key to null removes it");
        buffer.fill = read_element(fill, element);
    }
    if (!shape && (buffer.fill || node["random"] || (buffer.is_output && !node["expect"]))) {
        node.required("shape");
    }
    buffer.shape = shape.value_or(Shape{});
    buffer.pad = read_pad(node["pad"], *buffer.codec, buffer.shape);
    if (const Node random = node["random"]) {
        node.refuse({"input", "fill"}, "a buffer with \"random\" has no other input; setting a key to null removes it");
        buffer.input = read_random(random, buffer);
    }
}

void read_raw_bytes(const Node& node, Buffer& buffer, Job& job) {
    node.refuse({"shape", "fill", "random", "pad", "tile", "layout", "sign_magnitude"},
                "this key is for tensors, not for the format \"raw\"");
    const uint64_t limit =
        node["banks"] ? kMaxRawBytes : uint64_t{job.chip->l1_bytes} * job.groups.back().workers.size();
    std::optional<Shape> shape;
    if (const Node bytes = node["bytes"]) {
        shape = Shape{bytes.integer(1, limit)};
    }
    if (const Node file = node["input"]) {
        buffer.raw_input = read_raw(file, job, limit);
        agree_on_shape(file, {buffer.raw_input->size()}, shape);
    }
    if (const Node file = node["expect"]) {
        const std::string bytes = read_raw(file, job, limit);
        agree_on_shape(file, {bytes.size()}, shape);
        buffer.expect = tensor_of_bytes(bytes);
    }
    if (!shape) {
        node.required("bytes");
    }
    buffer.shape = shape.value_or(Shape{});
    buffer.raw_page_bytes = node["page_bytes"] ? node["page_bytes"].integer(1, buffer.shape[0]) : buffer.shape[0];
    if (buffer.shape[0] % buffer.raw_page_bytes != 0) {
        node["page_bytes"].fail(fmt::format("the buffer's {} bytes are no whole number of pages", buffer.shape[0]));
    }
    if (!node["page_bytes"]) {
        node.refuse({"stride"}, R"(this key is for tensors, or for raw bytes with "page_bytes")");
    }
}

void read_circular_buffer(const Node& node, Buffer& buffer) {
    node.refuse({"address", "stride", "banks", "shard"},
                "this key is for jobs from ELF files; with \"compute\", tilesim places the buffers");
    buffer.cb = node.required("cb").integer(0, firmware::circular_buffer_count - 1);
    buffer.pages = node["pages"] ? node["pages"].integer(1, kMaxPages) : buffer.pages;
    buffer.memory =
        node["memory"] ? static_cast<Memory>(node["memory"].choice("memory", {"dram", "l1"})) : buffer.memory;
    buffer.unpack_to_dest = node["unpack_to_dest"].flag();
    if (buffer.is_output) {
        node.refuse({"input", "fill", "random", "from"},
                    "a circular buffer has one producer, so an output cannot also be an input");
    }
}

void read_fixed_buffer(const Node& node, Buffer& buffer) {
    node.refuse({"cb", "pages", "memory", "unpack_to_dest", "from"},
                "this key is for jobs with \"compute\"; give an \"address\" in L1");
    buffer.address = node.required("address").integer(0, UINT32_MAX);
}

// The tiles stay where the earlier kernel left them, and are read as they are.
void read_origin(const Node& node, Buffer& buffer, const Job& job) {
    node.refuse({"input", "fill", "random", "shape", "pad", "memory"},
                "with \"from\", the earlier output decides this");
    Names names;
    std::vector<size_t> places;
    for (size_t place = 0; place < job.buffers.size(); ++place) {
        if (job.buffers[place].is_output && job.groups[job.buffers[place].kernel].launch + 1 < job.launches.size()) {
            names.push_back(job.buffers[place].name);
            places.push_back(place);
        }
    }
    if (names.empty()) {
        node["from"].fail("no earlier kernel has an output");
    }
    const Buffer& origin = job.buffers[buffer.from.emplace(places[node["from"].choice("earlier output", names)])];
    if (origin.codec->tile_bytes != buffer.codec->tile_bytes) {
        node["format"].fail(fmt::format("\"{}\" holds {} tiles of {} bytes, and these have {}", origin.name,
                                        origin.codec->name, origin.codec->tile_bytes, buffer.codec->tile_bytes));
    }
    if (origin.codec->tile != buffer.codec->tile) {
        node["from"].fail(fmt::format(R"("{}" has another "tile")", origin.name));
    }
    buffer.shape = origin.shape;
}

Buffer read_buffer(const Node& node, Job& job, TensorsByPath& tensors) {
    check_name(node);
    node.allow_keys({"cb",    "format", "pages",          "input",          "fill",   "shape",   "output", "expect",
                     "atol",  "rtol",   "unpack_to_dest", "memory",         "pad",    "address", "stride", "bytes",
                     "from",  "tile",   "layout",         "sign_magnitude", "random", "compare", "ulps",   "pcc",
                     "split", "banks",  "shard",          "page_bytes"});
    Buffer buffer{.name = node.key(), .origin = node.place()};
    buffer.kernel = job.groups.size() - 1;
    buffer.codec = read_codec(node, job.is_from_elf());
    buffer.is_output = node["output"].flag();
    if (!buffer.is_output) {
        node.refuse({"expect"}, "only an output is compared; add \"output\": true");
    }
    job.is_from_elf() ? read_fixed_buffer(node, buffer) : read_circular_buffer(node, buffer);
    if (node["from"]) {
        read_origin(node, buffer, job);
    } else {
        buffer.codec == nullptr ? read_raw_bytes(node, buffer, job) : read_tensors(node, buffer, job, tensors);
    }
    if (buffer.codec && buffer.codec->row_major && !node["pages"]) {  // a kernel needs a whole row of tiles at once
        buffer.pages = std::min(buffer.pages * TileGrid(buffer.shape, buffer.codec->tile).tile_columns, kMaxPages);
    }
    read_distribution(node, job, buffer);
    return buffer;
}

}  // namespace

void read_buffers(const Node& node, Job& job) {
    TensorsByPath tensors;
    for (const Node& member : node.members()) {
        if (!member) {
            continue;
        }
        Buffer buffer = read_buffer(member, job, tensors);
        for (const Buffer& other : job.buffers) {
            if (other.is_output && buffer.is_output && other.name == buffer.name) {
                member.fail("an earlier kernel has an output of this name, and each needs a file of its own");
            }
            if (!job.is_from_elf() && other.kernel == buffer.kernel && other.cb == buffer.cb) {
                member["cb"].fail(fmt::format("circular buffer {} already belongs to \"{}\"", buffer.cb, other.name));
            }
        }
        job.buffers.push_back(std::move(buffer));
    }
}

}  // namespace tilesim

#include "sim/run/pages.h"

#include <cstring>

namespace tilesim {

namespace {

constexpr size_t kBatchBytes = 64 << 10;
constexpr size_t kPartCells = 128 << 10;

// How many pages one access to the device takes.
size_t batch_of(const Placement& placement) {
    const size_t page_bytes = placement.buffer->page_bytes();
    const size_t most = std::clamp<size_t>(kBatchBytes / page_bytes, 1, placement.buffer->page_count());
    return placement.stride == page_bytes ? most : 1;
}

class PageReader {
public:
    PageReader(const Placement& placement, Device& device)
        : placement_(placement), device_(device), bytes_(batch_ * page_bytes_), runs_(placement.buffer->page_count()) {
        for (const PageRun& run : placement.runs) {
            for (size_t at = 0; at < run.count; ++at) {
                runs_[run.first + at * run.step] = &run;
            }
        }
    }

    // Calls `action(page, bytes)` once for each of these pages, in the order that suits the device. No page comes
    // twice.
    template <typename Action>
    void read(size_t first, size_t end, const Action& action) {
        for (size_t page = first; page < end; ++page) {
            const PageRun* run = runs_[page];
            size_t count = 0;
            for (size_t next = page; run != nullptr && count < batch_ && next < end && runs_[next] == run;
                 next += run->step, ++count) {
                runs_[next] = nullptr;
            }
            if (count != 0) {
                device_.read(run->tile, run->address + run->place_of(page) * placement_.stride,
                             std::span(bytes_).first(count * page_bytes_));
            }
            for (size_t at = 0; at < count; ++at) {
                action(page + at * run->step, &bytes_[at * page_bytes_]);
            }
        }
    }

private:
    const Placement& placement_;
    Device& device_;
    const size_t page_bytes_ = placement_.buffer->page_bytes();
    const size_t batch_ = batch_of(placement_);
    std::vector<std::byte> bytes_;
    std::vector<const PageRun*> runs_;  // by page, until it has been read
};

// A part is some rows of tiles of one matrix.
void hand_over(const Buffer& buffer, PageReader& pages, const OutputTaker& take_output) {
    const TileCodec& codec = *buffer.codec;
    const TileGrid grid(buffer.shape, codec.tile);
    const size_t most_rows = std::max<size_t>(1, kPartCells / codec.tile.rows / grid.columns) * codec.tile.rows;
    Tensor part({std::min(most_rows, grid.rows), grid.columns}, codec.element);
    size_t first = 0;
    take_output(buffer, [&]() -> std::span<const float> {
        if (first == grid.tiles) {
            return {};
        }
        const size_t top = first / grid.tile_columns % grid.tile_rows * codec.tile.rows;
        const Shape shape{std::min(most_rows, grid.rows - top), grid.columns};
        const size_t end = first + TileGrid(shape, codec.tile).tiles;
        pages.read(first, end,
                   [&](size_t page, const std::byte* bytes) { decode_tile(bytes, codec, page - first, part); });
        first = end;
        return part.values().first(count_elements(shape));
    });
}

}  // namespace

void write_input(const Placement& placement, Device& device) {
    const Buffer& buffer = *placement.buffer;
    const size_t page_bytes = buffer.page_bytes();
    const size_t batch = batch_of(placement);
    std::vector<std::byte> bytes(batch * page_bytes);
    for (const PageRun& run : placement.runs) {
        for (size_t first = 0; first < run.count; first += batch) {
            const size_t count = std::min(batch, run.count - first);
            for (size_t at = 0; at < count; ++at) {
                const size_t page = run.first + (first + at) * run.step;
                if (buffer.raw_input) {
                    std::memcpy(&bytes[at * page_bytes], buffer.raw_input->data() + page * page_bytes, page_bytes);
                } else {
                    buffer.encode_input(page, buffer.pad, &bytes[at * page_bytes]);
                }
            }
            device.write(run.tile, run.address + first * placement.stride, std::span(bytes).first(count * page_bytes));
        }
    }
}

Output read_output(const Placement& placement, Device& device, const OutputTaker& take_output) {
    const Buffer& buffer = *placement.buffer;
    PageReader pages(placement, device);
    Output output{.name = buffer.name, .shape = buffer.shape, .is_raw = buffer.codec == nullptr};
    if (output.is_raw) {
        output.raw_bytes.resize(buffer.shape[0]);
        pages.read(0, buffer.page_count(), [&](size_t page, const std::byte* bytes) {
            std::memcpy(&output.raw_bytes[page * buffer.page_bytes()], bytes, buffer.page_bytes());
        });
    } else if (take_output && !buffer.expect) {
        hand_over(buffer, pages, take_output);
    } else {
        Tensor& tensor = output.tensor.emplace(buffer.shape, buffer.codec->element);
        pages.read(0, buffer.page_count(),
                   [&](size_t page, const std::byte* bytes) { decode_tile(bytes, *buffer.codec, page, tensor); });
    }
    if (buffer.expect) {
        output.comparison = compare(output.tensor ? *output.tensor : tensor_of_bytes(output.raw_bytes), *buffer.expect,
                                    buffer.tolerance);
    }
    return output;
}

}  // namespace tilesim

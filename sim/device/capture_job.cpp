// Writes a capture down as a job.
#include <fmt/format.h>
#include <libelf.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <set>

#include "sim/device/capture.h"
#include "sim/device/descriptor_text.h"
#include "sim/device/worker_view.h"
#include "sim/job/files.h"
#include "sim/job/tile_codecs.h"
#include "sim/job/worker_names.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kData = "capture";
constexpr const char* kMemoryFile = "capture/memory.bin";

std::string hex(uint64_t number) { return fmt::format("{:#x}", number); }

std::string_view contents_of(const ElfFile& file) {
    size_t size = 0;
    const char* bytes = elf_rawfile(file.handle(), &size);
    return {bytes, size};
}

std::string whole_l1(const std::vector<Excerpt>& images, size_t bytes) {
    std::string l1(bytes, '\0');
    for (const Excerpt& image : images) {
        l1.replace(image.address, image.bytes.size(), image.bytes);
    }
    return l1;
}

}  // namespace

class Capture::JobWriter {
public:
    JobWriter(const Capture& capture, fs::path folder) : capture_(capture), folder_(std::move(folder)) {}

    void write(bool has_finished, const std::vector<std::string>& allowed_rules) {
        create_folder(folder_ / kData);
        std::ranges::for_each(capture_.footprint_.inputs(), [this](const Excerpt& image) { add_image(image); });
        std::ranges::for_each(capture_.workers_, [&](const Worker& worker) { add_worker(worker, has_finished); });
        if (has_finished) {
            add_outputs();
        }
        write_atomically(folder_ / kMemoryFile, {memory_bytes_});
        Json job{{"chip", capture_.spec_.name},
                 {"soc_descriptor", save("soc_descriptor.yaml", soc_descriptor_text(capture_.spec_))},
                 {"groups", groups_},
                 {"memory", memory_}};
        if (capture_.spec_.translates_coordinates) {
            job["translates_coordinates"] = true;
        }
        if (!allowed_rules.empty()) {
            job["expect_findings"] = allowed_rules;
        }
        write_atomically(folder_ / kCapturedJobName, {job.dump(1, ' ', false, Json::error_handler_t::replace), "\n"});
    }

private:
    std::string save(const std::string& name, std::string_view bytes) const {
        write_atomically(folder_ / kData / name, {bytes});
        return fmt::format("{}/{}", kData, name);
    }

    void add_image(const Excerpt& image) {
        memory_.push_back({{"at", place_name(image.place)},
                           {"address", hex(image.address)},
                           {"file", kMemoryFile},
                           {"offset", memory_bytes_.size()},
                           {"bytes", image.bytes.size()}});
        memory_bytes_ += image.bytes;
    }

    // The cache may be cleared or rebuilt, so the job keeps copies.
    Json symbols_of(const WorkerCode& code) {
        Json symbols = Json::array();
        for (const LoadedProgram& program : code.programs) {
            const auto [copy, is_new] = copies_.try_emplace(program.file->path());
            if (is_new) {
                const std::string name =
                    fmt::format("{}.{}.{}.elf", program.kernel.empty() ? "firmware" : program.kernel,
                                name_of(program.core), copies_.size());
                copy->second = save(name, contents_of(*program.file));
            }
            symbols.push_back({{"core", name_of(program.core)}, {"file", copy->second}});
            symbols.back().update(program.kernel.empty() ? Json{{"firmware", true}} : Json{{"shift", program.shift}});
        }
        return symbols;
    }

    // Without a go message, a core's last store says that it is done. The word must not say so from the start.
    Json done_words_of(const Worker& worker, bool has_finished) {
        if (worker.record.done) {
            return {{{"address", hex(worker.record.done->address)}, {"value", worker.record.done->value}}};
        }
        const WorkerView view(capture_.chip_, worker.record.place);
        std::set<uint32_t> addresses;
        for (const auto& [core, address] : worker.last_stores) {
            addresses.insert(address);
        }
        Json words = Json::array();
        if (!has_finished) {  // any word will do that keeps another value
            const uint32_t last = capture_.spec_.l1_bytes - 4;
            return {{{"address", hex(last)}, {"value", view.word(last) ^ 0xD0D0D0D0}}};
        }
        const std::string before = whole_l1(worker.l1, capture_.spec_.l1_bytes);
        for (const uint32_t address : addresses) {
            words.push_back({{"address", hex(address)}, {"value", view.word(address)}});
            if (std::memcmp(&before[address], &view.l1()[address], 4) == 0) {
                memory_.push_back({{"at", place_name(worker.record.place)},
                                   {"address", hex(address)},
                                   {"words", Json::array({~view.word(address)})}});
            }
        }
        return words;
    }

    void add_worker(const Worker& worker, bool has_finished) {
        const std::string place = place_name(worker.record.place);
        std::ranges::for_each(worker.l1, [this](const Excerpt& image) { add_image(image); });
        Json elf{{"done", done_words_of(worker, has_finished)}};
        for (const Buffer& buffer : worker.table.buffers) {
            elf["first_buffer_stream"] = worker.table.first_stream;
            elf["circular_buffers"].push_back({{"cb", buffer.cb},
                                               {"address", hex(buffer.address)},
                                               {"page_bytes", buffer.stride},
                                               {"pages", buffer.pages}});
        }
        const auto [entry, is_new] = group_of_.try_emplace({worker.code.get(), elf.dump()}, groups_.size());
        if (is_new) {
            const std::vector<std::string> kernels = worker.code->kernels();
            std::string name = kernels.empty() ? "group" : kernels.front();
            name += uses_of_name_[name]++ == 0 ? "" : fmt::format("_{}", groups_.size() + 1);
            elf["symbols"] = symbols_of(*worker.code);
            groups_.push_back({{"name", name}, {"cores", Json::array()}, {"elf", elf}});
        }
        groups_[entry->second]["cores"].push_back(place);
        groups_[entry->second]["elf"]["state"][place] = save(place + ".state", worker.state);
    }

    void add_output(std::string_view kind, Coordinate place, uint64_t address, uint64_t bytes) {
        const std::string name = fmt::format("{}_{}_{}_{:x}", kind, place.x, place.y, address);
        groups_[0]["buffers"][name] = {
            {"output", true},
            {"format", "raw"},
            {"banks", Json::array({place_name(place)})},
            {"address", hex(address)},
            {"expect", save(name + ".bin", read_bytes(capture_.chip_, place, address, bytes))}};
    }

    // Bytes between the first and the last that were written are expected too, once the job has them.
    void add_outputs_in(const Footprint::Memory& memory) {
        constexpr uint64_t kWidestGap = 64 << 10;
        Ranges joined = memory.written;
        Ranges gaps(hull(memory.written));
        gaps -= memory.written;
        for (const auto& gap : gaps) {
            if (length(gap) <= kWidestGap) {
                joined += gap;
                add_image(
                    {memory.place, first(gap), read_bytes(capture_.chip_, memory.place, first(gap), length(gap))});
            }
        }
        for (const auto& range : joined) {
            add_output(memory.is_dram ? "dram" : "l1", memory.place, first(range), length(range));
        }
    }

    // Below the end of tt-metal's code lie only mailboxes and arguments. Other programs may keep clock readings
    // anywhere.
    void add_outputs_in(const Worker& worker) {
        const Coordinate place = worker.record.place;
        if (!worker.record.done && !worker.packed.empty()) {
            add_outputs_in({.place = place, .written = worker.packed});
            return;
        }
        const std::string before = whole_l1(worker.l1, capture_.spec_.l1_bytes);
        const std::string after = read_bytes(capture_.chip_, place, 0, before.size());
        Footprint::Memory changed{.place = place};
        constexpr size_t kLine = 16;
        for (size_t at = (worker.record.done ? worker.code->end + kLine - 1 : 0) / kLine * kLine; at < before.size();
             at += kLine) {
            if (before.compare(at, kLine, after, at, kLine) != 0) {
                changed.written.add(changed.written.end(), Ranges::interval_type::right_open(at, at + kLine));
            }
        }
        add_outputs_in(changed);
    }

    void add_outputs() {
        for (const Footprint::Memory& memory : capture_.footprint_.memories()) {
            add_outputs_in(memory);
        }
        if (capture_.footprint_.first_dram_write_bytes() != 0) {
            add_tensor();
            return;
        }
        std::ranges::for_each(capture_.workers_, [this](const Worker& worker) { add_outputs_in(worker); });
    }

    // Shows the output as a column of tiles, if it looks like a tensor that tt-metal has dealt out over the channels.
    void add_tensor() {
        const size_t page = capture_.footprint_.first_dram_write_bytes();
        Json banks = Json::array();
        std::optional<uint64_t> address;
        uint64_t bytes = 0;
        for (const Footprint::Memory& memory : capture_.footprint_.memories()) {
            if (memory.is_dram && !memory.written.empty()) {
                if (memory.written.iterative_size() != 1 ||
                    address.value_or(first(memory.written)) != first(memory.written)) {
                    return;
                }
                address = first(memory.written);
                bytes += length(memory.written);
                banks.push_back(place_name(memory.place));
            }
        }
        const auto packs =
            std::ranges::find_if(capture_.workers_, [](const Worker& each) { return !each.packed.empty(); });
        if (packs == capture_.workers_.end() || bytes % page != 0) {
            return;
        }
        const DataFormat format = WorkerView(capture_.chip_, packs->record.place).packed_format();
        const auto codec = std::ranges::find(format_codecs(), format, &FormatCodec::format);
        if (const TileShape tile; codec != format_codecs().end() && codec->bytes_of(tile) == page) {
            groups_[0]["buffers"]["out"] = {{"output", true},
                                            {"format", codec->name},
                                            {"shape", {bytes / page * tile.rows, tile.columns}},
                                            {"banks", banks},
                                            {"address", hex(address.value_or(0))}};
        }
    }

    const Capture& capture_;
    fs::path folder_;
    Json groups_ = Json::array();
    Json memory_ = Json::array();
    std::string memory_bytes_;
    std::map<fs::path, std::string> copies_;
    std::map<std::pair<const WorkerCode*, std::string>, size_t> group_of_;
    std::map<std::string, unsigned> uses_of_name_;
};

void Capture::write(const fs::path& folder, bool has_finished, const std::vector<std::string>& allowed_rules) {
    JobWriter(*this, folder).write(has_finished, allowed_rules);
}

}  // namespace tilesim

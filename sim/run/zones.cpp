#include "sim/run/zones.h"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <charconv>

#include "firmware/launch_message.h"
#include "firmware/zone_log.h"
#include "models/riscv/riscv_core.h"

namespace tilesim {

namespace {

constexpr size_t kZonesKept = 100'000;

Zone zone_named(std::string name, std::string file, std::string_view line) {
    Zone zone{.name = std::move(name), .source = {.file = std::move(file)}};
    std::from_chars(line.data(), line.data() + line.size(), zone.source.line);
    zone.source.in_kernel = zone.source.line != 0;
    return zone;
}

// One core's zones. A kernel can overwrite what is read here, so nothing in it is trusted.
class ZoneReader {
public:
    ZoneReader(const Stage& stage, Core core, Device& device, const ChipSpec& chip, Cycle launched, Cycle now)
        : stage_(stage),
          core_(core),
          program_(*stage.programs[static_cast<size_t>(core)]),
          device_(device),
          chip_(chip),
          launched_(launched),
          now_(now) {}

    void read_kernel_span() {
        const auto status = read_value<firmware::LaunchStatus>(device_, stage_.plan.worker, firmware::status_address);
        const auto cycle = [](firmware::WallClock clock) { return uint64_t{clock.high} << 32 | clock.low; };
        const auto& [start, end] = status.threads[thread_of(core_)];
        if (cycle(start) != 0) {
            zones.push_back(
                {.name = "TRISC-KERNEL", .start = cycle(start), .end = cycle(end) == 0 ? now_ : cycle(end)});
        }
    }

    void read_log() {
        using firmware::Mark;
        const uint32_t marks = local_word("tilesim_zone_state");
        const uint32_t log = program_.address_of("__zone_log").value_or(0);
        const uint32_t room = program_.address_of("__zone_log_spare").value_or(log) - log;
        const uint32_t kept = std::min<uint32_t>(marks, room / sizeof(firmware::ZoneRecord));
        dropped = marks - kept;
        Cycle clock = launched_;
        for (const auto& record : l1<firmware::ZoneRecord>(log, kept)) {
            Zone zone = site_at(record.head % (1U << firmware::mark_shift));
            zone.start = zone.end = clock = next_reading(clock, record.clock);
            zone.data = uint64_t{record.high} << 32 | record.low;
            switch (static_cast<Mark>(record.head >> firmware::mark_shift)) {
                case Mark::Open: zone.end = now_, zone.data = 0; break;
                case Mark::Closed: zone.end = next_reading(clock, record.low), zone.data = 0; break;
                case Mark::Data: zone.kind = Zone::Kind::Data; break;
                case Mark::Event: zone.kind = Zone::Kind::Event; break;
                case Mark::Total: zone.kind = Zone::Kind::Total; break;
            }
            zones.push_back(std::move(zone));
        }
    }

    // tt-llk's tests keep a buffer for each thread. An entry has its type and its marker's hash above the clock's high
    // bits, and then the clock's low word.
    void read_llk_buffer() {
        enum Type : uint32_t { kEvent = 8, kData, kStart, kEnd };
        constexpr uint32_t kWords = 1024;
        const uint32_t buffers = local_word("_ZN12llk_profiler6bufferE");
        if (buffers == 0) {
            return;
        }
        std::map<uint32_t, Zone> markers = llk_markers();
        const auto words = l1<uint32_t>(buffers + uint64_t{thread_of(core_)} * kWords * 4, kWords);
        std::vector<size_t> open;
        for (size_t at = 0; at + 2 <= words.size() && words[at] >> 28 >= kEvent; at += 2) {
            const uint32_t type = words[at] >> 28;
            Zone zone = markers[words[at] >> 12 & 0xFFFF];
            zone.start = zone.end = uint64_t{words[at] & 0xFFF} << 32 | words[at + 1];
            if (type == kEnd) {
                if (!open.empty()) {
                    zones[open.back()].end = zone.end;
                    open.pop_back();
                }
                continue;
            }
            if (type == kStart) {
                zone.end = now_;
                open.push_back(zones.size());
            } else if (type == kData && at + 4 <= words.size()) {
                at += 2;
                zone.kind = Zone::Kind::Data;
                zone.data = uint64_t{words[at]} << 32 | words[at + 1];
            } else {
                zone.kind = Zone::Kind::Event;
            }
            zones.push_back(std::move(zone));
        }
    }

    std::vector<Zone> zones;
    uint64_t dropped = 0;

private:
    static Cycle next_reading(Cycle earlier, uint32_t low) { return earlier + (low - static_cast<uint32_t>(earlier)); }

    // 0 if the program has no such variable in its local RAM.
    uint32_t local_word(std::string_view symbol) const {
        const uint32_t offset = (program_.address_of(symbol).value_or(0) - RiscvCore::kLocalRamAddress) & ~3U;
        const CoreSpec& core = chip_.core(core_);
        return offset < core.local_ram_bytes
                   ? read_value<uint32_t>(device_, stage_.plan.worker, core.local_ram_window + offset)
                   : 0;
    }

    template <typename Value>
    std::vector<Value> l1(uint64_t address, uint64_t count) const {
        std::vector<Value> values(address + count * sizeof(Value) <= chip_.l1_bytes ? count : 0);
        if (!values.empty()) {
            device_.read(stage_.plan.worker, address, std::as_writable_bytes(std::span(values)));
        }
        return values;
    }

    Zone site_at(uint32_t address) const {
        for (const ElfFile::Chunk& chunk : program_.chunks()) {
            if (address - chunk.load_address < chunk.bytes.size()) {
                std::string_view rest = chunk.bytes.substr(address - chunk.load_address);
                std::array<std::string, 3> parts;
                for (std::string& part : parts) {
                    part = rest.substr(0, rest.find('\0'));
                    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
                }
                return zone_named(parts[0], parts[1], parts[2]);
            }
        }
        return {};
    }

    // Each is "LLK_PROFILER:file:line:name", and is known by its 32-bit FNV-1a hash, folded in half.
    std::map<uint32_t, Zone> llk_markers() const {
        std::map<uint32_t, Zone> markers;
        std::vector<std::string> texts;
        for (const ElfFile::Chunk& chunk : program_.chunks()) {
            if (chunk.name == kLlkMarkerSection) {
                boost::split(texts, chunk.bytes, [](char each) { return each == '\0'; });
            }
        }
        for (const std::string& text : texts) {
            uint32_t hash = 2166136261;
            for (const char each : text) {
                hash = (hash ^ static_cast<uint8_t>(each)) * 16777619;
            }
            std::vector<std::string> parts;
            if (boost::split(parts, text, [](char each) { return each == ':'; }).size() >= 4) {
                const size_t name = parts[0].size() + parts[1].size() + parts[2].size() + 3;
                markers[(hash ^ hash >> 16) & 0xFFFF] = zone_named(text.substr(name), parts[1], parts[2]);
            }
        }
        return markers;
    }

    const Stage& stage_;
    Core core_;
    const ElfFile& program_;
    Device& device_;
    const ChipSpec& chip_;
    Cycle launched_;
    Cycle now_;
};

// Returns how many the cores dropped.
uint64_t read_zones(const Stage& stage, Device& device, const ChipSpec& chip, Cycle launched, Cycle now,
                    std::vector<Zone>& zones) {
    uint64_t dropped = 0;
    for (const Core core : {Core::Brisc, Core::Ncrisc, Core::Trisc0, Core::Trisc1, Core::Trisc2}) {
        if (!stage.programs[static_cast<size_t>(core)]) {
            continue;
        }
        ZoneReader reader(stage, core, device, chip, launched, now);
        if (core != Core::Brisc && core != Core::Ncrisc) {
            stage.plan.has_firmware ? reader.read_kernel_span() : reader.read_llk_buffer();
        }
        reader.read_log();
        dropped += reader.dropped;
        for (Zone& zone : reader.zones) {
            zone.core = name_of(core);
            zone.kernel = stage.name;
            zone.worker = stage.plan.worker;
            zones.push_back(std::move(zone));
        }
    }
    return dropped;
}

}  // namespace

void add_zones(std::span<const Stage> stages, Device& device, const ChipSpec& chip, Cycle launched, Cycle now,
               RunResult& result) {
    std::vector<Zone> zones;
    for (const Stage& stage : stages) {
        result.zones_dropped += read_zones(stage, device, chip, launched, now, zones);
    }
    std::ranges::stable_sort(zones, {}, &Zone::start);
    const size_t kept = std::min(zones.size(), kZonesKept - result.zones.size());
    std::ranges::move(std::span(zones).first(kept), std::back_inserter(result.zones));
    result.zones_dropped += zones.size() - kept;
}

}  // namespace tilesim

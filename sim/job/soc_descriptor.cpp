#include "sim/job/soc_descriptor.h"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <map>

#include "models/spec/grid.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"

namespace tilesim {

namespace {

constexpr uint64_t kLargestFile = 1 << 20;
constexpr uint64_t kLargestDramChannel = uint64_t{1} << 32;

[[noreturn]] void fail_at(const std::string& file, const YAML::Mark& mark, std::string_view cause) {
    throw InputError(mark.is_null() ? fmt::format("{}: {}", file, cause)
                                    : fmt::format("{}:{}:{}: {}", file, mark.line + 1, mark.column + 1, cause));
}

// The host's libraries keep keys of their own in the file, so those that mean nothing here are passed over.
class Reader {
public:
    Reader(std::string file, const std::string& text) : file_(std::move(file)), root_(YAML::Load(text)) {}

    ChipSpec read() {
        ChipSpec chip = named_chip();
        const YAML::Node grid = member(root_, "grid");
        size_ = {static_cast<uint8_t>(number(grid, "x_size", 1, chip.grid_size.x)),
                 static_cast<uint8_t>(number(grid, "y_size", 1, chip.grid_size.y))};
        chip.grid_size = size_;
        read_workers(chip);
        chip.dram_ports.clear();
        for (const YAML::Node& channel : filled_list(member(root_, "dram"), "dram")) {
            chip.dram_ports.push_back(places(filled_list(channel, "a channel of dram"), "dram"));
        }
        chip.ethernet = places(root_["eth"], "eth");
        chip.pcie = places(root_["pcie"], "pcie");
        chip.arc = places(root_["arc"], "arc");
        for (const char* key : {"harvested_workers", "router_only"}) {
            places(root_[key], key);
        }
        // A host may use less L1 than there is.
        number(root_, "worker_l1_size", 1, chip.l1_bytes);
        if (!chip.ethernet.empty()) {
            number(root_, "eth_l1_size", 0, chip.ethernet_l1_bytes);
        }
        chip.dram_channel_bytes = number(root_, "dram_bank_size", 1, kLargestDramChannel);
        return chip;
    }

private:
    [[noreturn]] void fail(const YAML::Node& node, std::string_view cause) const { fail_at(file_, node.Mark(), cause); }

    YAML::Node member(const YAML::Node& map, const char* key) const {
        if (!map.IsMap() || !map[key]) {
            fail(map, fmt::format("the key {} is missing, which a soc descriptor needs", key));
        }
        return map[key];
    }

    uint64_t number(const YAML::Node& map, const char* key, uint64_t lowest, uint64_t highest) const {
        const YAML::Node node = member(map, key);
        const auto value = node.as<uint64_t>(UINT64_MAX);
        if (value < lowest || value > highest) {
            fail(node, fmt::format("{} must be a whole number from {} to {} on this chip", key, lowest, highest));
        }
        return value;
    }

    const ChipSpec& named_chip() const {
        const YAML::Node name = member(root_, "arch_name");
        for (const Arch arch : kArchs) {
            const std::string plain(name_of(arch));
            if (boost::iequals(name.Scalar(), plain) || boost::iequals(name.Scalar(), plain + "_b0")) {
                return chip_of(arch);
            }
        }
        fail(name, fmt::format("arch_name is \"{}\", and must be BLACKHOLE or WORMHOLE_B0", name.Scalar()));
    }

    void read_workers(ChipSpec& chip) {
        constexpr const char* kKey = "functional_workers";
        chip.workers = places(filled_list(member(root_, kKey), kKey), kKey);
        std::ranges::sort(chip.workers, {}, [](Coordinate place) { return std::pair(place.y, place.x); });
        if (!is_worker(chip, chip.worker)) {
            chip.worker = chip.workers.front();
        }
    }

    YAML::Node filled_list(const YAML::Node& node, std::string_view what) const {
        if (!node.IsSequence() || node.size() == 0) {
            fail(node, fmt::format("{} must be a list with at least one entry", what));
        }
        return node;
    }

    std::vector<Coordinate> places(const YAML::Node& list, std::string_view key) {
        std::vector<Coordinate> found;
        if (!list || list.IsNull()) {
            return found;
        }
        if (!list.IsSequence()) {
            fail(list, fmt::format("{} must be a list of places, such as [1-2, 2-2]", key));
        }
        for (const YAML::Node& entry : list) {
            const Coordinate at = found.emplace_back(place(entry, key));
            if (const auto [other, is_new] = taken_.emplace(std::pair(at.x, at.y), key); !is_new) {
                fail(entry, fmt::format("{}-{} is already listed under {}", at.x, at.y, other->second));
            }
        }
        return found;
    }

    Coordinate place(const YAML::Node& entry, std::string_view key) const {
        const std::string_view text = entry.Scalar();
        const size_t separator = text.find_first_of("-,xX");
        const auto axis = [&](std::string_view digits) {
            unsigned value = 0;
            const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
            if (separator == std::string_view::npos || error != std::errc() || end != digits.end()) {
                fail(entry, fmt::format("each entry of {} must be a place, such as 1-2", key));
            }
            return value;
        };
        const unsigned x = axis(text.substr(0, separator));
        const unsigned y = axis(text.substr(separator + 1));
        if (x >= size_.x || y >= size_.y) {
            fail(entry, fmt::format("{} lies outside the grid of {} by {}", text, size_.x, size_.y));
        }
        return {static_cast<uint8_t>(x), static_cast<uint8_t>(y)};
    }

    std::string file_;
    const YAML::Node root_;  // a node that is not const makes the keys that it is asked for
    Coordinate size_;
    std::map<std::pair<uint8_t, uint8_t>, std::string_view> taken_;
};

}  // namespace

ChipSpec read_soc_descriptor(const std::filesystem::path& path) {
    const std::string file = display_path(path);
    try {
        return Reader(file, read_file(path, kLargestFile)).read();
    } catch (const YAML::Exception& error) {
        fail_at(file, error.mark, "this is not valid YAML: " + error.msg);
    }
}

}  // namespace tilesim

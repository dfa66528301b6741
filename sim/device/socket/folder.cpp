#include "sim/device/socket/folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "models/spec/grid.h"
#include "sim/device/descriptor_text.h"
#include "sim/job/files.h"
#include "sim/job/input_error.h"
#include "sim/run/text.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

// The host is the one parent that has tt-metal's driver loaded. A shell that runs this by hand is never ended.
constexpr const char* kScript = R"sh(#!/bin/sh
# ttnn starts this when TT_METAL_SIMULATOR names its folder.
cd -P "$(dirname "$0")" && here=$PWD && cd - >/dev/null || exit 2
is_host() {{ grep -qs 'libdevice\.so' "/proc/$PPID/maps"; }}

# ttnn discards what its simulator prints.
if [ -n "$TILESIM_LOG" ]; then
    command exec >>"$TILESIM_LOG" 2>&1
elif is_host; then
    command exec >>"/proc/$PPID/fd/2" 2>&1
fi

"$here"/{program} serve "$here/{descriptor}" --starter "$PPID"{peer}
status=$?
if [ "$status" -ne 0 ] && is_host; then
    echo "tilesim: the simulator ended with status $status, so the host program is ended too"
    kill -KILL "$PPID"
fi
exit "$status"
)sh";

constexpr const char* kOtherKeys = R"(router_only: []
features:
  unpacker: {version: 2, inline_srca_trans_without_srca_trans_instr: true}
  math: {dst_size_alignment: 32768}
  packer: {version: 2}
  overlay: {version: 2}
)";

// tt-metal looks the grid up by product, by the axis of its dispatch cores and by the number of command queues.
constexpr const char* kCoreDescriptor = R"({product}:
  row: &queues
    1: &cores
      compute_with_storage_grid_range: {{start: [0, 0], end: [{last_column}, {last_row}]}}
      storage_cores: []
      dispatch_cores: []
      dispatch_core_type: tensix
    2: *cores
  col: *queues
)";

struct Vendor {
    std::string_view product;  // an unharvested chip
    std::vector<DramView> views;
    std::vector<DramView>
        peer_views;  // ttsim takes some ports only by their translated places, which 0.59 does not use
};

const Vendor& vendor_of(const ChipSpec& chip) {
    static const std::vector<DramView> wormhole_views = {{0, {2}, 0}, {0, {1}, 1}, {1, {0}, 0}, {1, {2}, 1},
                                                         {2, {1}, 0}, {2, {2}, 1}, {3, {0}, 0}, {3, {1}, 1},
                                                         {4, {2}, 0}, {4, {0}, 1}, {5, {0}, 0}, {5, {2}, 1}};
    static const PerArch<Vendor> vendors = {
        {"unharvested",
         {{0, {2}, 0}, {1, {2}, 0}, {2, {2}, 0}, {3, {2}, 0}, {4, {2}, 0}, {5, {2}, 0}, {6, {2}, 0}, {7, {2}, 0}},
         {{0, {0}, 0}, {0, {0}, 1}, {0, {0}, 2}, {0, {0}, 3}, {4, {0}, 0}, {4, {0}, 1}, {4, {0}, 2}, {4, {0}, 3}}},
        {"galaxy", wormhole_views, wormhole_views},
    };
    return vendors[chip.arch];
}

std::set<uint8_t> lines_of(const ChipSpec& chip, uint8_t Coordinate::*axis) {
    std::set<uint8_t> lines;
    for (const Coordinate worker : chip.workers) {
        lines.insert(worker.*axis);
    }
    return lines;
}

std::vector<Coordinate> workers_in(const ChipSpec& chip, GridSize grid) {
    const uint8_t last_x = *std::next(lines_of(chip, &Coordinate::x).begin(), static_cast<int>(grid.columns) - 1);
    const uint8_t last_y = *std::next(lines_of(chip, &Coordinate::y).begin(), static_cast<int>(grid.rows) - 1);
    std::vector<Coordinate> workers = chip.workers;
    std::erase_if(workers, [&](Coordinate worker) { return worker.x > last_x || worker.y > last_y; });
    return workers;
}

std::string soc_descriptor(ChipSpec chip, const std::vector<Coordinate>& workers, const std::vector<DramView>& views) {
    chip.workers = workers;
    chip.ethernet = chip.arc = chip.pcie = {};
    chip.ethernet_l1_bytes = 0;
    return "# For ttnn 0.59, which needs no Ethernet, ARC or PCIe tile of a simulator.\n" + soc_descriptor_text(chip) +
           dram_views_text(chip, views) + kOtherKeys;
}

// These are common names, and the folder may be a project's, or another simulator's.
void refuse_foreign_files(const fs::path& folder) {
    const std::string_view script = kScript;
    const std::string_view heading = script.substr(0, script.find("\ncd "));
    if (fs::exists(folder / "run.sh") && read_file(folder / "run.sh").starts_with(heading)) {
        return;
    }
    for (const char* name : {"run.sh", "soc_descriptor.yaml", "noc0_descriptor.yaml", "core_descriptor.yaml"}) {
        if (fs::exists(fs::symlink_status(folder / name))) {
            throw InputError(fmt::format("{}: tilesim did not write this, and will not replace it; name another folder",
                                         display_path(folder / name)));
        }
    }
}

}  // namespace

GridSize whole_grid(const ChipSpec& chip) {
    return {lines_of(chip, &Coordinate::x).size(), lines_of(chip, &Coordinate::y).size()};
}

void prepare_folder(const fs::path& folder, const ChipSpec& chip, GridSize grid, const fs::path& peer) {
    const Vendor& vendor = vendor_of(chip);
    create_folder(folder);
    refuse_foreign_files(folder);
    const std::vector<DramView>& views = peer.empty() ? vendor.views : vendor.peer_views;
    const std::vector<Coordinate> workers = workers_in(chip, grid);
    // The host translates nothing for a simulator, yet its kernels need translated places. So it is given those.
    std::vector<Coordinate> translated = workers;
    for (Coordinate& worker : translated) {
        worker = translated_coordinates(chip, worker);
    }
    const char* descriptor = translated == workers ? "soc_descriptor.yaml" : "noc0_descriptor.yaml";
    // The script comes first, as it marks the folder as ours. Its path is relative, so that a tree can move.
    const fs::path program = fs::relative("/proc/self/exe", folder);
    write_atomically(folder / "run.sh",
                     {fmt::format(fmt::runtime(kScript), fmt::arg("program", shell_word(program)),
                                  fmt::arg("descriptor", descriptor),
                                  fmt::arg("peer", peer.empty() ? "" : " --peer " + shell_word(fs::absolute(peer))))});
    fs::permissions(folder / "run.sh", fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
    write_atomically(folder / "soc_descriptor.yaml", {soc_descriptor(chip, translated, views)});
    write_atomically(folder / descriptor, {soc_descriptor(chip, workers, views)});
    write_atomically(folder / "core_descriptor.yaml",
                     {fmt::format(fmt::runtime(kCoreDescriptor), fmt::arg("product", vendor.product),
                                  fmt::arg("last_column", grid.columns - 1), fmt::arg("last_row", grid.rows - 1))});
}

}  // namespace tilesim

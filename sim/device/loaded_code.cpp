#include "sim/device/loaded_code.h"

#include <algorithm>
#include <cstring>

#include "models/isa/riscv.h"
#include "sim/job/names.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr size_t kMostImageBytes = 512 << 10;
constexpr size_t kMostRecent = 64;

// Tensors can pass for Tensix instructions, but hardly for a run of instructions of which most are RISC-V's own.
bool looks_like_code(std::span<const uint8_t> bytes) {
    constexpr size_t kLeastWords = 2;
    constexpr size_t kSampleWords = 16;
    const size_t words = std::min(kSampleWords, bytes.size() / 4);
    std::array<uint32_t, kSampleWords> sample{};
    std::memcpy(sample.data(), bytes.data(), 4 * words);
    const auto is_plain = [](uint32_t word) {
        const RiscvOp op = decode_riscv(word).op;
        return op != RiscvOp::Tensix && op != RiscvOp::Unknown && word > 0xFF;
    };
    return words >= kLeastWords && bytes.size() <= kMostImageBytes && is_plain(sample[0]) &&
           2 * static_cast<size_t>(std::count_if(sample.begin(), sample.begin() + words, is_plain)) > words;
}

// tt-metal names a file after its core, and tt-llk after its thread. Any other may run anywhere.
std::vector<Core> cores_of(const fs::path& file) {
    const Names names{"brisc", "trisc0", "trisc1", "trisc2", "ncrisc", "", "unpack", "math", "pack"};
    if (const std::optional<size_t> index = find_name(file.stem().string(), names)) {
        return {static_cast<Core>(*index % kCoreCount)};
    }
    return {Core::Brisc, Core::Trisc0, Core::Trisc1, Core::Trisc2, Core::Ncrisc};
}

// The layouts are firmware/CORE/CORE.elf, kernels/NAME/HASH/CORE/CORE.elf and NAME/HASH/elf/THREAD.elf.
std::string kernel_name(const fs::path& file) {
    const fs::path folder = file.parent_path();
    const fs::path above = folder.parent_path().filename();
    if (cores_of(file).size() != 1) {
        return file.stem();
    }
    if (above == "firmware" || above == "shared") {
        return "";
    }
    const bool is_cached = folder.filename() == file.stem() || folder.filename() == "elf";
    return is_cached ? folder.parent_path().parent_path().stem() : folder.filename();
}

bool is_compute_kernel(const fs::path& file) {
    const Core core = cores_of(file).front();
    return core != Core::Brisc && core != Core::Ncrisc && !kernel_name(file).empty();
}

// The file for the core of `like`, from the same build as `file`.
fs::path built_beside(const fs::path& file, const fs::path& like) {
    const fs::path folder = file.parent_path();
    return (folder.filename() == file.stem() ? folder.parent_path() / like.stem() : folder) / like.filename();
}

}  // namespace

std::vector<std::string> WorkerCode::kernels() const {
    std::vector<std::string> names;
    for (const Core core : {Core::Trisc1, Core::Trisc0, Core::Trisc2, Core::Ncrisc, Core::Brisc}) {
        for (const LoadedProgram& program : programs) {
            if (program.core == core && !program.kernel.empty() && std::ranges::count(names, program.kernel) == 0) {
                names.push_back(program.kernel);
            }
        }
    }
    return names;
}

bool WorkerCode::lacks_source_lines() const {
    return std::ranges::any_of(programs, [](const LoadedProgram& program) {
        return !program.kernel.empty() && !program.file->address_of(".debug_line");
    });
}

void LoadedCode::note_write(Coordinate worker, uint32_t address, std::span<const uint8_t> bytes) {
    std::vector<Load>& loads = workers_[{worker.x, worker.y}];
    std::erase_if(loads, [&](const Load& load) {
        return address < load.address + load.bytes && load.address < address + bytes.size();
    });
    if (looks_like_code(bytes)) {
        const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        const auto [entry, is_new] = images_.try_emplace(std::hash<std::string_view>()(text));
        if (is_new) {
            entry->second.bytes = text;
        }
        std::erase_if(loads, [](const Load& load) { return load.is_spent; });
        loads.push_back({address, static_cast<uint32_t>(bytes.size()), entry->first});
    }
}

ElfIndex::Match LoadedCode::match_of(Image& image) {
    if (image.file) {
        return image.file->empty() ? ElfIndex::Match() : ElfIndex::match(*image.file, image.bytes);
    }
    ElfIndex::Match match = index_.find(image.bytes);
    image.file = match.file ? match.file->path() : fs::path();
    image.is_firmware = match.file && kernel_name(*image.file).empty();
    return match;
}

// Many compute kernels unpack or pack with the same bytes. Only all three threads together tell which one this is.
void LoadedCode::prefer_one_build(const std::vector<Load>& loads, std::vector<ElfIndex::Match>& matches) const {
    std::vector<size_t> threads;
    for (size_t index = 0; index < loads.size(); ++index) {
        if (matches[index].file && is_compute_kernel(matches[index].file->path())) {
            threads.push_back(index);
        }
    }
    for (const size_t leader : threads) {
        std::vector<ElfIndex::Match> trial = matches;
        const auto agrees = [&](size_t index) {
            const fs::path& own = matches[index].file->path();
            if (const fs::path other = built_beside(matches[leader].file->path(), own); other != own) {
                trial[index] = ElfIndex::match(other, images_.at(loads[index].image).bytes);
            }
            return trial[index].file != nullptr;
        };
        if (std::ranges::all_of(threads, agrees)) {
            matches = std::move(trial);
            return;
        }
    }
}

std::shared_ptr<const WorkerCode> LoadedCode::code_of(Coordinate worker) {
    const std::vector<Load>& loads = workers_[{worker.x, worker.y}];
    std::vector<size_t> key;
    for (const Load& load : loads) {
        key.insert(key.end(), {load.image, load.address});
    }
    if (recent_.size() >= kMostRecent && !recent_.contains(key)) {
        recent_.clear();
    }
    std::shared_ptr<const WorkerCode>& code = recent_[key];
    return code ? code : code = assemble(loads);
}

void LoadedCode::end_launch(Coordinate worker) {
    for (Load& load : workers_[{worker.x, worker.y}]) {
        load.is_spent = !images_.at(load.image).is_firmware;
    }
}

std::shared_ptr<const WorkerCode> LoadedCode::assemble(const std::vector<Load>& loads) {
    auto code = std::make_shared<WorkerCode>();
    std::vector<ElfIndex::Match> matches;
    for (const Load& load : loads) {
        code->end = std::max(code->end, load.address + load.bytes);
        matches.push_back(match_of(images_.at(load.image)));
    }
    prefer_one_build(loads, matches);
    for (size_t index = 0; index < loads.size(); ++index) {
        const ElfIndex::Match& match = matches[index];
        // Code that is linked outside L1 is copied there before it runs.
        const uint32_t shift = match.link_address < l1_bytes_ ? loads[index].address - match.link_address : 0;
        for (const Core core : match.file ? cores_of(match.file->path()) : std::vector<Core>()) {
            const auto is_same = [&](const LoadedProgram& each) {
                return each.core == core && each.file->path() == match.file->path() && each.shift == shift;
            };
            if (std::ranges::none_of(code->programs, is_same)) {  // a file may come in several sections
                code->programs.push_back({core, match.file, shift, kernel_name(match.file->path())});
            }
        }
    }
    for (const LoadedProgram& program : code->programs) {
        const auto is_firmware = [](const std::string&) { return false; };
        code->sources.add(program.core, program.file, program.kernel.empty() ? is_firmware : SourceMap::FileFilter(),
                          program.shift);
    }
    return code;
}

}  // namespace tilesim

#include "sim/device/loaded_code.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "models/isa/riscv.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"

namespace tilesim {

namespace fs = std::filesystem;

namespace {

constexpr size_t kMostImageBytes = 512 << 10;
constexpr size_t kMostRecent = 256;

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

std::shared_ptr<const ElfFile> LoadedCode::file_of(Image& image) {
    std::shared_ptr<const ElfFile> file = image.open.lock();
    if (!image.bytes.empty()) {
        const ElfIndex::Match match = index_.find(std::exchange(image.bytes, {}));
        file = match.file;
        image.file = file ? file->path() : fs::path();
        image.link_address = match.link_address;
        image.is_firmware = file && kernel_name(image.file).empty();
    } else if (!file && !image.file.empty()) {
        try {
            file = std::make_shared<const ElfFile>(image.file);
        } catch (const InputError&) {  // the cache was cleared
            image.file.clear();
        }
    }
    image.open = file;
    return file;
}

std::shared_ptr<const WorkerCode> LoadedCode::code_of(Coordinate worker) {
    const std::vector<Load>& loads = workers_[{worker.x, worker.y}];
    if (recent_.size() > kMostRecent) {
        recent_.erase(recent_.begin());
    }
    std::shared_ptr<const WorkerCode>& code = recent_[loads];
    return code ? code : code = assemble(loads);
}

void LoadedCode::end_launch(Coordinate worker) {
    for (Load& load : workers_[{worker.x, worker.y}]) {
        load.is_spent = !images_.at(load.image).is_firmware;
    }
}

std::shared_ptr<const WorkerCode> LoadedCode::assemble(const std::vector<Load>& loads) {
    auto code = std::make_shared<WorkerCode>();
    for (const Load& load : loads) {
        code->end = std::max(code->end, load.address + load.bytes);
        Image& image = images_.at(load.image);
        const std::shared_ptr<const ElfFile> file = file_of(image);
        // Code that is linked outside L1 is copied there before it runs.
        const uint32_t shift = image.link_address < l1_bytes_ ? load.address - image.link_address : 0;
        for (const Core core : file ? cores_of(image.file) : std::vector<Core>()) {
            const auto is_same = [&](const LoadedProgram& each) {
                return each.core == core && each.file->path() == image.file && each.shift == shift;
            };
            if (std::ranges::none_of(code->programs, is_same)) {  // a file may come in several sections
                code->programs.push_back({core, file, shift, kernel_name(image.file)});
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

#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/spec/chip_spec.h"
#include "sim/job/compare.h"
#include "sim/job/delay.h"
#include "sim/job/tensor.h"
#include "sim/job/tiles.h"
#include "sim/trace/trace_options.h"

namespace tilesim {

// A tt-metal tree and the compiler that goes with it. All paths here and in KernelSource are absolute.
struct Vendor {
    std::filesystem::path tree;
    std::filesystem::path sfpi;
    std::filesystem::path compiler;
    bool asserts = true;
};

// A number, or the address of the tensor at this place in Job::buffers.
struct RuntimeArgument {
    uint32_t value = 0;
    std::optional<size_t> buffer;
};

struct KernelSource {
    std::filesystem::path source;
    std::map<std::string, std::string> defines;
    std::vector<uint32_t> compile_args;
    std::vector<RuntimeArgument> runtime_args;
    std::vector<RuntimeArgument> common_runtime_args;
    std::vector<std::filesystem::path> include_dirs;
};

// A compute kernel and what runs beside it. It is built on llk/, unless the job names the vendor's toolchain.
struct Compute : KernelSource {
    std::string name;  // empty unless the job has `kernels`
    std::string math_fidelity = "HiFi4";
    bool fp32_dest_acc_en = false;
    bool dst_full_sync_en = false;

    std::optional<Vendor> vendor;  // the rest need this
    bool math_approx_mode = false;
    bool bfp8_pack_precise = false;
    std::optional<KernelSource> reader;
    std::optional<KernelSource> writer;
};

// Each `origin` below says where the value stands in the job file, for messages.
struct ElfAddress {
    std::variant<uint32_t, std::string> where;  // an address, or the name of a symbol or section
    std::string origin;
};

struct ElfProgram {
    std::filesystem::path file;
    std::optional<ElfAddress> entry;
    std::map<std::string, ElfAddress> place;  // by section name
    bool released = false;
    std::string origin;
};

struct RawWrite {
    uint32_t address;
    std::string bytes;
    std::string origin;
};

struct DoneWord {
    uint32_t address;
    uint32_t value;
    std::string origin;
};

// Programs built elsewhere, which run with no firmware of ours.
struct ElfLaunch {
    std::array<std::optional<ElfProgram>, kCoreCount> programs;  // by Core
    std::vector<RawWrite> writes;
    std::vector<DoneWord> done;
};

enum class Memory : uint8_t { Dram, L1 };

struct Buffer {
    std::string name;
    std::string origin;
    std::shared_ptr<const TileCodec> codec;  // null for raw bytes

    // With `compute`.
    size_t kernel = 0;           // its place in Job::kernels
    std::optional<size_t> from;  // the place in Job::buffers of an earlier kernel's output, which is fed in
    unsigned cb = 0;
    unsigned pages = 2;
    Memory memory = Memory::Dram;
    bool unpack_to_dest = false;

    // With `elf`.
    uint32_t address = 0;
    uint32_t stride = 0;

    Shape shape;  // for raw bytes, their count
    std::optional<Tensor> input;
    std::optional<double> fill;
    std::optional<std::string> raw_input;
    Pad pad;

    bool is_output = false;
    std::optional<Tensor> expect;                // raw bytes count as one value each
    std::shared_ptr<const Reduction> reduction;  // that gave `expect`, if no file did
    Tolerance tolerance;

    bool is_loaded() const { return input || fill || raw_input; }  // by the host
    bool is_input() const { return is_loaded() || from; }
    size_t tiles() const { return TileGrid(shape, codec->tile).tiles; }
    void encode_input(size_t tile, Pad padding, std::byte* bytes) const;  // from `input` or `fill`
};

// Which state checks run. With Auto, a failed job runs again with all of them.
enum class Checks : uint8_t { Auto, All, Quick, None };

struct Job {
    std::filesystem::path file;
    std::shared_ptr<const ChipSpec> chip;  // with the job's changes to its timing
    std::vector<Compute> kernels;          // in the order in which they run; a job has these or `elf`
    std::optional<ElfLaunch> elf;
    std::vector<Buffer> buffers;  // of all kernels
    std::optional<uint64_t> max_cycles;
    std::vector<Delay> delays;
    std::vector<std::string> expect_findings;  // rule ids
    Checks checks = Checks::Auto;
    TraceOptions trace;
    std::vector<std::filesystem::path> input_files;  // a run never overwrites these

    std::vector<Buffer> buffers_of(size_t kernel) const;
};

// Reads and checks a job with its tensors, after applying overrides of the form PATH=VALUE. Throws InputError.
Job read_job(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

}  // namespace tilesim

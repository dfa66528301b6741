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
#include "sim/job/trace_options.h"
#include "sim/job/worker_names.h"

namespace tilesim {

// A tt-metal tree and the compiler that goes with it. All paths here and in KernelSource are absolute.
struct Vendor {
    std::filesystem::path tree;
    std::filesystem::path sfpi;
    std::filesystem::path compiler;
    bool asserts = true;
};

// A number, or something that is known once tensors and cores are laid out.
struct RuntimeArgument {
    // The first four are of the tensor at the place `buffer` in Job::buffers, and of this core's share of it.
    enum class Kind : uint8_t { Address, FirstTile, Tiles, TileRows, Value, CoreIndex, CoreCount, NocX, NocY };

    uint32_t value = 0;
    std::optional<size_t> buffer;
    Kind kind = Kind::Value;
    std::optional<Coordinate> worker;  // for NocX and NocY, if it is not this core
};

struct KernelSource {
    std::filesystem::path source;
    std::map<std::string, std::string> defines;
    std::vector<uint32_t> compile_args;
    std::vector<RuntimeArgument> runtime_args;
    std::vector<RuntimeArgument> common_runtime_args;
    std::vector<std::filesystem::path> include_dirs;
    ByWorker<std::vector<RuntimeArgument>> runtime_args_by_worker;  // in place of runtime_args

    const std::vector<RuntimeArgument>& runtime_args_on(Coordinate worker) const;
};

struct Buffer;

// A compute kernel and what runs beside it. It is built on llk/, unless the job names the vendor's toolchain.
// The source is empty if there is only a reader or a writer.
struct Compute : KernelSource {
    std::string math_fidelity = "HiFi4";
    bool fp32_dest_acc_en = false;
    bool dst_full_sync_en = false;

    std::optional<Vendor> vendor;  // the rest need this
    bool math_approx_mode = false;
    bool bfp8_pack_precise = false;
    std::optional<KernelSource> reader;
    std::optional<KernelSource> writer;
    unsigned dram_banks = 1;  // that those two interleave tensors over

    bool moves(const Buffer& buffer) const;  // with a reader or writer of the user's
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

enum class Memory : uint8_t { Dram, L1 };

// Where some of a buffer's pages lie.
struct Bank {
    Coordinate place;
    uint32_t address;
};

// The part of a buffer's pages that one core takes.
struct Share {
    size_t first;
    size_t count;
};

struct Buffer {
    std::string name;
    std::string origin;
    std::shared_ptr<const TileCodec> codec;  // null for raw bytes

    size_t kernel = 0;  // its place in Job::groups
    size_t split = 1;   // the group's cores share its pages in runs of so many; with 0, each has them all

    // With `compute`.
    std::optional<size_t> from;  // the place in Job::buffers of an earlier kernel's output, which is fed in
    unsigned cb = 0;
    unsigned pages = 2;
    Memory memory = Memory::Dram;
    bool unpack_to_dest = false;

    // With `elf`.
    uint32_t address = 0;
    uint32_t stride = 0;
    uint32_t raw_page_bytes = 0;
    std::vector<Bank> banks;  // in place of the group's L1
    size_t shard = 1;         // pages that follow one another in a bank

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
    // A page is a tile, or some raw bytes.
    size_t page_bytes() const { return codec ? codec->tile_bytes : raw_page_bytes; }
    size_t page_count() const { return codec ? tiles() : shape[0] / raw_page_bytes; }
    // As tt-metal's split_work_to_cores: the first cores take one more run than the rest.
    Share share(size_t core, size_t cores) const;
    void encode_input(size_t tile, Pad padding, std::byte* bytes) const;  // from `input` or `fill`
};

// An ELF file that only says where the code in a memory image came from.
struct ElfSymbols {
    Core core;
    std::filesystem::path file;
    uint32_t shift = 0;  // from its link address to where it runs
    bool is_firmware = false;
    std::string origin;
};

// A tile's saved state, as models/tile/tile_state.h writes it.
struct SavedState {
    std::string bytes;
    std::string origin;
};

// Programs built elsewhere, which run with no firmware of ours.
struct ElfLaunch {
    std::array<std::optional<ElfProgram>, kCoreCount> programs;  // by Core
    std::vector<RawWrite> writes;
    std::vector<DoneWord> done;
    std::vector<ElfSymbols> symbols;
    ByWorker<SavedState> states;
    // These name things in reports. A circular buffer's `stride` is its page size.
    std::vector<Buffer> circular_buffers;
    uint32_t first_buffer_stream = 0;
    std::vector<uint32_t> semaphores;  // addresses, by id
};

// The cores that run one of a job's kernels, or one set of its ELF files.
struct Group {
    std::string name;   // empty unless the job has `kernels` or `groups`
    size_t launch = 0;  // its place in Job::launches
    std::vector<Coordinate> workers;
};

// Bytes that the host writes to any memory.
struct MemoryImage {
    std::vector<Coordinate> places;
    uint32_t address = 0;
    std::shared_ptr<const std::string> storage;
    std::string_view bytes;
    std::string origin;
};

// What the groups that start together have in common.
struct JobLaunch {
    std::string name;                  // empty unless the job has `kernels`
    std::vector<uint32_t> semaphores;  // their first values, by id
    std::vector<MemoryImage> memory;
};

// Which state checks run. With Auto, a failed job runs again with all of them.
enum class Checks : uint8_t { Auto, All, Quick, None };

struct Job {
    std::filesystem::path file;
    std::shared_ptr<const ChipSpec> chip;  // with the job's changes to its timing
    std::vector<JobLaunch> launches;       // in the order in which they run
    std::vector<Group> groups;             // of all launches, in that order
    std::vector<Compute> kernels;          // by group; a job has these or `elf`
    std::vector<ElfLaunch> elf;            // likewise
    std::vector<Buffer> buffers;           // of all groups
    std::optional<uint64_t> max_cycles;
    std::vector<Delay> delays;
    std::vector<std::string> expect_findings;  // rule ids
    Checks checks = Checks::Auto;
    TraceOptions trace;
    std::vector<std::filesystem::path> input_files;  // a run never overwrites these

    bool is_from_elf() const { return !elf.empty(); }
    std::vector<Buffer> buffers_of(size_t kernel) const;
    std::vector<Coordinate> workers() const;  // that run anything, in the order in which they are first named
};

// Reads and checks a job with its tensors, after applying overrides of the form PATH=VALUE. Throws InputError.
Job read_job(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

}  // namespace tilesim

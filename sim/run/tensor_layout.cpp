#include "sim/run/tensor_layout.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "firmware/console.h"
#include "firmware/launch_message.h"
#include "models/spec/grid.h"
#include "sim/job/input_error.h"

namespace tilesim {

namespace {

// Every tile size is a multiple of firmware::buffer_alignment, so blocks need no padding.
class Arena {
public:
    Arena(const char* name, uint64_t start, uint64_t end) : name_(name), next_(start), end_(end) {}

    uint32_t take(const Buffer& buffer, uint64_t tiles, std::string_view advice) {
        const uint64_t bytes = tiles * buffer.codec->tile_bytes;
        if (bytes > end_ - next_) {
            throw InputError(fmt::format("{}: its {} tiles need {} bytes of {}, and only {} are left; {}",
                                         buffer.origin, tiles, bytes, name_, end_ - next_, advice));
        }
        next_ += bytes;
        return next_ - bytes;
    }

    uint64_t next() const { return next_; }

private:
    const char* name_;
    uint64_t next_;
    uint64_t end_;
};

static_assert(firmware::ring_address(kCoreCount) <= firmware::first_vendor_buffer_address);

// Each launch's circular buffers reuse the same L1. As in tt-metal, an index has one address on all its cores, so that
// one can write into another's. Returns the address past the largest set.
uint32_t place_circular_buffers(const Job& job, std::vector<uint32_t>& addresses) {
    uint32_t end = job.kernels.front().vendor ? firmware::first_vendor_buffer_address : firmware::first_buffer_address;
    std::vector<Arena> arenas(job.launches.size(), {"L1", end, job.chip->l1_bytes});
    const auto key_of = [&](const Buffer& buffer) { return std::pair{job.groups[buffer.kernel].launch, buffer.cb}; };
    std::map<std::pair<size_t, unsigned>, const Buffer*> largest;
    for (const Buffer& buffer : job.buffers) {
        const Buffer*& known = largest[key_of(buffer)];
        known = known != nullptr && known->pages * known->page_bytes() >= buffer.pages * buffer.page_bytes() ? known
                                                                                                             : &buffer;
    }
    std::map<std::pair<size_t, unsigned>, uint32_t> placed;
    for (const Buffer& buffer : job.buffers) {
        const auto [place, is_new] = placed.try_emplace(key_of(buffer));
        if (Arena& arena = arenas[place->first.first]; is_new) {
            const Buffer& sized = *largest[place->first];
            place->second = arena.take(sized, sized.pages, "give it fewer \"pages\"");
            end = std::max<uint32_t>(end, arena.next());
        }
        addresses.push_back(place->second);
    }
    return end;
}

// Who reads or writes a tensor, in any kernel.
struct Users {
    bool has_users_mover = false;  // which finds each page by its number
    bool has_firmware = false;     // which takes a core's share in one run
    bool has_other_shares = false;
};

std::vector<Users> users_of_tensors(const Job& job) {
    std::vector<Users> users(job.buffers.size());
    const auto tensor_of = [&](size_t place) { return job.buffers[place].from.value_or(place); };
    for (size_t place = 0; place < job.buffers.size(); ++place) {
        const Buffer& buffer = job.buffers[place];
        const Buffer& tensor = job.buffers[tensor_of(place)];
        Users& own = users[tensor_of(place)];
        if (buffer.is_input() || buffer.is_output) {
            (job.kernels[buffer.kernel].moves(buffer) ? own.has_users_mover : own.has_firmware) = true;
            own.has_other_shares |=
                buffer.split != tensor.split || job.groups[buffer.kernel].workers != job.groups[tensor.kernel].workers;
        }
    }
    const auto note = [&](const std::vector<RuntimeArgument>& arguments) {
        for (const RuntimeArgument& argument : arguments) {
            if (argument.kind == RuntimeArgument::Kind::Address) {
                users[tensor_of(argument.buffer.value_or(0))].has_users_mover = true;
            }
        }
    };
    for (const Compute& kernel : job.kernels) {
        for (const auto* mover : {&kernel.reader, &kernel.writer}) {
            if (*mover) {
                note((*mover)->runtime_args);
                note((*mover)->common_runtime_args);
                for (const auto& [worker, arguments] : (*mover)->runtime_args_by_worker) {
                    note(arguments);
                }
            }
        }
    }
    return users;
}

class TensorPlacer {
public:
    TensorPlacer(const Job& job, uint32_t free_l1)
        : job_(job), l1_("L1", free_l1, job.chip->l1_bytes), dram_("DRAM", 0, job.chip->dram_channel_bytes) {}

    // Tensors keep their places for the whole job.
    Placement place(size_t index) {
        const Buffer& buffer = job_.buffers[index];
        const std::vector<Coordinate>& workers = job_.groups[buffer.kernel].workers;
        Placement placement{.buffer = &buffer, .stride = static_cast<uint32_t>(buffer.page_bytes())};
        if (buffer.memory == Memory::L1) {
            placement.address = l1_.take(buffer, buffer.share(0, workers.size()).count, R"(use "memory": "dram")");
            placement.runs = sharded(buffer, workers, placement.address);
            return placement;
        }
        placement.address = dram_.next();
        const Users users = users_[index];
        if (is_on_one_core_) {
            placement.runs = {{only_channel_for(buffer), placement.address, 0, buffer.tiles()}};
        } else if (users.has_users_mover) {
            std::vector<Bank> banks(banks_);
            for (size_t bank = 0; bank < banks.size(); ++bank) {
                banks[bank] = {dram_bank(*job_.chip, bank), placement.address};
            }
            placement.runs = interleaved(banks, buffer.tiles(), 1, placement.stride);
        } else {
            spread(index, users.has_other_shares || buffer.split == 0 ? 1 : workers.size(), placement);
        }
        size_t tiles = 0;  // in the fullest channel
        for (const PageRun& run : placement.runs) {
            tiles = std::max<size_t>(tiles, (run.address - placement.address) / placement.stride + run.count);
        }
        dram_.take(buffer, tiles, "split the job");
        return placement;
    }

private:
    // A card spreads each tensor over all channels, so one core's reads and writes hardly meet in any. Here the outputs
    // get a channel of their own: the first of the second column, which like the very first has a place that no card
    // translates. A user's reader or writer knows of one channel alone.
    Coordinate only_channel_for(const Buffer& buffer) const {
        const bool is_apart = buffer.is_output && std::ranges::none_of(job_.kernels, [](const Compute& kernel) {
                                  return kernel.reader || kernel.writer;
                              });
        return dram_bank(*job_.chip, is_apart ? job_.chip->dram_ports.size() / 2 : 0);
    }

    // The shares go round the channels, and each tensor starts where the last one stopped.
    void spread(size_t index, size_t shares, Placement& placement) {
        const Buffer& buffer = job_.buffers[index];
        std::vector<uint64_t> next(job_.chip->dram_ports.size(), placement.address);
        for (size_t core = 0; core < shares; ++core) {
            const Share share = buffer.share(core, shares);
            const size_t channel = next_channel_++ % next.size();
            placement.runs.push_back(
                {dram_bank(*job_.chip, channel), static_cast<uint32_t>(next[channel]), share.first, share.count});
            next[channel] += share.count * placement.stride;
        }
    }

    const Job& job_;
    const bool is_on_one_core_ = job_.workers().size() == 1;
    const std::vector<Users> users_ = users_of_tensors(job_);
    const unsigned banks_ = dram_banks_of(job_);
    Arena l1_;
    Arena dram_;
    size_t next_channel_ = 0;
};

}  // namespace

Coordinate dram_bank(const ChipSpec& chip, size_t bank) { return chip.dram_ports[bank].front(); }

Coordinate as_software_names(const ChipSpec& chip, Coordinate place) {
    const bool stays_raw = chip.noc_version == NocVersion::Wormhole && !is_worker(chip, place);
    return stays_raw ? place : address_on(chip, 0, place);
}

unsigned dram_banks_of(const Job& job) {
    const std::vector<Users> users = users_of_tensors(job);
    for (size_t place = 0; place < users.size(); ++place) {
        if (users[place].has_users_mover && users[place].has_firmware && job.buffers[place].memory == Memory::Dram) {
            return 1;
        }
    }
    return job.workers().size() == 1 ? 1 : std::min<size_t>(job.chip->dram_ports.size(), firmware::max_dram_banks);
}

std::vector<PageRun> interleaved(std::span<const Bank> banks, size_t pages, size_t shard, uint32_t stride) {
    std::vector<PageRun> runs;
    if (shard == 1) {
        for (size_t bank = 0; bank < std::min(banks.size(), pages); ++bank) {
            runs.push_back({banks[bank].place, banks[bank].address, bank,
                            (pages - bank + banks.size() - 1) / banks.size(), banks.size()});
        }
        return runs;
    }
    for (size_t first = 0; first < pages; first += shard) {
        const Bank& bank = banks[runs.size() % banks.size()];
        const uint64_t address = bank.address + runs.size() / banks.size() * shard * stride;
        runs.push_back({bank.place, static_cast<uint32_t>(std::min<uint64_t>(address, UINT32_MAX)), first,
                        std::min(shard, pages - first)});
    }
    return runs;
}

std::vector<PageRun> sharded(const Buffer& buffer, std::span<const Coordinate> workers, uint32_t address) {
    std::vector<PageRun> runs;
    for (const Coordinate worker : workers) {
        const Share share = buffer.share(runs.size(), workers.size());
        runs.push_back({worker, address, share.first, share.count});
    }
    return runs;
}

TensorLayout lay_out(const Job& job) {
    TensorLayout layout;
    TensorPlacer placer(job, place_circular_buffers(job, layout.circular_buffers));
    for (const Buffer& buffer : job.buffers) {
        std::optional<Placement> placement = buffer.from ? layout.tensors[*buffer.from] : std::nullopt;
        if (placement) {
            placement->buffer = &buffer;
        } else if (buffer.is_input() || buffer.is_output) {
            placement = placer.place(layout.tensors.size());
        } else if (!buffer.shape.empty()) {
            spdlog::warn(R"({}: it has a "shape", but no "input", "fill" or "output", so it is scratch)",
                         buffer.origin);
        }
        layout.tensors.push_back(std::move(placement));
    }
    return layout;
}

}  // namespace tilesim

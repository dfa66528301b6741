#include "models/tile/tile_state.h"

#include <fmt/core.h>

#include <boost/crc.hpp>
#include <cstring>

#include "models/noc/transaction.h"
#include "models/sfpu/vector_state.h"
#include "models/tile/tensix_tile.h"

namespace tilesim {

// One walk over the tile serves both directions. Each part is stored behind its size.
class TileState {
public:
    explicit TileState(TensixTile& tile, std::optional<std::string_view> saved = {})
        : tile_(tile), state_(tile.state), now_(kernel_cycle()), unread_(saved) {}

    std::string walk() {
        const std::string heading = fmt::format("tilesim tile state {} {}\n", kVersion, state_.spec.name);
        if (!restores()) {
            saved_ = heading;
        } else if (take(heading.size()) != heading) {
            throw std::invalid_argument(
                fmt::format("it is not version {} of the state of a {} core", kVersion, state_.spec.name));
        }
        keep_configuration();
        keep_register_files();
        keep_vector_unit();
        keep_front_end();
        keep_peripherals();
        keep_clock();
        for (RiscvCore& core : tile_.cores_) {
            keep_core(core);
        }
        require(!restores() || unread_->empty());
        return std::move(saved_);
    }

private:
    // Parts are stored as they lie in memory, and users keep captures. So a change to a part's layout needs a new
    // version, and a migration from the old one.
    static constexpr unsigned kVersion = 1;

    bool restores() const { return unread_.has_value(); }

    static void require(bool is_sound) {
        if (!is_sound) {
            throw std::invalid_argument("it is damaged; capture it again");
        }
    }

    std::string_view take(size_t bytes) {
        const std::string_view part = unread_->substr(0, bytes);
        unread_->remove_prefix(part.size());
        return part;
    }

    // The models trust their own state, so a part must be exactly as it was written.
    void keep_bytes(std::span<std::byte> bytes) {
        const auto seal_of = [](std::string_view part) {
            boost::crc_32_type sum;
            sum.process_bytes(part.data(), part.size());
            return fmt::format("{:08x}{:08x}", part.size(), sum.checksum());
        };
        if (restores()) {
            const std::string_view part = take(bytes.size());
            const std::string seal = seal_of(part);
            require(part.size() == bytes.size() && take(seal.size()) == seal);
            std::memcpy(bytes.data(), part.data(), part.size());
        } else {
            const std::string_view part(reinterpret_cast<const char*>(bytes.data()), bytes.size());
            saved_.append(part).append(seal_of(part));
        }
    }

    template <typename... Plain>
    void keep(Plain&... values) {
        static_assert((std::is_trivially_copyable_v<Plain> && ...));
        (keep_bytes(std::as_writable_bytes(std::span(&values, 1))), ...);
    }

    void keep_map(std::map<uint32_t, uint32_t>& words) {
        std::vector<uint32_t> pairs;
        for (const auto& [key, value] : words) {
            pairs.insert(pairs.end(), {key, value});
        }
        auto size = static_cast<uint16_t>(pairs.size());
        keep(size);
        pairs.resize(size);
        keep_bytes(std::as_writable_bytes(std::span(pairs)));
        for (size_t index = 0; restores() && index + 1 < pairs.size(); index += 2) {
            words[pairs[index]] = pairs[index + 1];
        }
    }

    void keep_configuration() {
        Config& config = state_.config;
        keep(config.words_, config.thread_words_, state_.debug_features, state_.gprs, state_.rwc, state_.adc);
        for (unsigned thread = 0; restores() && thread < kThreadCount; ++thread) {
            config.stale_ = ~uint64_t{0};
            if (config.get(thread, cfg::TENSIX_TRISC_SYNC_TrackTensixInstructions) != 0) {
                tile_.config_.track_accesses();
            }
        }
    }

    void keep_register_files() {
        keep(state_.dst, state_.blocked_move_columns, state_.packed_exponents, state_.tdma);
        for (SrcFile& file : state_.src) {
            for (SrcBank& bank : file.banks) {
                keep(bank.rows, bank.tag, bank.owner);
                bank.writes += restores() ? 1 : 0;
            }
            keep(file.unpacker_index, file.matrix_index, file.write_skew, file.unpacked_to_dst, file.unpacked_format,
                 file.unpacking_thread, file.row_pointer, file.context_counter);
        }
        PackPipeline& packer = tile_.packer_.pipeline_;
        keep(packer.started_, packer.has_run_, packer.running_count_, packer.context_counters_, packer.register_value_,
             packer.tiles_, packer.runs_.streams_, packer.random_);
    }

    void keep_vector_unit() {
        auto& vector = const_cast<sfpu::VectorState&>(tile_.vector_state());
        keep(vector.lregs, vector.predicate, vector.stack, vector.configuration, vector.lane_options,
             vector.masked_rows, vector.uneven_configuration, vector.carried_round);
        // The generators tell a new seed by its cycle, so they take the last one before that changes its meaning.
        sfpu::RandomBits random = vector.random;
        random.settle(state_, kNever - 1);
        keep(random, state_.config.seeded_at_);
        if (restores()) {
            vector.random = random;
        }
    }

    void keep_front_end() {
        for (TensixThread& thread : tile_.threads_) {
            InstructionQueue& queue = thread.queue_;
            keep(queue.mop_registers_, queue.mop_mask_high_, queue.replay_buffer_, queue.declarations_);
        }
        for (SyncUnit::Semaphore& semaphore : tile_.sync_.semaphores_) {
            keep(semaphore.value, semaphore.maximum, semaphore.initial);
        }
        for (SyncUnit::Mutex& mutex : tile_.sync_.mutexes_) {
            keep(mutex.holder);
        }
    }

    void keep_peripherals() {
        keep(tile_.mover_.parameters_, tile_.mover_.compact_bases_, tile_.mailboxes_.boxes_, tile_.mailboxes_.unread_,
             tile_.streams_.words_);
        keep_map(tile_.control_.words_);
        for (auto& unit : tile_.noc_interface.units_) {
            keep(unit.registers);
        }
    }

    // A core that is in mid-run may be waiting for the wall clock to reach some value. Otherwise it starts afresh.
    void keep_clock() {
        Timestamper& timestamper = tile_.control_.timestamper_;
        const auto is_in_mid_run = [](const RiscvCore& core) {
            return core.mode_ == RiscvCore::Mode::Running && std::ranges::any_of(core.x_, std::identity());
        };
        Cycle clock = std::ranges::any_of(tile_.cores_, is_in_mid_run) ? now_ + timestamper.clock_lead_ : 0;
        keep(clock, timestamper.words_, timestamper.buffers_);
        if (restores() && clock != 0) {
            timestamper.clock_lead_ = clock - now_;
        }
    }

    void keep_core(RiscvCore& core) {
        using Mode = RiscvCore::Mode;
        bool runs = core.mode_ != Mode::Reset && core.mode_ != Mode::Stopped;
        uint32_t pc = core.pc_;
        Cycle delay = core.cycle_ - std::min(core.cycle_, now_);
        if (const Cycle period = core.poll_.round().cycle; core.mode_ == Mode::Polling && core.cycle_ < now_) {
            delay = (period - (now_ - core.cycle_) % period) % period;  // until its next round
        }
        keep(runs, pc, delay);
        if (restores() && runs) {
            core.release_reset(pc, now_ + delay);
        }
        keep(core.x_, core.f_, core.options_, core.lsu_.lines_, core.lsu_.next_line_, core.lsu_.cache_requests_);
        if (restores()) {
            core.apply_prediction_option();
        }
        keep_map(core.csrs_.plain_);
        keep_bytes(std::as_writable_bytes(core.local_ram()));
        keep_instruction_cache(core.code_);
    }

    // With its lines and predictions, firmware takes as long to start the kernel as it did.
    void keep_instruction_cache(InstructionCache& cache) {
        constexpr uint32_t kLineSlots = InstructionCache::kLineSlots;
        std::map<uint32_t, uint32_t> lines;  // by age
        std::map<uint32_t, uint32_t> skips;  // by slot
        for (const uint32_t line : cache.lines_) {
            for (uint32_t slot = 0; line != InstructionCache::kNoLine && slot < kLineSlots; ++slot) {
                lines[skips.size() / kLineSlots] = line;
                skips[line * kLineSlots + slot] = cache.slots()[line * kLineSlots + slot].predicted_skip;
            }
        }
        keep_bytes(std::as_writable_bytes(std::span(cache.ram_)));
        keep_map(lines);
        keep_map(skips);
        if (restores()) {
            for (const auto& [age, line] : lines) {
                cache.fill(line * InstructionCache::kLineBytes, 0, false);
            }
            for (const auto& [slot, skip] : skips) {
                if (skip != 0 && state_.timing.predicted_branches != 0) {
                    cache.make_room_for_branch(4 * slot);
                }
                cache.slots()[slot].predicted_skip = skip;
            }
            cache.last_fill_ = 0;
        }
    }

    TensixTile& tile_;
    TensixState& state_;
    Cycle now_;
    std::optional<std::string_view> unread_;
    std::string saved_;
};

std::string save_state(TensixTile& tile) { return TileState(tile).walk(); }

void restore_state(TensixTile& tile, std::string_view saved) { TileState(tile, saved).walk(); }

}  // namespace tilesim

#include "sim/device/worker_view.h"

#include <cstring>

#include "models/tile/tensix_tile.h"

namespace tilesim {

namespace {

constexpr std::array kOtherCores = {Core::Trisc0, Core::Trisc1, Core::Trisc2, Core::Ncrisc};

}  // namespace

WorkerView::WorkerView(Chip& chip, Coordinate place) : tile_(chip.tile(place)) {}

uint32_t WorkerView::word(uint32_t address) const {
    uint32_t word = 0;
    std::memcpy(&word, &l1()[address], sizeof word);
    return word;
}

std::span<const uint8_t> WorkerView::l1() const { return {tile_.state.l1.data(), tile_.state.l1.size()}; }

bool WorkerView::brisc_polls(uint32_t address) const {
    const std::optional<Wait> wait = tile_.core(Core::Brisc).wait();
    return wait && std::ranges::count(wait->addresses, address) != 0;
}

WorkerView::Activity WorkerView::activity(bool with_brisc) const {
    Activity most = tile_.sync_state().only_cores_are_awake ? Activity::Finished : Activity::Running;
    for (const Wait& wait : tile_.waits()) {
        const bool is_brisc = wait.part == Wait::Part::Core && wait.origin.core == Core::Brisc;
        if (!wait.finished && (with_brisc || !is_brisc)) {
            most = std::max(most, wait.registers.empty() ? Activity::Waiting : Activity::Running);
        }
    }
    return most;
}

bool WorkerView::has_waiting_thread() const {
    return std::ranges::any_of(tile_.waits(), [](const Wait& wait) { return wait.part != Wait::Part::Core; });
}

Cycle WorkerView::reached(bool with_brisc) const {
    Cycle last = with_brisc ? tile_.core(Core::Brisc).reached() : 0;
    for (const Core core : kOtherCores) {
        last = std::max(last, tile_.core(core).reached());
    }
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        last = std::max(last, tile_.thread(thread).free_at());
    }
    return last;
}

uint64_t WorkerView::retired_without_brisc() const {
    uint64_t retired = 0;
    for (const Core core : kOtherCores) {
        retired += tile_.core(core).position().retired;
    }
    return retired;
}

DataFormat WorkerView::packed_format() const {
    constexpr unsigned kPackThread = 2;
    return static_cast<DataFormat>(tile_.state.config.get(kPackThread, cfg::THCON_SEC_REG1_Out_data_format[0]));
}

void WorkerView::detach(const Observer& observer) { tile_.state.events.detach(observer); }

}  // namespace tilesim

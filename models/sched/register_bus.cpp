#include "models/sched/register_bus.h"

#include <fmt/core.h>

#include "models/events/unmodelled.h"

namespace tilesim {

void RegisterBlock::unmodelled_register(const Access& access) const {
    throw Unmodelled(fmt::format("{} at {:#010x} is not modelled", describe(access.address), access.address),
                     access.cause.origin);
}

void RegisterBus::map(uint32_t first, uint32_t bytes, RegisterBlock& block, std::initializer_list<Core> clients,
                      uint32_t load_latency) {
    Page page{&block, load_latency};
    for (const Core client : clients) {
        page.clients |= 1U << static_cast<unsigned>(client);
    }
    for (uint32_t offset = 0; offset < bytes; offset += kPageBytes) {
        pages_.at((first + offset - kFirstAddress) / kPageBytes) = page;
    }
}

}  // namespace tilesim

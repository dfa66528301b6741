#include "models/control/gprs.h"

#include <fmt/core.h>

namespace tilesim {
namespace {

constexpr unsigned kCount = TensixState::kGprCount;

unsigned index_at(uint32_t address) { return (address - GprWindow::kAddress) / 4 % kCount; }

// kThreadCount or more if the address lies past what the client sees.
unsigned thread_at(const Access& access) {
    const unsigned group = (access.address - GprWindow::kAddress) / 4 / kCount;
    if (access.client == Core::Brisc) {
        return group;
    }
    return group == 0 ? thread_of(access.client) : kThreadCount;
}

}  // namespace

void write_gpr(TensixState& state, unsigned thread, unsigned index, uint32_t value, Cycle cycle, Cause cause) {
    state.gprs[thread][index] = value;
    state.events.emit(GprWritten{cycle, cause, thread, index, value});
    // One range from where the TRISC sees the register to where BRISC does.
    state.write_watch.written(GprWindow::kAddress + 4 * index, 4 * (thread * kCount + 1), cycle);
}

uint16_t half_gpr(const TensixState& state, const Issue& issue, unsigned half) {
    return state.gprs[issue.thread][half / 2] >> half % 2 * 16;
}

void write_half_gpr(TensixState& state, const Issue& issue, unsigned half, uint16_t value) {
    const uint32_t changed = uint32_t{half_gpr(state, issue, half)} ^ value;
    write_gpr(state, issue.thread, half / 2, state.gprs[issue.thread][half / 2] ^ changed << half % 2 * 16, issue.cycle,
              issue);
}

Reply GprWindow::load(const Access& access) {
    const unsigned thread = thread_at(access);
    return thread < kThreadCount ? Reply::done(state_.gprs[thread][index_at(access.address)]) : Reply::unmapped();
}

Reply GprWindow::store(const Access& access, uint32_t value) {
    const unsigned thread = thread_at(access);
    if (thread >= kThreadCount) {
        return Reply::unmapped();
    }
    write_gpr(state_, thread, index_at(access.address), value, access.cycle, access.cause);
    return Reply::done();
}

std::string GprWindow::describe(uint32_t address) const { return fmt::format("Tensix GPR {}", index_at(address)); }

}  // namespace tilesim

#include "models/control/scalar_memory.h"

#include <cstring>

#include "models/control/gprs.h"
#include "models/events/unmodelled.h"
#include "models/isa/tensix.h"
#include "models/spec/timing.h"
#include "models/state/memory_flow.h"

namespace tilesim {
namespace {

using Line = std::array<uint32_t, 4>;  // the 16 bytes of L1 that an address GPR counts in
constexpr std::array<uint32_t, 4> kAccessBytes = {16, 4, 2, 1};
constexpr std::array<uint16_t, 4> kOffsetSteps = {0, 2, 4, 16};

uint64_t line_address(const Issue& issue, const TensixState& state) {
    return uint64_t{state.gprs[issue.thread][op::Atcas::decode(issue.word).address_gpr]} * sizeof(Line);
}

Line line_at(uint64_t address, const TensixState& state) {
    Line line{};
    std::memcpy(line.data(), state.l1.data() + address, sizeof line);
    return line;
}

uint32_t add_to_low_bits(uint32_t word, uint32_t step, unsigned bits) {
    return FieldPlace{0, 0, static_cast<uint8_t>(bits)}.insert(word, word + step);
}

class MemoryAccess {
public:
    MemoryAccess(const Issue& issue, TensixState& state)
        : issue_(issue), state_(state), gprs_(state.gprs[issue.thread]) {}

    void execute(const op::Loadreg& op) {
        const Reply reply = state_.bus.load(register_at(4 * op.address));
        if (defined(reply.kind != Reply::Kind::Unmapped)) {
            set_gpr(op.gpr, reply.value);
            finishes_after(state_.timing.load_register);
        }
    }

    void execute(const op::Storereg& op) { store_register(4 * op.address, gprs_[op.gpr]); }

    void execute(const op::Loadind& op) {
        const uint32_t bytes = kAccessBytes[op.size];
        const uint64_t line = line_address(issue_, state_);
        const uint64_t address = (line + take_offset(op)) / bytes * bytes;
        if (defined(state_.l1.holds(address, bytes))) {
            const unsigned first = first_gpr(op.data_gpr, bytes);
            const OpenStep step =
                open({l1_bytes(address, bytes)}, gpr_words(state_, issue_.thread, first, (bytes + 3) / 4));
            Line values = {gprs_[first]};  // a narrow load keeps the rest of its GPR
            std::memcpy(values.data(), state_.l1.data() + address, bytes);
            for (unsigned i = 0; 4 * i < bytes; ++i) {
                set_gpr(first + i, values[i]);
            }
            finishes_after(state_.timing.load_l1);
        }
    }

    void execute(const op::Storeind& op) {
        if (SrcFile* file = src_stored_to(issue_, state_)) {
            store_datums(op, *file);
            return;
        }
        const uint32_t bytes = op.to_l1 != 0 ? kAccessBytes[op.size_high << 1 | op.size_low] : 4;
        Line values{};
        std::memcpy(values.data(), &gprs_[first_gpr(op.data_gpr, bytes)], bytes);
        const uint64_t line = line_address(issue_, state_);
        const uint64_t address = line + take_offset(op);
        if (op.to_l1 != 0) {
            store(address / bytes * bytes, values.data(), bytes,
                  gpr_words(state_, issue_.thread, first_gpr(op.data_gpr, bytes), (bytes + 3) / 4));
        } else {
            store_register(address / sizeof(Line) & 0xffffc, values[0]);
        }
    }

    void execute(const op::Atswap& op) {
        const bool one_gpr = (op.mask & 0x100) != 0;
        change_line([&](Line& line) {
            for (unsigned half = 0; half < 8; ++half) {
                const unsigned gpr = first_gpr(op.data_gpr, sizeof line) + half / 2;
                const FieldPlace place{0, static_cast<uint8_t>(half % 2 * 16), 16};
                if ((op.mask >> half & 1) != 0) {
                    const uint32_t source = one_gpr && gpr != op.data_gpr ? 0 : gprs_[gpr];
                    line[half / 2] = place.insert(line[half / 2], place.extract(source));
                }
            }
        });
    }

    void execute(const op::Atincget& op) { fetch_and_add(op, gprs_[op.data_gpr], op.width + 1); }
    void execute(const op::Atincgetptr& op) { fetch_and_add(op, (op.no_increment ^ 1) << op.log2_increment, op.width); }
    void execute(const op::Atcas& op) {
        change_line([&](Line& line) { line[op.word] = op.set_value; });
    }

private:
    static unsigned first_gpr(unsigned gpr, uint32_t bytes) { return bytes == sizeof(Line) ? gpr & ~3U : gpr; }

    OpenStep open(std::initializer_list<Region> from, Region to) const {
        return state_.events.wants(interest::kScalarFlow) ? open_mixing(state_, issue_.cycle, issue_, from, to)
                                                          : nullptr;
    }

    bool defined(bool is_defined) const {
        if (!is_defined) {
            state_.events.report(issue_.cycle, issue_, Rule::UndefinedOperand);
        }
        return is_defined;
    }

    Access register_at(uint32_t offset) const {
        return {issue_.cycle, RegisterBus::kFirstAddress + offset, Core::Host, issue_};
    }
    void set_gpr(unsigned index, uint32_t value) {
        write_gpr(state_, issue_.thread, index, value, issue_.cycle, issue_);
    }
    void finishes_after(Cycle cycles) { state_.busy.scalar.busy_until(issue_.thread, issue_.cycle + cycles); }

    // Writes four BF16 values. A GPR's low half is in Src's own order, and its high half in IEEE's.
    void store_datums(const op::Storeind& op, SrcFile& file) {
        constexpr uint32_t kSrcAFirstRow = 4;
        const unsigned first = first_gpr(op.data_gpr, sizeof(Line));
        const std::array words = {gprs_[first], gprs_[first + 1]};
        const uint32_t base = gprs_[op.address_gpr];
        const uint32_t quarter = (base + take_offset(op) / sizeof(Line)) & 0xfffff;
        const bool is_a = file.which == Src::A;
        const bool absolute = is_a && state_.config.get(issue_.thread, cfg::SRCA_SET_SetOvrdWithAddr) != 0;
        const uint32_t offset = quarter / 4 - (is_a ? kSrcAFirstRow : 0);
        if ((is_a && quarter / 4 < kSrcAFirstRow) || !defined(offset < (absolute ? SrcBank::kRows : 16))) {
            return;
        }
        const unsigned row = (offset + (absolute ? 0 : file.row_pointer[issue_.thread])) % SrcBank::kRows;
        WideRow& datums = file.unpacker_bank().rows[row];
        const OpenStep step = open({gpr_words(state_, issue_.thread, first, 2)},
                                   {space_of(file.which), static_cast<uint16_t>(file.written_index()),
                                    uint64_t{row} * kColumns, kColumns, &datums});
        for (unsigned i = 0; i < 4; ++i) {
            const uint32_t word = words[i / 2];
            datums.high[quarter % 4 * 4 + i] =
                i % 2 == 0 ? word : (word >> 16 & 0x8000) | (word >> 8 & 0x7f00) | (word >> 23 & 0xff);
            datums.low[quarter % 4 * 4 + i] = 0;
        }
        file.wrote(file.unpacker_index, row, 1, issue_.cycle, issue_);
    }

    void store_register(uint32_t offset, uint32_t value) {
        defined(state_.bus.store(register_at(offset), value).kind != Reply::Kind::Unmapped);
    }

    void store(uint64_t address, const void* data, uint32_t bytes, std::optional<Region> from = {}) {
        if (defined(state_.l1.holds(address, bytes))) {
            // An atomic makes its line from the old one.
            const OpenStep step = open({from.value_or(l1_bytes(address, bytes))}, l1_bytes(address, bytes));
            std::memcpy(state_.l1.data() + address, data, bytes);
            state_.write_watch.written(address, bytes, issue_.cycle);
        }
    }

    template <typename Op>
    uint16_t take_offset(const Op& op) {
        const uint16_t offset = half_gpr(state_, issue_, op.offset_half_register);
        write_half_gpr(state_, issue_, op.offset_half_register, offset + kOffsetSteps[op.increment]);
        return offset;
    }

    template <typename Change>
    void change_line(Change change) {
        const uint64_t address = line_address(issue_, state_);
        if (defined(state_.l1.holds(address, sizeof(Line)))) {
            Line line = line_at(address, state_);
            change(line);
            store(address, line.data(), sizeof line);
        }
    }

    template <typename Op>
    void fetch_and_add(const Op& op, uint32_t step, unsigned bits) {
        change_line([&](Line& line) {
            set_gpr(op.data_gpr, line[op.word]);
            line[op.word] = add_to_low_bits(line[op.word], step, bits);
        });
    }

    const Issue& issue_;
    TensixState& state_;
    const std::array<uint32_t, TensixState::kGprCount>& gprs_;
};

}  // namespace

bool attempt_succeeds(const Issue& issue, const TensixState& state) {
    const uint64_t address = line_address(issue, state);
    if (!state.l1.holds(address, sizeof(Line))) {
        return true;  // it goes ahead, to be reported
    }
    const Line line = line_at(address, state);
    if (opcode_of(issue.word) == Opcode::Atcas) {
        const auto op = op::Atcas::decode(issue.word);
        return line[op.word] == op.compare_value;
    }
    // The line starts with a FIFO's read and write counters, which have one bit more than its capacity needs.
    const auto op = op::Atincgetptr::decode(issue.word);
    const uint32_t filled = line[1] - line[0];
    const uint32_t capacity = 1U << (op.width + 15) % 16;
    const bool pushes = (op.word & 1) != 0;
    return pushes ? filled == 0 || filled % capacity != 0 : filled != 0;
}

SrcFile* src_stored_to(const Issue& issue, TensixState& state) {
    const auto op = op::Storeind::decode(issue.word);
    return op.to_l1 == 0 && op.size_high == 0 ? &state.src[op.size_low] : nullptr;
}

void access_memory(const Issue& issue, TensixState& state) {
    MemoryAccess access(issue, state);
    switch (opcode_of(issue.word)) {
        case Opcode::Loadreg: return access.execute(op::Loadreg::decode(issue.word));
        case Opcode::Storereg: return access.execute(op::Storereg::decode(issue.word));
        case Opcode::Loadind: return access.execute(op::Loadind::decode(issue.word));
        case Opcode::Storeind: return access.execute(op::Storeind::decode(issue.word));
        case Opcode::Atswap: return access.execute(op::Atswap::decode(issue.word));
        case Opcode::Atincget: return access.execute(op::Atincget::decode(issue.word));
        case Opcode::Atincgetptr: return access.execute(op::Atincgetptr::decode(issue.word));
        case Opcode::Atcas: return access.execute(op::Atcas::decode(issue.word));
        default: unmodelled(issue);
    }
}

}  // namespace tilesim

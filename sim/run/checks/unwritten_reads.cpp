#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "models/events/core_events.h"
#include "models/events/data_flow.h"
#include "models/isa/tensix.h"
#include "models/state/dst.h"
#include "models/state/src.h"
#include "sim/job/counts.h"
#include "sim/run/checks/thorough.h"

namespace tilesim {

namespace {

// Which cells or rows of a memory have been written.
class Written {
public:
    explicit Written(size_t size = 0) : marks_(size) {}

    void mark(uint64_t first, uint64_t count, bool written = true) {
        if (first < marks_.size()) {
            std::memset(&marks_[first], written ? 1 : 0, std::min(count, marks_.size() - first));
        }
    }
    bool none_of(uint64_t first, uint64_t count) const {
        return first + count <= marks_.size() && std::memchr(&marks_[first], 1, count) == nullptr;
    }

private:
    std::vector<uint8_t> marks_;
};

// Correct kernels read padding beside their data, so a read counts only if none of it was written.
class UnwrittenReads : public Check {
public:
    using Check::Check;
    using Check::on;
    Interests interests() const override { return interest::kFlow | interest::kCoreAccesses; }

    void on(const CoreAccessed& event) override {
        if (event.is_store) {
            l1_.mark(event.address, event.bytes);
        }
    }

    void on(const DataFlow& flow) override {
        for (const Region& region : flow.reads) {
            check_read(flow, region);
        }
        if (flow.engine == Engine::Vector) {
            follow_registers(flow);
        }
        for (const Region& region : flow.writes) {
            if (region.space == Space::L1) {
                l1_.mark(region.first, region.count);
            } else if (region.space == Space::Dst) {
                dst_.mark(region.first / kColumns, (region.count + kColumns - 1) / kColumns);
            } else if (region.space == Space::DstFlags && region.count >= Dst::kRows / 2) {
                dst_.mark(region.first, region.count, false);
            } else if (region.space == Space::SrcA || region.space == Space::SrcB) {
                src_.mark(src_row(region), region.count / kColumns);
            }
        }
    }

private:
    static constexpr unsigned kGeneralLregs = 8;
    static constexpr unsigned kTileRows = 64;

    struct Junk {
        unsigned lreg;  // that was read unwritten
        std::optional<Culprit> reader;
    };

    static uint64_t src_row(const Region& region) {
        return ((region.space == Space::SrcB ? 2 : 0) + region.bank) * SrcBank::kRows + region.first / kColumns;
    }

    void on_begin() override {
        const LaunchPlan& plan = launch().stage->plan;
        if (launch().stage->is_first) {
            l1_ = Written(launch().chip->l1_bytes);
        }
        for (const auto* writes : {plan.code.get(), &plan.arguments}) {
            for (const RawWrite& write : *writes) {
                l1_.mark(write.address, write.bytes.size());
            }
        }
        const std::pair<uint32_t, size_t> everything{0, launch().chip->l1_bytes};
        for (const auto& [address, bytes] : launch().stage->tensors_in_l1.value_or(std::vector{everything})) {
            l1_.mark(address, bytes);
        }
        for (unsigned lreg = 0; lreg < kGeneralLregs; ++lreg) {
            junk_[lreg] = {lreg};
        }
    }

    std::string name_of_address(uint64_t address) const {
        for (const L1Buffer& place : launch().stage->plan.l1_buffers) {
            if (address - place.address < place.bytes) {
                return fmt::format("byte {} of buffer {}", address - place.address, place.buffer->name);
            }
        }
        return "outside every buffer";
    }

    void check_read(const DataFlow& flow, const Region& region) {
        const auto found = [&](const std::string& detail) {
            report({flow.cycle, flow.cause}, Rule::UnwrittenRead, detail);
        };
        if (region.space == Space::L1 && l1_.none_of(region.first, region.count)) {
            found(fmt::format("It reads {} of L1 at {:#x}, which is {}.", counted(region.count, "byte"), region.first,
                              name_of_address(region.first)));
        } else if ((region.space == Space::SrcA || region.space == Space::SrcB) &&
                   src_.none_of(src_row(region) - region.first / kColumns, SrcBank::kRows)) {  // small tiles fill part
            found(fmt::format("It reads Src{} bank {} from row {}.", region.space == Space::SrcA ? 'A' : 'B',
                              region.bank, region.first / kColumns));
        } else if (region.space == Space::Dst && flow.engine == Engine::Packer) {
            // A reduction writes only a few rows of its tile.
            const auto is_blank = [&](unsigned rows) {
                return dst_.none_of(region.first / kColumns / rows * rows, rows);
            };
            if (is_blank(kTileRows) && (is_blank(2 * kTileRows) || !reads_wide(flow))) {
                found(
                    fmt::format("It packs from Dst row {}, in a tile that has not been written since Dst was "
                                "last cleared.",
                                region.first / kColumns));
            }
        }
    }

    static bool reads_wide(const DataFlow& flow) {
        return std::ranges::any_of(flow.settings(), [](const Setting& setting) {
            return setting.role == Setting::Role::Width && setting.value != 0;
        });
    }

    // Routines shuffle and half-fill registers that hold nothing, which matters only if the result reaches Dst.
    void follow_registers(const DataFlow& flow) {
        std::optional<Junk> junk;
        for (const Region& region : flow.reads) {
            for_each_lreg(region, [&](std::optional<Junk>& held) { junk = junk ? junk : held; });
        }
        if (junk && !junk->reader) {
            junk->reader.emplace(flow.cycle, flow.cause);
        }
        const Opcode opcode = flow.cause.issue != nullptr ? opcode_of(flow.cause.issue->word) : Opcode::Sfpnop;
        const bool may_fill_half =
            opcode == Opcode::Sfploadi || opcode == Opcode::Sfpload || opcode == Opcode::Sfploadmacro;
        const bool shuffles = flow.writes.size() > 1 || (flow.writes.size() == 1 && flow.writes[0].count > kLregLanes);
        for (const Region& region : flow.writes) {
            if (region.space == Space::DstFlags && junk) {
                report(*junk->reader, Rule::UnwrittenRead,
                       fmt::format("It reads LReg {}, and the result is stored to Dst.", junk->lreg));
            }
            for_each_lreg(region,
                          [&](std::optional<Junk>& held) { held = may_fill_half || shuffles ? std::nullopt : junk; });
        }
    }

    void for_each_lreg(const Region& region, const auto& action) {
        const uint64_t end = region.space == Space::Lreg ? (region.first + region.count) / kLregLanes : 0;
        for (uint64_t lreg = region.first / kLregLanes; lreg < std::min<uint64_t>(end, kGeneralLregs); ++lreg) {
            action(junk_[lreg]);
        }
    }

    Written l1_;
    Written dst_{Dst::kRows};
    Written src_{size_t{4} * SrcBank::kRows};
    std::array<std::optional<Junk>, kGeneralLregs> junk_;
};

}  // namespace

std::unique_ptr<Check> check_unwritten_reads(Observer& findings) { return std::make_unique<UnwrittenReads>(findings); }

}  // namespace tilesim

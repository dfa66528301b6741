#include <fmt/format.h>

#include "models/events/core_events.h"
#include "models/events/data_flow.h"
#include "sim/job/counts.h"
#include "sim/run/checks/thorough.h"

namespace tilesim {

namespace {

// A core has waited for, or reserved, the pages that the other side's count allowed when the core last read it. So a
// missing wait shows even in a run in which the page happened to arrive in time.
class BufferUse : public Check {
public:
    BufferUse(Observer& findings, const PageLedger& ledger) : Check(findings), ledger_(ledger) {}

    Interests interests() const override {
        return interest::kUnpackFlow | interest::kPackFlow | interest::kNocFlow | interest::kCoreAccesses;
    }

    using Check::on;
    void on(const CoreAccessed& event) override {
        if (event.is_store) {
            return;
        }
        if (const auto counter = ledger_.counter_at(event.address)) {
            const PageLedger::Account& account = ledger_.account(counter->cb);
            View& view = uses_[counter->cb].views[static_cast<unsigned>(event.origin.core)];
            (counter->counts_pushes ? view.pushed : view.popped) =
                (counter->counts_pushes ? account.pushed : account.popped).count;
        } else if (launch().stage->plan.has_firmware &&
                   event.address - firmware::launch_message_address < sizeof(firmware::LaunchMessage)) {
            check_argument(event);
        }
    }

    void on(const DataFlow& flow) override {
        for (const Region& region : flow.engine == Engine::Packer ? std::span<const Region>() : flow.reads) {
            check_access(flow, region, false);
        }
        for (const Region& region : flow.writes) {
            check_access(flow, region, true);
        }
        if (flow.engine == Engine::Unpacker0 && !flow.reads.empty() && !flow.writes.empty()) {
            unpacked_to_dst_ = flow.writes.front().space != Space::SrcA;
        }
    }

    void end(const SyncState& /*sync*/) override {
        for (const L1Buffer& place : launch().stage->plan.l1_buffers) {
            const Buffer& buffer = *place.buffer;
            const PageLedger::Account& account = ledger_.account(buffer.cb);
            const std::optional<Culprit>& read = uses_[buffer.cb].first_read;
            if (read && buffer.is_input() && account.popped.count == 0 && account.pushed.count < buffer.tiles()) {
                report(*read, Rule::BufferNeverPopped,
                       fmt::format("Of {}, {} reached {}.", counted(buffer.tiles(), "tile"), account.pushed.count,
                                   launch().name_of_cb(buffer.cb)));
            }
        }
    }

private:
    struct View {
        uint64_t pushed = 0;
        uint64_t popped = 0;
    };
    struct Use {
        std::array<View, kCoreCount + 1> views;
        Core writer = Core::Host;
        std::optional<Culprit> first_read;
    };

    void on_begin() override {
        uses_ = {};
        unpacked_to_dst_ = false;
    }

    void check_argument(const CoreAccessed& event) {
        using firmware::LaunchMessage;
        const Compute& compute = launch().job->kernels[launch().stage->group];
        const auto check_list = [&](size_t at, const std::vector<RuntimeArgument>& given, std::string_view key) {
            const size_t index = (event.address - firmware::launch_message_address - at) / sizeof(uint32_t);
            if (index < firmware::max_runtime_args && index >= given.size()) {
                report({event.cycle, event.origin}, Rule::ArgumentPastList,
                       fmt::format("It reads index {}, and {} has {}.", index, key, counted(given.size(), "value")));
            }
        };
        const auto check_kernel = [&](size_t at, const KernelSource& kernel) {
            check_list(at, kernel.runtime_args_on(launch().stage->plan.worker), "runtime_args");
            check_list(at + offsetof(firmware::KernelArguments, common), kernel.common_runtime_args,
                       "common_runtime_args");
        };
        check_kernel(offsetof(LaunchMessage, compute), compute);
        if (compute.reader) {
            check_kernel(offsetof(LaunchMessage, reader), *compute.reader);
        }
        if (compute.writer) {
            check_kernel(offsetof(LaunchMessage, writer), *compute.writer);
        }
    }

    void check_access(const DataFlow& flow, const Region& region, bool writes) {
        // Another worker's access follows a handshake, which this one cannot judge.
        if (region.space != Space::L1 || flow.cause.origin.core == Core::Host) {
            return;
        }
        const LaunchPlan& plan = launch().stage->plan;
        for (const L1Buffer& place : plan.l1_buffers) {
            const uint64_t offset = region.first - place.address;
            if (offset >= place.bytes || !plan.has_firmware) {
                continue;
            }
            check_format(flow, region, *place.buffer, writes);
            const uint64_t page_bytes = place.buffer->codec->tile_bytes;
            const uint64_t last = std::min<uint64_t>(offset + region.count, place.bytes) - 1;
            for (uint64_t page = offset / page_bytes; page <= last / page_bytes; ++page) {
                writes ? check_write(flow, place.buffer->cb, page) : check_read(flow, place.buffer->cb, page);
            }
        }
    }

    // The remedy for TEN-3868 is a row that nothing uses. SrcA cannot take 32-bit integers in their own format.
    bool only_ends_unpack_to_dst(const DataFlow& flow) const {
        return unpacked_to_dst_ && flow.writes.size() == 1 && flow.writes.front().space == Space::SrcA &&
               flow.writes.front().count == kColumns;
    }

    void check_format(const DataFlow& flow, const Region& region, const Buffer& buffer, bool writes) {
        const auto stored = [](DataFormat format) { return format == DataFormat::Tf32 ? DataFormat::Float32 : format; };
        if (region.format && stored(*region.format) != stored(buffer.codec->format) && !only_ends_unpack_to_dst(flow)) {
            report({flow.cycle, flow.cause}, Rule::BufferFormat,
                   fmt::format("The {} is set to {}, and {} holds {}.", writes ? "packer" : "unpacker",
                               name_of(*region.format), launch().name_of_cb(buffer.cb), buffer.codec->name));
        }
    }

    // How far a page lies past the one that a count points at.
    static uint64_t distance(uint64_t page, const Tally& count, uint32_t pages) {
        return (page + pages - count.count % pages) % pages;
    }

    void check_read(const DataFlow& flow, unsigned cb, uint64_t page) {
        Use& use = uses_[cb];
        const Core core = flow.cause.origin.core;
        if (core == use.writer) {  // its own scratch space
            return;
        }
        if (!use.first_read) {
            use.first_read.emplace(flow.cycle, flow.cause);
        }
        const PageLedger::Account& account = ledger_.account(cb);
        const uint64_t index = distance(page, account.popped, account.pages);
        const uint64_t seen = use.views[static_cast<unsigned>(core)].pushed;
        if (account.popped.count + index >= seen) {
            report({flow.cycle, flow.cause}, Rule::PageNotAwaited,
                   fmt::format("It reads page {} from the front of {}, where {} has seen {}. {}", index,
                               launch().name_of_cb(cb), name_of(core),
                               counted(seen - std::min(seen, account.popped.count), "page"),
                               account.popped.count + index < account.pushed.count
                                   ? "In this run the page happened to be there."
                                   : "The page had not been pushed."));
        }
    }

    void check_write(const DataFlow& flow, unsigned cb, uint64_t page) {
        Use& use = uses_[cb];
        use.writer = flow.cause.origin.core;
        const PageLedger::Account& account = ledger_.account(cb);
        const uint64_t index = distance(page, account.pushed, account.pages);
        if (account.pushed.count + index >= use.views[static_cast<unsigned>(use.writer)].popped + account.pages) {
            report({flow.cycle, flow.cause}, Rule::PageNotReserved,
                   fmt::format("It writes page {} from the back of {}, which {} has not seen to be free. {}", index,
                               launch().name_of_cb(cb), name_of(use.writer),
                               account.pushed.count + index < account.popped.count + account.pages
                                   ? "In this run it happened to be."
                                   : "It overwrites a page that had not been popped."));
        }
    }

    const PageLedger& ledger_;
    std::array<Use, firmware::circular_buffer_count> uses_;
    bool unpacked_to_dst_ = false;  // the latest datums that unpacker 0 has read
};

}  // namespace

std::unique_ptr<Check> check_buffer_use(Observer& findings, const PageLedger& ledger) {
    return std::make_unique<BufferUse>(findings, ledger);
}

}  // namespace tilesim

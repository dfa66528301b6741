#include "sim/trace/chip_trace.h"

#include <algorithm>
#include <exception>

#include "sim/trace/perfetto_file.h"
#include "sim/trace/trace_format.h"

namespace tilesim {

namespace {

RunSummary part_of(RunSummary summary, Coordinate worker) {
    std::erase_if(summary.kernels, [&](const RunSummary::Kernel& kernel) { return kernel.worker != worker; });
    std::erase_if(summary.zones, [&](const RunSummary::Zone& zone) { return zone.worker != worker; });
    summary.title += ", core " + place_name(worker);
    return summary;
}

}  // namespace

ChipTrace::ChipTrace(const TraceOptions& options, const std::filesystem::path& folder, const ChipSpec& chip,
                     const std::vector<Coordinate>& workers)
    : options_(options), folder_(folder) {
    const bool is_alone = workers.size() == 1;
    if (options.perfetto && !is_alone) {
        perfetto_ = std::make_shared<PerfettoFile>(folder, chip);
    }
    for (const Coordinate place : workers) {
        Worker& worker = workers_[place];
        const bool is_chosen = is_alone || std::ranges::count(options.workers, place) != 0;
        if (is_chosen || (options.workers.empty() && place == workers.front())) {
            TraceSetup setup{
                options,  folder, [&worker](Core core, uint32_t pc) { return worker.find_source(core, pc); },
                chip,     place,  !is_alone,
                perfetto_};
            setup.options.perfetto &= is_chosen;
            worker.writers = make_trace_writers(setup);
            worker.row.has_page = true;
        }
        if (!is_alone && (options.perfetto || options.html)) {
            add_overview(place, worker);
        }
    }
}

ChipTrace::~ChipTrace() = default;

void ChipTrace::add_overview(Coordinate place, Worker& worker) {
    worker.row.worker = place;
    worker.overview =
        std::make_unique<Overview>(options_, worker.find_source, [=, this, &worker](const Stretch& stretch) {
            if (perfetto_) {
                perfetto_->write(place, stretch);
            }
            if (options_.html) {
                worker.row.add(stretch);
            }
        });
}

std::vector<Observer*> ChipTrace::observers_of(Coordinate worker) {
    const Worker& own = workers_.at(worker);
    std::vector<Observer*> observers;
    for (const auto& writer : own.writers) {
        observers.push_back(writer.get());
    }
    if (own.overview) {
        observers.push_back(own.overview.get());
    }
    return observers;
}

void ChipTrace::begin(Coordinate worker, const std::string& name, Cycle cycle, SourceFinder find_source) {
    Worker& own = workers_.at(worker);
    std::ranges::for_each(own.writers, &TraceWriter::forget_sources);
    if (own.overview) {
        own.overview->begin(name, cycle);
    }
    own.find_source = std::move(find_source);
}

void ChipTrace::end(Coordinate worker, Cycle cycle) {
    if (const auto& overview = workers_.at(worker).overview) {
        overview->end(cycle);
    }
}

void ChipTrace::finish(const RunSummary& summary) {
    std::exception_ptr failure;
    const auto attempt = [&](const auto& action) {
        try {
            action();
        } catch (const std::runtime_error&) {
            failure = std::current_exception();
        }
    };
    for (const RunSummary::Zone& zone : workers_.size() > 1 ? summary.zones : std::vector<RunSummary::Zone>()) {
        if (perfetto_ && std::ranges::count(options_.workers, zone.worker) == 0) {
            workers_.at(zone.worker).overview->add_zone(zone);
        }
    }
    std::vector<const OverviewRow*> rows;
    for (auto& entry : workers_) {
        Worker& worker = entry.second;
        for (const auto& writer : worker.writers) {
            attempt([&] { writer->finish(workers_.size() == 1 ? summary : part_of(summary, entry.first)); });
        }
        if (worker.overview) {
            worker.overview->end(0);  // a launch that was cut short
            rows.push_back(&worker.row);
        }
    }
    if (perfetto_) {
        attempt([&] { perfetto_->commit(); });
    }
    if (options_.html && !rows.empty()) {
        attempt([&] { write_overview_page(folder_ / kHtmlFileName, rows, summary); });
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

}  // namespace tilesim

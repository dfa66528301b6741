// tilesim._core: one call into the library. The rest of the package is in tilesim/.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <mutex>

#include "models/events/unmodelled.h"
#include "sim/job/input_error.h"
#include "sim/job/memory_files.h"
#include "sim/run/output_folder.h"
#include "sim/run/peer_device.h"
#include "sim/run/report.h"
#include "sim/run/summary.h"

namespace py = pybind11;

namespace tilesim {

namespace {

// Paths and messages need not be UTF-8.
py::str text_of(std::string_view text) {
    return py::reinterpret_steal<py::str>(
        PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace"));
}

// The compiler's threads log too, so messages wait here until Python asks for them.
class KeptWarnings : public spdlog::sinks::base_sink<std::mutex> {
public:
    py::list take() {
        const std::lock_guard lock(mutex_);
        py::list taken;
        for (const std::string& message : std::exchange(messages_, {})) {
            taken.append(text_of(message));
        }
        return taken;
    }

private:
    void sink_it_(const spdlog::details::log_msg& message) override {
        messages_.emplace_back(message.payload.data(), message.payload.size());
    }
    void flush_() override {}

    std::vector<std::string> messages_;
};

// Gives Python a turn now and then, in which it can raise KeyboardInterrupt.
ProgressCallback polling(const py::function& poll) {
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds kInterval{50};
    return [&poll, next = Clock::now() + kInterval](uint64_t, double) mutable {
        if (Clock::now() >= next) {
            const py::gil_scoped_acquire python;
            poll();
            next = Clock::now() + kInterval;
        }
    };
}

Job read_or_remove_report(const std::string& file, const std::vector<std::string>& overrides,
                          const std::optional<std::string>& folder) {
    try {
        return read_job(file, overrides);
    } catch (...) {
        if (folder) {
            remove_report(*folder);
        }
        throw;
    }
}

py::object output_of(const Output& output) {
    return output.tensor ? py::cast(*output.tensor) : py::bytes(output.raw_bytes);
}

py::tuple run_job(const std::string& file, const std::vector<std::string>& overrides,
                  const std::map<std::string, std::pair<std::string, py::buffer>>& memory,
                  const std::optional<std::string>& folder, const std::optional<std::string>& peer,
                  const py::function& poll) {
    std::vector<py::buffer_info> held;
    std::map<std::string, MemoryFile> files;
    for (const auto& [name, parts] : memory) {
        const py::buffer_info& data = held.emplace_back(parts.second.request());
        files[name] = {parts.first, {static_cast<const char*>(data.ptr), static_cast<size_t>(data.size)}};
    }
    RunResult result;
    std::string report;
    std::string summary_text;
    {
        const py::gil_scoped_release others_run;
        const MemoryFiles in_memory(std::move(files));
        const Job job = read_or_remove_report(file, overrides, folder);
        if (!folder && job.trace.any()) {
            throw InputError("traces are files, so they need a folder; pass out=FOLDER");
        }
        const RunOptions options{.peer = peer, .explains_failure = true, .on_progress = polling(poll)};
        result = folder ? run_into_folder(job, options, *folder) : run(PreparedJob(job), options);
        report = report_text(result, job.chip->name, job.file);
        summary_text = summary(result, folder.value_or(""), /*colour=*/false);
    }
    py::dict outputs;
    for (const Output& output : result.outputs) {
        outputs[output.name.c_str()] = output_of(output);
    }
    return py::make_tuple(text_of(report), text_of(summary_text), outputs);
}

void raise_named(const char* class_name, const std::exception& error) {
    PyErr_SetObject(py::module_::import("tilesim.errors").attr(class_name).ptr(), text_of(error.what()).ptr());
}

void translate(std::exception_ptr thrown) {
    try {
        std::rethrow_exception(std::move(thrown));
    } catch (const InputError& error) {
        raise_named("InputError", error);
    } catch (const Unmodelled& error) {
        raise_named("UnmodelledError", error);
    } catch (const PeerRefusal& error) {
        raise_named("PeerError", error);
    } catch (const py::builtin_exception&) {
        throw;
    } catch (const py::error_already_set&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        raise_named("SimulatorError", error);
    }
}

void define(py::module_& module) {
    const auto warnings = std::make_shared<KeptWarnings>();
    spdlog::set_default_logger(std::make_shared<spdlog::logger>("tilesim", warnings));
    spdlog::set_level(spdlog::level::warn);
    py::register_local_exception_translator(translate);

    py::class_<Tensor>(module, "Tensor", py::buffer_protocol(), py::module_local())
        .def_buffer([](Tensor& tensor) {
            return py::buffer_info(tensor.values().data(), static_cast<py::ssize_t>(tensor.values().size()));
        })
        .def_property_readonly("shape", &Tensor::shape)
        .def_property_readonly("dtype", [](const Tensor& tensor) { return tensor.element().dtype; });

    module.attr("VERSION") = TILESIM_VERSION;
    module.attr("MAX_ELEMENTS") = kMaxElements;
    module.def("run", run_job);
    module.def("take_warnings", [warnings] { return warnings->take(); });
}

}  // namespace

}  // namespace tilesim

PYBIND11_MODULE(_core, module) { tilesim::define(module); }

#include <fmt/format.h>

#include <map>
#include <tuple>
#include <utility>

#include "models/isa/config_field.h"
#include "sim/job/trace_units.h"
#include "sim/trace/json_text.h"
#include "sim/trace/text_cache.h"
#include "sim/trace/trace_file.h"
#include "sim/trace/trace_format.h"
#include "sim/trace/trace_text.h"

namespace tilesim {

namespace {

// Raise it, and the one in traces/trace.schema.json, when a key changes its meaning or goes away.
constexpr unsigned kJsonTraceVersion = 1;

// Lines are put together from cached pieces: building a JSON object for each event would dwarf the simulation.
class JsonFormat final : public TraceFormat {
public:
    explicit JsonFormat(const TraceSetup& setup)
        : file_(setup.file(kJsonFileName)), units_(setup.options.units), find_source_(setup.find_source) {
        for (const NamedField& field : config_fields(setup.chip.arch)) {
            fields_[{field.per_thread, field.place.word}].push_back(field);
        }
        for (unsigned thread = 0; thread < kThreadCount; ++thread) {
            thread_keys_[thread].assign(R"(,"thread":")", thread_name(thread), R"(","serial":)");
        }
        const TraceOptions& options = setup.options;
        file_ << fmt::format(
            R"({{"event":"header","format":"tilesim-trace","version":{},"chip":"{}","first_cycle":{},"last_cycle":{},)"
            R"("units":{}}})"
            "\n",
            kJsonTraceVersion, setup.chip.name, options.first_cycle,
            options.last_cycle == kNever ? "null" : std::to_string(options.last_cycle),
            options.units.empty() ? "null" : fmt::format(R"(["{}"])", fmt::join(options.units, R"(",")")));
    }

    void start() override { started_ = true; }

    void forget_sources() override { origins_ = {}; }
    void finish(Cycle last_cycle, const RunSummary& /*summary*/) override {
        file_ << R"({"cycle":)" << last_cycle << R"(,"event":"end"})"
              << "\n";
        file_.commit();
    }

    void on(const InstructionIssued& event) override {
        if (units_.accepts(event.issue)) {
            open(event.issue.cycle, "instruction");
            describe_instruction(event.issue);
            file_ << "}\n";
        }
    }

    void on(const ThreadStalled& event) override {
        if (!units_.accepts(event)) {
            return;
        }
        open(event.cycle, "stall");
        if (event.waiting != nullptr) {
            describe_instruction(*event.waiting);
        } else {
            word("thread", thread_name(event.thread));
        }
        word("reason", name_of(event.reason)) << "}\n";
    }

    void on(const DstWritten& event) override {
        if (open_effect(event, "dst")) {
            number("row", event.row);
            flag("valid", event.valid);
            word("cells", HexRow(event.cells)) << "}\n";
        }
    }

    void on(const DstFlagsWritten& event) override {
        if (open_effect(event, "dst_flags")) {
            number("row", event.first_row);
            number("rows", event.rows);
            flag("valid", event.valid) << "}\n";
        }
    }

    void on(const SrcWritten& event) override {
        if (open_effect(event, name_of(event.src))) {
            file_.put(R"(,"bank":)", event.bank, R"(,"row":)", event.row, R"(,"high":")", HexRow(event.datums.high),
                      "\"");
            if (!same_cells(event.datums.low, kZeroCells)) {
                word("low", HexRow(event.datums.low));
            }
            file_ << "}\n";
        }
    }

    void on(const LregWritten& event) override {
        if (open_effect(event, "lreg")) {
            number("index", event.index);
            word("lanes", HexLanes(event.lanes)) << "}\n";
        }
    }

    void on(const BankChanged& event) override {
        if (open_effect(event, "bank")) {
            word("src", name_of(event.src));
            number("bank", event.bank);
            word("owner", name_of(event.owner));
            word("format", name_of(event.tag)) << "}\n";
        }
    }

    void on(const ConfigWritten& event) override {
        if (!open_effect(event, event.per_thread ? "thread_config" : "config")) {
            return;
        }
        event.per_thread ? word("of_thread", thread_name(event.bank)) : number("state", event.bank);
        number("index", event.word);
        number("before", event.before);
        number("after", event.after) << R"(,"changed":{)";
        std::string_view separator = "\"";
        for (const NamedField& field : fields_[{event.per_thread, event.word}]) {
            if (field.place.extract(event.before ^ event.after) != 0) {
                file_ << separator << field.name << "\":" << field.place.extract(event.after);
                separator = ",\"";
            }
        }
        file_ << "}}\n";
    }

    void on(const GprWritten& event) override {
        if (open_effect(event, "gpr")) {
            word("of_thread", thread_name(event.thread));
            number("index", event.index);
            number("value", event.value) << "}\n";
        }
    }

    void on(const SemaphoreChanged& event) override {
        if (open_effect(event, "semaphore")) {
            number("index", event.index);
            number("value", event.value);
            number("maximum", event.maximum) << "}\n";
        }
    }

    void on(const DebugFeaturesWritten& event) override {
        if (open_effect(event, "debug_features")) {
            number("before", event.before);
            number("after", event.after) << "}\n";
        }
    }

    void on(const L1Packed& event) override {
        if (open_effect(event, "l1_packed")) {
            number("address", event.address);
            number("bytes", event.bytes) << "}\n";
        }
    }

    void on(const NocTransferred& event) override {
        if (open_effect(event, event.write ? "noc_write" : "noc_read")) {
            number("x", event.remote.x);
            number("y", event.remote.y);
            number("remote_address", event.remote_address);
            number("address", event.local_address);
            if (event.remote_end != event.remote) {
                number("end_x", event.remote_end.x);
                number("end_y", event.remote_end.y);
            }
            number("bytes", event.bytes) << (event.is_atomic ? ",\"atomic\":true}\n" : "}\n");
        }
    }

    void on(const NocArrived& event) override {
        if (units_.accepts(Cause(Origin{}))) {
            open(event.cycle, "noc_arrival");
            number("x", event.sender.x);
            number("y", event.sender.y);
            number("sent", event.sent_at);
            number("address", event.address);
            number("bytes", event.bytes) << (event.is_atomic ? ",\"atomic\":true}\n" : "}\n");
        }
    }

    // No choice of units hides a finding.
    void on(const Finding& event) override {
        const RuleInfo& rule = rule_info(event.rule);
        open(event.cycle, "finding");
        event.cause.issue != nullptr ? describe_instruction(*event.cause.issue) : describe_core(event.cause);
        word("rule", rule.id);
        word("severity", name_of(rule.severity));
        word("confidence", name_of(rule.confidence));
        file_ << R"(,"message":)"
              << messages_.get(static_cast<uint64_t>(event.rule), [&] { return json_string(rule.message); })
              << R"(,"detail":)" << json_string(event.detail) << "}\n";
    }

private:
    using EffectKey = std::tuple<Cycle, const char*, uint32_t, uint64_t>;  // the name's address stands for it

    [[gnu::always_inline]] TraceFile& number(std::string_view key, uint64_t value) {
        return file_.put(",\"", key, "\":", value);
    }

    // For our own names, which need no escapes.
    template <typename Piece>
    [[gnu::always_inline]] TraceFile& word(std::string_view key, const Piece& value) {
        return file_.put(",\"", key, "\":\"", value, "\"");
    }

    [[gnu::always_inline]] TraceFile& flag(std::string_view key, bool value) {
        return value ? file_.put(",\"", key, "\":true") : file_.put(",\"", key, "\":false");
    }

    // Many lines share a cycle.
    const auto& opening_of(Cycle cycle) {
        if (std::exchange(last_cycle_, cycle) != cycle) {
            cycle_opening_.assign(R"({"cycle":)", cycle, R"(,"event":")");
        }
        return cycle_opening_;
    }

    [[gnu::always_inline]] void open(Cycle cycle, std::string_view event) {
        file_.put(opening_of(cycle), event, "\"");
        if (!started_) {
            file_ << R"(,"initial":true)";
        }
    }

    // Returns false, having written nothing, if the event is not wanted.
    template <typename Event>
    [[gnu::always_inline]] bool open_effect(const Event& event, std::string_view name) {
        if (started_ && !units_.accepts(event.cause)) {
            return false;
        }
        if (!started_ || event.cause.issue == nullptr) {
            open(event.cycle, name);
            if (started_) {
                describe_core(event.cause);
            }
            return true;
        }
        // One instruction writes many rows, whose lines all begin alike.
        const EffectKey key{event.cycle, name.data(), event.cause.issue->thread, event.cause.issue->serial};
        if (std::exchange(last_effect_, key) != key) {
            effect_opening_.assign(opening_of(event.cycle), name, "\"", thread_keys_[event.cause.issue->thread],
                                   event.cause.issue->serial);
        }
        file_ << effect_opening_;
        return true;
    }

    void describe_instruction(const Issue& issue) {
        file_.put(thread_keys_[issue.thread], issue.serial);
        file_ << words_.get(issue.word, [&] {
            return fmt::format(R"(,"unit":"{}","word":{},"text":"{}")", name_of(instruction_info(issue.word).unit),
                               issue.word, disassemble_tensix(issue.word, issue.arch));
        });
        describe_origin(issue.origin);
    }

    void describe_core(const Cause& cause) {
        if (const std::optional<unsigned> thread = thread_of(cause)) {
            word("thread", thread_name(*thread));
        }
        describe_origin(cause.origin);
    }

    void describe_origin(Origin origin) {
        file_ << origins_.get(key_of(origin), [&] {
            const SourceLocation source = find_source_(origin.core, origin.pc);
            return fmt::format(R"(,"core":"{}","pc":{},"api_call":{},"source":{})", name_of(origin.core), origin.pc,
                               json_string(source.api_call), json_string(short_place(source)));
        });
    }

    TraceFile file_;
    TraceUnits units_;
    SourceFinder find_source_;
    std::map<std::pair<bool, uint32_t>, std::vector<NamedField>> fields_;
    TextCache<> words_;
    TextCache<> origins_;
    TextCache<std::string, 8> messages_;
    EffectKey last_effect_;
    ShortText<128> effect_opening_;
    Cycle last_cycle_ = kNever;
    ShortText<48> cycle_opening_;
    std::array<ShortText<32>, kThreadCount> thread_keys_;
    bool started_ = false;
};

}  // namespace

std::unique_ptr<TraceFormat> make_json_format(const TraceSetup& setup) { return std::make_unique<JsonFormat>(setup); }

}  // namespace tilesim

#include <fmt/core.h>

#include <utility>

#include "models/events/wait.h"
#include "sim/job/trace_units.h"
#include "sim/trace/gtkwave_layout.h"
#include "sim/trace/text_cache.h"
#include "sim/trace/trace_format.h"
#include "sim/trace/trace_text.h"
#include "sim/trace/vcd_file.h"
#include "sim/trace/vcd_rows.h"
#include "sim/trace/vcd_settings.h"

namespace tilesim {

namespace {

constexpr unsigned kSemaphores = std::tuple_size_v<decltype(SyncState::semaphores)>;
constexpr unsigned kLregs = 17;
constexpr std::string_view kNothing = "-";

// A signal's text, with a digest that is cheaper to keep and to compare.
struct Token {
    Token() = default;
    explicit Token(std::string shown) : text(std::move(shown)) {}

    std::string text{kNothing};
    size_t digest = std::hash<std::string>()(text);
};

// Units choose which signals there are. A signal of state follows every write, whoever makes it.
class VcdFormat final : public TraceFormat {
public:
    explicit VcdFormat(const TraceSetup& setup)
        : setup_(setup),
          units_(setup.options.units),
          file_(setup.file(kVcdFileName), setup.options.first_cycle),
          settings_(file_, setup.chip, units_),
          rows_(file_, setup.options.watched, units_.shows_dst(), units_.shows_src()) {
        for (unsigned thread = 0; thread < kThreadCount; ++thread) {
            if (units_.has_thread(thread) || units_.has_any_execution_unit()) {
                const std::string scope(thread_name(thread));
                threads_[thread] = {&file_.add_text(scope, "api_call"), &file_.add_text(scope, "source"),
                                    &file_.add_text(scope, "instruction"),
                                    &file_.add_text(scope, "stall", name_of(Stall::NoInstruction))};
            }
        }
        for (unsigned index = 0; index < owners_.size() && units_.shows_src(); ++index) {
            const std::string scope = fmt::format("{}{}", name_of(static_cast<Src>(index / 2)), index % 2);
            owners_[index] = &file_.add_text(scope, "owner", name_of(BankOwner::Unpacker));
            tags_[index] = &file_.add_text(scope, "format", name_of(SrcBank().tag));
        }
        for (unsigned index = 0; index < kSemaphores && units_.shows_semaphores(); ++index) {
            semaphores_[index] = &file_.add_number("sync", fmt::format("semaphore{}", index), 4);
        }
    }

    void start() override {}

    void on(const InstructionIssued& event) override {
        advance(event.issue.cycle);
        show_thread(event.issue.thread, units_.accepts(event.issue) ? &event.issue : nullptr, kNothing);
    }

    void on(const ThreadStalled& event) override {
        advance(event.cycle);
        const bool accepted = units_.accepts(event);
        show_thread(event.thread, accepted ? event.waiting : nullptr, accepted ? name_of(event.reason) : kNothing);
    }

    void on(const DstWritten& event) override { change_rows(event); }
    void on(const DstFlagsWritten& event) override { change_rows(event); }
    void on(const SrcWritten& event) override { change_rows(event); }
    void on(const ConfigWritten& event) override { change_settings(event); }
    void on(const DebugFeaturesWritten& event) override { change_settings(event); }

    void on(const LregWritten& event) override {
        if (!units_.shows_lregs()) {
            return;
        }
        advance(event.cycle);
        VcdSignal*& signal = lregs_[event.index];
        if (signal == nullptr) {
            signal = &file_.add_text("vector", fmt::format("lreg{}", event.index));
        }
        if (lanes_shown_[event.index] != event.lanes) {
            lanes_shown_[event.index] = event.lanes;
            file_.change_text(*signal, HexLanes(event.lanes));
        }
    }

    void on(const BankChanged& event) override {
        advance(event.cycle);
        const unsigned index = static_cast<unsigned>(event.src) * 2 + event.bank;
        file_.set_text(owners_[index], name_of(event.owner));
        file_.set_text(tags_[index], name_of(event.tag));
    }

    void on(const SemaphoreChanged& event) override {
        advance(event.cycle);
        file_.set_number(semaphores_[event.index], event.value);
    }

    void on(const Finding& event) override {
        advance(event.cycle);
        const RuleInfo& rule = rule_info(event.rule);
        const bool is_error = rule.severity == Severity::Error;
        const std::string& place = place_of(event.cause.origin).source.text;
        file_.set_text(is_error ? error_ : warning_,
                       place == kNothing ? vcd_text(rule.id) : vcd_text(fmt::format("{} at ", rule.id)) + place);
        file_.set_number(finding_count_, ++findings_);
        if (is_error && !first_error_) {
            first_error_ = file_.now();
            rows_.focus_on_next_change();
        }
    }

    void forget_sources() override { places_ = {}; }

    void finish(Cycle last_cycle, const RunSummary& /*summary*/) override {
        rows_.flush();
        rows_.add_unwritten_rows();
        file_.finish(last_cycle);
        layout().write(setup_.file(kLayoutFileName), setup_.options.first_cycle, last_cycle, first_error_);
    }

private:
    struct ThreadSignals {
        VcdSignal* api_call;
        VcdSignal* source;
        VcdSignal* instruction;
        VcdSignal* stall;
        // What they show.
        const char* reason = name_of(Stall::NoInstruction).data();
        size_t shown_api_call = Token().digest;
        size_t shown_source = Token().digest;
        size_t shown_instruction = Token().digest;
    };
    struct Place {
        Token api_call;
        Token source;
    };

    void advance(Cycle cycle) {
        if (cycle > file_.now()) {
            rows_.flush();
            file_.advance(cycle);
        }
    }

    template <typename Event>
    void change_rows(const Event& event) {
        advance(event.cycle);
        rows_.on(event);
    }

    template <typename Event>
    void change_settings(const Event& event) {
        advance(event.cycle);
        settings_.on(event);
        rows_.set_dst_view(settings_.tracked().dst_is_wide(), settings_.tracked().dst_layout());
    }

    const Place& place_of(Origin origin) {
        return places_.get(key_of(origin), [&] {
            const SourceLocation source = setup_.find_source(origin.core, origin.pc);
            return Place{Token(vcd_text(source.api_call)), Token(vcd_text(short_place(source)))};
        });
    }

    void show_thread(unsigned thread, const Issue* issue, std::string_view stall) {
        ThreadSignals& signals = threads_[thread];
        if (signals.stall == nullptr) {
            return;
        }
        if (std::exchange(signals.reason, stall.data()) != stall.data()) {
            file_.change_text(*signals.stall, stall);
        }
        if (issue == nullptr) {
            return show_token(*signals.instruction, signals.shown_instruction, nothing_);
        }
        show_token(*signals.instruction, signals.shown_instruction, words_.get(issue->word, [&] {
            return Token(vcd_text(disassemble_tensix(issue->word, issue->arch)));
        }));
        const Place& place = place_of(issue->origin);
        show_token(*signals.api_call, signals.shown_api_call, place.api_call);
        show_token(*signals.source, signals.shown_source, place.source);
    }

    [[gnu::always_inline]] void show_token(VcdSignal& signal, size_t& shown, const Token& token) {
        if (std::exchange(shown, token.digest) != token.digest) {
            file_.change_text(signal, std::string_view(token.text));
        }
    }

    GtkwaveLayout layout() const {
        using enum GtkwaveLayout::Colour;
        GtkwaveLayout layout;
        const auto add_thread = [&](const ThreadSignals& signals) {
            layout.show({signals.api_call, signals.instruction, signals.stall}, Yellow);
        };
        // What an error bears on comes first, so that it fits on one screen.
        layout.show({error_}, Red);
        add_thread(threads_[1]);
        layout.show(tags_, Orange);
        settings_.add_to(layout);
        rows_.add_to(layout);
        add_thread(threads_[0]);
        add_thread(threads_[2]);
        layout.show({warning_}, Red);
        layout.add_closed_group("Vector registers", lregs_, Green);
        layout.add_closed_group("Bank owners", owners_, Orange);
        layout.add_closed_group("Semaphores", semaphores_, Blue);
        return layout;
    }

    TraceSetup setup_;
    TraceUnits units_;
    VcdFile file_;
    VcdSettings settings_;
    VcdRows rows_;
    std::array<ThreadSignals, kThreadCount> threads_{};
    std::vector<VcdSignal*> owners_ = std::vector<VcdSignal*>(4);
    std::vector<VcdSignal*> tags_ = std::vector<VcdSignal*>(4);
    std::vector<VcdSignal*> lregs_ = std::vector<VcdSignal*>(kLregs);
    std::array<std::optional<std::array<uint32_t, 32>>, kLregs> lanes_shown_;
    std::vector<VcdSignal*> semaphores_ = std::vector<VcdSignal*>(kSemaphores);
    VcdSignal* error_ = &file_.add_text("findings", "error");
    VcdSignal* warning_ = &file_.add_text("findings", "warning");
    VcdSignal* finding_count_ = &file_.add_number("findings", "count", 32);
    uint32_t findings_ = 0;
    std::optional<Cycle> first_error_;
    const Token nothing_;
    TextCache<Token> words_;
    TextCache<Place> places_;
};

}  // namespace

std::unique_ptr<TraceFormat> make_vcd_format(const TraceSetup& setup) { return std::make_unique<VcdFormat>(setup); }

}  // namespace tilesim

#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <string_view>

#include "models/spec/basics.h"
#include "sim/trace/trace_file.h"

namespace tilesim {

// Makes any text one VCD token, with the octal escapes that GTKWave reads. Empty text becomes a dash.
std::string vcd_text(std::string_view text);

struct VcdSignal {
    std::string scope;  // below the top one
    std::string name;
    unsigned width;  // in bits, or 0 for text
    std::string code;
    ShortText<8> line_end;  // what follows a value
    std::string initial;
    std::string value;  // for set_text and set_number

    // As a viewer knows it.
    std::string full_name() const;
};

// A value change dump, with one nanosecond a cycle. Signals can be added at any time, because the declarations are
// written last.
class VcdFile {
public:
    VcdFile(const std::filesystem::path& path, Cycle first_cycle);

    VcdSignal& add_text(std::string scope, std::string name, std::string_view token = "-");
    VcdSignal& add_number(std::string scope, std::string name, unsigned width);

    // A null signal is one that is left out of the trace.
    void set_text(VcdSignal* signal, std::string_view token);
    void set_number(VcdSignal* signal, uint32_t value);

    // For a text signal whose owner keeps its value in a form that is cheaper to compare.
    template <typename Piece>
    void change_text(VcdSignal& signal, const Piece& token) {
        if (now_ == first_cycle_) [[unlikely]] {
            signal.initial = text_of_piece(token);
        } else {
            stamp().put("s", token, signal.line_end);
        }
    }

    Cycle now() const { return now_; }
    void advance(Cycle cycle) { now_ = cycle; }

    // Throws InputError.
    void finish(Cycle last_cycle);

private:
    VcdSignal& add(std::string scope, std::string name, unsigned width, std::string_view value);
    std::string opening() const;

    TraceFile& stamp() {
        if (stamped_ != now_) {
            stamped_ = now_;
            file_.put("#", now_, "\n");
        }
        return file_;
    }

    TraceFile file_;
    std::deque<VcdSignal> signals_;
    Cycle first_cycle_;
    Cycle now_;
    Cycle stamped_;
};

}  // namespace tilesim

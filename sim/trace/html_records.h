#pragma once

#include <span>
#include <string_view>

#include "sim/trace/html_file.h"
#include "sim/trace/text_cache.h"
#include "sim/trace/timeline_format.h"

namespace tilesim {

// page/trace.js reads these. Each has four words: its kind with an argument above it, the cycle from the trace's first,
// the number of its site, and an instruction's serial. What follows those is named here.
enum class Record : uint8_t {
    Span,       // but for an instruction, the cycle of its end stands in the serial's place
    Row,        // 16 cells
    WideRow,    // 16 high cells and 16 low ones
    Lreg,       // 32 lanes
    Flags,      //
    Bank,       //
    Semaphore,  //
    DstView,    //
    Setting,    // the word before and after
    Transfer,   // the L1 address, the bytes and the remote address
    Note,       // this and those below: a size in bytes, and then JSON
    Finding,    // the detail's text
    Step,       // see html_flow.h
    Pattern,    // the same
};

// Writes the page's records, and describes each site before its first use.
class HtmlRecords {
public:
    explicit HtmlRecords(const TraceSetup& setup);

    void open(Record kind, uint32_t argument, Cycle cycle, const Site& site, uint32_t last_word);
    void open(Record kind, uint32_t argument, Cycle cycle, const Cause& cause) {
        open(kind, argument, cycle, Site(cause), cause.issue != nullptr ? cause.issue->serial : 0);
    }
    template <typename Words>
    void put(const Words& words) {
        file_.put(words);
    }
    void put_sized(std::string_view bytes);
    // The page gathers notes by type, in order.
    void note(std::string_view type, std::string_view json);

    void forget_sources();

    // The page has passed its limit, and will not be written.
    bool is_full() const { return full_at_.has_value(); }
    // Throws InputError.
    void commit();

private:
    uint32_t describe(const Site& site);
    std::string line_at(const SourceLocation& source);

    TraceSetup setup_;
    HtmlFile file_;
    TextCache<uint32_t, 14> sites_;
    uint32_t site_count_ = 0;
    unsigned launches_ = 0;
    TextCache<std::vector<std::string>, 4> files_;
    Cycle latest_ = 0;
    std::optional<Cycle> full_at_;
};

}  // namespace tilesim

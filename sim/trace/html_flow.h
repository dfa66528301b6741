#pragma once

#include <vector>

#include "models/events/core_events.h"
#include "models/events/data_flow.h"
#include "sim/trace/html_records.h"

namespace tilesim {

// Tells the page where written cells came from.
//
// A Step holds the numbers of its Pattern and of its settings, each counted from 1 or else 0; the counts of its written
// and its read regions; and three words for each region: space and bank, first cell, and count.
// A Pattern has, for each written cell, a word with the kind of derivation, its note and the count of its operands'
// cells, and then those cells, each as a region's number above an offset. So a loop's steps share their patterns.
class HtmlFlow {
public:
    explicit HtmlFlow(HtmlRecords& records) : records_(records) {}

    void on(const DataFlow& flow);
    void on_l1_store(const CoreAccessed& store);

private:
    // Following single cells costs a hundred times what running them does. Past this, steps name only regions.
    static constexpr size_t kMostPatternWords = 4'000'000;

    uint32_t pattern_of(const DataFlow& flow, size_t writes);
    uint32_t settings_of(const DataFlow& flow);
    uint32_t number_of(std::string_view note);
    void add_cells(const Datum& datum);

    HtmlRecords& records_;
    std::vector<Region> regions_;
    std::vector<uint32_t> words_;
    size_t pattern_words_ = 0;
    TextCache<uint32_t> patterns_;
    uint32_t pattern_count_ = 0;
    TextCache<uint32_t> settings_;
    uint32_t settings_count_ = 0;
    std::vector<std::string_view> notes_;
};

}  // namespace tilesim

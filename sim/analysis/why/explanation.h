// How one output element came to be, in words and figures.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/job/job.h"

namespace tilesim::why {

struct DeedReport {
    uint64_t cycle = 0;
    std::string who;          // a Tensix thread or a core
    std::string name;         // such as "MOVB2D" or "NoC read"
    std::string instruction;  // with its operands
    std::string source;       // such as "kernel.cpp:24"
    std::string api_call;
    std::string kernel;  // if the job has several
    std::string worker;  // likewise
};

struct SettingReport {
    std::string name;
    std::string value;
    std::string_view role;
    std::optional<DeedReport> setter;
    std::string origin;        // for a bank's tag: what was being unpacked
    bool is_relevant = false;  // to the sign that the step is suspected of
};

struct ValueReport {
    std::string place;
    std::string text;  // empty if it is not known
    std::string bits;  // half-word by half-word
    std::optional<double> number;
};

struct OperandReport {
    ValueReport value;
    bool is_accumulator = false;
    std::vector<size_t> steps;  // that wrote it
    std::string origin;         // in place of those: an input such as "x[5,3]", or why the history ends
};

struct StepReport {
    DeedReport deed;
    std::string action;
    ValueReport before;
    ValueReport after;
    std::vector<OperandReport> operands;
    std::vector<SettingReport> settings;
    std::vector<std::string> findings;  // rule ids
};

// A line of the main path: a step, or a remark in place of one.
struct PathEntry {
    std::optional<size_t> step;
    std::string remark;
};

struct Verdict {
    std::string sign;
    size_t step = 0;
    bool is_certain = false;  // it turns the expected value into the actual one
    std::vector<std::string> sentences;
    std::string advice;
    bool may_be_intended = false;  // correct kernels do this too, and the job expects no value
};

struct Explanation {
    std::string element;
    std::string actual_text;
    std::string expected_text;  // empty without an `expect`
    double actual = 0;
    std::optional<double> expected;
    bool is_wrong = false;
    std::vector<std::string> remarks;
    std::vector<Verdict> verdicts;    // the likeliest first
    std::vector<PathEntry> path;      // from the output back
    std::vector<std::string> inputs;  // those that it depends on, as far as it was followed
    std::vector<StepReport> steps;
    bool is_complete = true;
};

// `element` is "out[5,0]", or "out" or nothing for the first wrong one. With `whole`, it takes more replays, and
// reports every step and not only those of the path. It leaves the job's max_cycles changed. Throws InputError.
Explanation explain(Job& job, std::string_view element, bool whole);

std::string to_json(const Explanation& explanation);

}  // namespace tilesim::why

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/detail/xml_parser_utils.hpp>

#include "sim/regress/summary_file.h"

namespace tilesim {

namespace {

// The summary's text is valid UTF-8. XML has no way at all to write most control characters, U+FFFE or U+FFFF.
std::string xml_text(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' ' && c != '\n' && c != '\t'; }, ' ');
    boost::replace_all(text, "\uFFFE", "\uFFFD");
    boost::replace_all(text, "\uFFFF", "\uFFFD");
    return boost::property_tree::xml_parser::encode_char_entities(text);
}

std::string verdict_element(const Record& record) {
    if (!record.is_red()) {
        return fmt::format(R"(<skipped message="known failure: {}"/>)", xml_text(record.message));
    }
    const std::string body = fmt::format("{}\n{}replay: {}\n{}", record.message, record.details, record.replay,
                                         record.folder.empty() ? "" : "files: " + record.folder + "\n");
    return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)",
                       exit_code_of(record.outcome) == 1 ? "failure" : "error", name_of(record.outcome),
                       xml_text(record.message), xml_text(body));
}

}  // namespace

void write_junit(const std::filesystem::path& summary, const Totals& totals, const std::filesystem::path& file) {
    const uint64_t failures = totals.with_exit_code(1);
    const std::string counts = fmt::format(R"(name="tilesim" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
                                           totals.cases, failures, totals.red() - failures, totals.seconds);
    TraceFile xml(file, own_draft_suffix(file));
    xml << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites " << counts << ">\n<testsuite " << counts
        << " skipped=\"" << totals.counts[static_cast<size_t>(Outcome::KnownFailure)] << "\">\n";
    read_summary(summary, [&](const Record& record) {
        xml << fmt::format(R"(<testcase classname="{}" name="{}" time="{:.3f}")", xml_text(record.job),
                           xml_text(case_name(record.job, record.label)), record.seconds)
            << (record.outcome == Outcome::Passed ? "/>\n" : ">" + verdict_element(record) + "</testcase>\n");
    });
    xml << "</testsuite>\n</testsuites>\n";
    xml.commit();
}

}  // namespace tilesim

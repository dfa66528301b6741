#include <gtest/gtest.h>

#include "tests/support/jobs/test_job.h"

namespace tilesim::testing {
namespace {

// Each job names the tensor that NumPy calculated for it.
TEST(Examples, MeetTheirExpectations) {
    for (const std::string name : {"copy", "add", "reduce", "matmul"}) {
        const Outcome outcome = run_job_file(source_path("examples/" + name + "/job.json"));
        EXPECT_EQ(outcome.exit_code, 0) << outcome.text;
        EXPECT_EQ(outcome.status, "pass") << name;
    }
}

}  // namespace
}  // namespace tilesim::testing

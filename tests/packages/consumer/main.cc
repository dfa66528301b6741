// Prints a job's findings.
#include <cstdio>

#include "models/events/observer.h"
#include "sim/job/input_error.h"
#include "sim/run/run.h"

int main(int /*argc*/, char** argv) {
    try {
        const tilesim::Job job = tilesim::read_job(argv[1]);
        for (const tilesim::ReportedFinding& finding : tilesim::run(tilesim::PreparedJob(job)).findings) {
            std::printf("%s at line %u\n", finding.rule.c_str(), finding.source.line);
        }
    } catch (const tilesim::InputError& error) {
        std::printf("refused: %s\n", error.what());
    }
}

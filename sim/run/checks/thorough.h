// The checks that follow every step of the data, and so slow a run down.
#pragma once

#include <memory>

#include "sim/run/checks/page_ledger.h"

namespace tilesim {

// Pages used without a wait or a reservation, wrong formats, and runtime arguments past their list.
std::unique_ptr<Check> check_buffer_use(Observer& findings, const PageLedger& ledger);
std::unique_ptr<Check> check_unwritten_reads(Observer& findings);
std::unique_ptr<Check> check_inherited_settings(Observer& findings);

}  // namespace tilesim

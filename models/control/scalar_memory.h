#pragma once

#include "models/state/tensix_state.h"

// What the scalar unit's loads, stores and atomics do. Their results land as they issue.
namespace tilesim {

// Whether an ATCAS or ATINCGETPTR finds in L1 what it waits for.
bool attempt_succeeds(const Issue& issue, const TensixState& state);

// The file whose unpacker bank a STOREIND writes and so waits for, or null.
SrcFile* src_stored_to(const Issue& issue, TensixState& state);

void access_memory(const Issue& issue, TensixState& state);

}  // namespace tilesim

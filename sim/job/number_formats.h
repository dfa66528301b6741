// The reference formats and operations, by the names that users give them.
#pragma once

#include "sim/job/tile_codecs.h"
#include "sim/reference/reduce.h"

namespace tilesim {

// These take any letter case, and throw InputError.
const reference::NumberFormat& find_number_format(std::string_view name);
reference::Operation find_operation(std::string_view name);
reference::Order find_order(std::string_view name);

double neutral_value(reference::Operation operation, const reference::NumberFormat& format);  // throws InputError

reference::NumberFormat number_format_of(const FormatCodec& codec);

}  // namespace tilesim

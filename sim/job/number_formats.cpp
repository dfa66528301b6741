#include "sim/job/number_formats.h"

#include <fmt/core.h>

#include "sim/job/input_error.h"
#include "sim/job/names.h"

namespace tilesim {

namespace {

size_t choose_name(std::string_view kind, std::string_view name, std::span<const std::string_view> known) {
    return choose_names(kind, {std::string(name)}, {known.begin(), known.end()}).front();
}

}  // namespace

const reference::NumberFormat& find_number_format(std::string_view name) {
    Names names;
    for (const reference::FormatName& known : reference::format_names()) {
        names.push_back(known.name);
    }
    return *reference::format_names()[choose_name("format", name, names)].format;
}

reference::Operation find_operation(std::string_view name) {
    return static_cast<reference::Operation>(choose_name("operation", name, reference::kOperationNames));
}

reference::Order find_order(std::string_view name) {
    return static_cast<reference::Order>(choose_name("order", name, reference::kOrderNames));
}

double neutral_value(reference::Operation operation, const reference::NumberFormat& format) {
    if (const auto value = reference::neutral(operation, format)) {
        return *value;
    }
    throw InputError(fmt::format("{} has no zero, so none of its values is neutral in a sum", format.name));
}

reference::NumberFormat number_format_of(const FormatCodec& codec) {
    reference::NumberFormat format = reference::format_named(codec.name);
    if (format.is_integer()) {  // a sign and a magnitude hold one value less than two's complement
        const bool is_symmetric = codec.element.lowest == -codec.element.highest;
        format.overflow = is_symmetric ? reference::NumberFormat::Overflow::Saturates : format.overflow;
        format.lowest = codec.element.lowest;
    }
    return format;
}

}  // namespace tilesim

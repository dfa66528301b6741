#include "sim/gdb/state_text.h"

#include <fmt/format.h>

#include <charconv>

#include "models/sfpu/vector_state.h"
#include "models/tile/tensix_tile.h"
#include "sim/job/input_error.h"
#include "sim/job/names.h"
#include "sim/trace/trace_text.h"
#include "sim/trace/tracked_settings.h"

namespace tilesim {

namespace {

struct RowChoice {
    unsigned first = 0;
    unsigned last = 15;
    bool is_hex = false;
};

RowChoice choose_rows(const MonitorWords& operands, unsigned rows) {
    RowChoice choice;
    for (const std::string& operand : operands) {
        if (same_name(operand, "hex")) {
            choice.is_hex = true;
            continue;
        }
        const char* const end = operand.data() + operand.size();
        std::from_chars_result read = std::from_chars(operand.data(), end, choice.first);
        choice.last = choice.first;
        if (read.ec == std::errc{} && read.ptr != end && *read.ptr == '-') {
            read = std::from_chars(read.ptr + 1, end, choice.last);
        }
        if (read.ec != std::errc{} || read.ptr != end || choice.first > choice.last || choice.last >= rows) {
            throw InputError(fmt::format("expected hex, or rows within 0-{}, found {}", rows - 1, in_quotes(operand)));
        }
    }
    return choice;
}

std::string row_text(unsigned index, const Row& high, const Row* low, bool is_hex) {
    std::string text = fmt::format("{:4}:", index);
    for (unsigned column = 0; column < kColumns; ++column) {
        text += !is_hex          ? fmt::format(" {}", register_value(high[column], low != nullptr ? (*low)[column] : 0))
                : low != nullptr ? fmt::format(" {:04x}{:04x}", high[column], (*low)[column])
                                 : fmt::format(" {:04x}", high[column]);
    }
    return text;
}

std::string dst_rows(TensixState& state, const MonitorWords& operands, bool is_wide) {
    const DstLayout layout = math_dst_layout(state.config);
    const RowChoice choice = choose_rows(operands, is_wide ? Dst::kRows / 2 : Dst::kRows);
    std::string text = fmt::format("Dst, {}-bit rows\n", is_wide ? 32 : 16);
    for (unsigned row = choice.first; row <= choice.last; ++row) {
        const unsigned high = is_wide ? layout.wide_row(row) : layout.narrow_row(row);
        const Row* low = is_wide ? &state.dst.rows[high + DstLayout::kLowHalfOffset] : nullptr;
        text += row_text(row, state.dst.rows[high], low, choice.is_hex);
        text += state.dst.valid[is_wide ? layout.wide_flag_row(row) : high] ? "\n" : " (invalid)\n";
    }
    return text;
}

std::string src_text(const SrcFile& src, const MonitorWords& operands) {
    const RowChoice choice = choose_rows(operands, SrcBank::kRows);
    std::string text;
    for (unsigned index = 0; index < src.banks.size(); ++index) {
        const SrcBank& bank = src.banks[index];
        text += fmt::format("{} bank {}: owner {}, format {}{}{}\n", name_of(src.which), index, name_of(bank.owner),
                            name_of(bank.tag), index == src.matrix_index ? "; the matrix unit reads here" : "",
                            index == src.written_index() ? "; the unpacker writes here" : "");
        for (unsigned row = choice.first; row <= choice.last; ++row) {
            text += row_text(row, bank.rows[row].high, &bank.rows[row].low, choice.is_hex) + "\n";
        }
    }
    return text;
}

}  // namespace

std::string dst_text(TensixTile& tile, const MonitorWords& operands) {
    return dst_rows(tile.state, operands, math_sees_wide_dst(tile.state.config, tile.state.debug_features));
}

std::string narrow_dst_text(TensixTile& tile, const MonitorWords& operands) {
    return dst_rows(tile.state, operands, false);
}
std::string wide_dst_text(TensixTile& tile, const MonitorWords& operands) {
    return dst_rows(tile.state, operands, true);
}
std::string src_a_text(TensixTile& tile, const MonitorWords& operands) {
    return src_text(tile.state.src_a(), operands);
}
std::string src_b_text(TensixTile& tile, const MonitorWords& operands) {
    return src_text(tile.state.src_b(), operands);
}

std::string lreg_text(TensixTile& tile, const MonitorWords& operands) {
    const sfpu::VectorState& vector = tile.vector_state();
    const RowChoice choice = choose_rows(operands, sfpu::kMacroRegister + 1);
    std::string text = fmt::format("enabled lanes {:08x}\n", vector.enabled());
    for (unsigned index = choice.first; index <= choice.last; ++index) {
        text += fmt::format("LReg {:2}:", index);
        for (const uint32_t lane : vector.lregs[index]) {
            text += choice.is_hex ? fmt::format(" {:08x}", lane) : fmt::format(" {}", std::bit_cast<float>(lane));
        }
        text += "\n";
    }
    return text;
}

std::string config_text(TensixTile& tile, const MonitorWords& operands) {
    const Config& config = tile.state.config;
    const auto is_chosen = [&](std::string_view name, bool is_set) {
        return operands.empty() ? is_set : strcasestr(std::string(name).c_str(), operands.front().c_str()) != nullptr;
    };
    std::string text;
    for (const NamedField& field : config_fields(config.arch())) {
        std::array<uint32_t, kThreadCount> values{};
        for (unsigned thread = 0; thread < kThreadCount; ++thread) {
            values[thread] = field.per_thread ? config.get(thread, ThreadField::at(field.place))
                                              : config.get(thread, ConfigField::at(field.place));
        }
        if (is_chosen(field.name, std::ranges::max(values) != 0)) {
            text += std::ranges::min(values) == std::ranges::max(values)
                        ? fmt::format("{} = {}\n", field.name, values[0])
                        : fmt::format("{} = {} for unpack, {} for math, {} for pack\n", field.name, values[0],
                                      values[1], values[2]);
        }
    }
    if (is_chosen("debug_features", tile.state.debug_features != 0)) {
        text += fmt::format("debug_features = {:#x}\n", tile.state.debug_features);
    }
    return !text.empty()      ? text
           : operands.empty() ? "every field is 0\n"
                              : "no field's name contains " + in_quotes(operands.front()) + "\n";
}

std::string counter_text(TensixTile& tile, const MonitorWords& /*operands*/) {
    const auto show = [](const Counter& counter) { return fmt::format("{}/{}", counter.value, counter.checkpoint); };
    constexpr std::array kUnits = {"unpacker 0", "unpacker 1", "packer"};
    std::string text = "Each is value/checkpoint.\n";
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        const RowCounters& rwc = tile.state.rwc[thread];
        text += fmt::format("{} RWC: srca {} srcb {} dst {} fidelity phase {}\n", thread_name(thread), show(rwc.src_a),
                            show(rwc.src_b), show(rwc.dst), rwc.fidelity_phase);
        for (unsigned unit = 0; unit < kUnits.size(); ++unit) {
            text += fmt::format("  ADC of {}", kUnits[unit]);
            for (unsigned index = 0; const AddressChannel& channel : tile.state.adc[thread][unit]) {
                text += fmt::format("; channel {}: x {} y {} z {} w {}", index++, show(channel.x), show(channel.y),
                                    show(channel.z), show(channel.w));
            }
            text += "\n";
        }
    }
    return text;
}

std::string gpr_text(TensixTile& tile, const MonitorWords& /*operands*/) {
    std::string text;
    for (unsigned thread = 0; thread < kThreadCount; ++thread) {
        text += fmt::format("{}:", thread_name(thread));
        for (unsigned index = 0; index < TensixState::kGprCount; ++index) {
            if (const uint32_t value = tile.state.gprs[thread][index]; value != 0) {
                text += fmt::format(" r{}={:#x}", index, value);
            }
        }
        text += "\n";
    }
    return text;
}

std::string semaphore_text(TensixTile& tile, const MonitorWords& /*operands*/) {
    std::string text;
    for (unsigned index = 0; index < SyncUnit::kSemaphores; ++index) {
        const SyncUnit::Semaphore& semaphore = tile.sync_unit().semaphore(index);
        text += fmt::format("semaphore {}: {}, maximum {}\n", index, semaphore.value, semaphore.maximum);
    }
    return text;
}

}  // namespace tilesim

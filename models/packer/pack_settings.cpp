#include "models/packer/pack_settings.h"

#include <algorithm>
#include <bit>

#include "models/formats/layout.h"
#include "models/packer/pack_context.h"
#include "models/spec/timing.h"
#include "models/spec/traits/packer.h"

namespace tilesim {
namespace {

void read_steps(const ConfigReader& config, PackSettings& settings) {
    for (unsigned mod = 0; mod < settings.steps.size(); ++mod) {
        settings.steps[mod] = {{
            {config.get(cfg::ADDR_MOD_PACK_SEC_YsrcIncr[mod]), config.get(cfg::ADDR_MOD_PACK_SEC_ZsrcIncr[mod]),
             config.is_set(cfg::ADDR_MOD_PACK_SEC_YsrcCR[mod]), config.is_set(cfg::ADDR_MOD_PACK_SEC_YsrcClear[mod]),
             config.is_set(cfg::ADDR_MOD_PACK_SEC_ZsrcClear[mod])},
            {config.get(cfg::ADDR_MOD_PACK_SEC_YdstIncr[mod]), config.get(cfg::ADDR_MOD_PACK_SEC_ZdstIncr[mod]),
             config.is_set(cfg::ADDR_MOD_PACK_SEC_YdstCR[mod]), config.is_set(cfg::ADDR_MOD_PACK_SEC_YdstClear[mod]),
             config.is_set(cfg::ADDR_MOD_PACK_SEC_ZdstClear[mod])},
        }};
    }
}

void read_input(const ConfigReader& config, unsigned context, PackSettings& settings) {
    settings.in_strides = {config.get(cfg::PCK0_ADDR_BASE_REG_0_Base), config.get(cfg::PCK0_ADDR_CTRL_XY_REG_0_Ystride),
                           config.get(cfg::PCK0_ADDR_CTRL_ZW_REG_0_Zstride),
                           config.get(cfg::PCK0_ADDR_CTRL_ZW_REG_0_Wstride)};
    const auto in = static_cast<DataFormat>(config.get(in_context(cfg::THCON_SEC_REG1_In_data_format, context)));
    settings.in_datum_shift = std::countr_zero(address_unit_of(in));
    settings.dst_target = {config, cfg::DEST_TARGET_REG_CFG_PACK_SEC_Offset[context]};
    settings.dst_layout = DstLayout::read(config);
    settings.dst_groups = &DstGroups::of(settings.dst_layout);
    const uint32_t kept = config.get(in_context(cfg::THCON_SEC_REG1_Downsample_mask, context));
    settings.downsampling = kept == 0 ? 0xffff : kept;
    const uint32_t plane = config.get(cfg::PACK_COUNTERS_SEC_pack_per_xy_plane[context]);
    settings.rows_per_tile = plane * config.get(cfg::PACK_COUNTERS_SEC_pack_xys_per_tile[context]);
    settings.source_page = config.get(in_context(cfg::THCON_SEC_REG1_L1_source_addr, context));
}

void read_first_mask_row(const ConfigReader& config, unsigned context, PackSettings& settings) {
    if (config.is_set(context % 2 == 0 ? cfg::THCON_SEC_REG1_pack_dis_y_pos_start_offset[context / 2]
                                       : cfg::THCON_SEC_REG8_pack_dis_y_pos_start_offset[context / 2])) {
        settings.dst_offset_shift =
            cfg::DEST_TARGET_REG_CFG_PACK_SEC_Offset[0].on(config.arch()).width;  // leaves nothing of it
    } else {
        const uint32_t stride_rows = (settings.in_strides.y >> settings.in_datum_shift) / kColumns % 512;
        settings.dst_offset_shift = stride_rows == 0 ? 0 : std::countr_zero(stride_rows);
        settings.first_mask_row =
            config.get(cfg::THCON_SEC_REG1_pack_start_intf_pos[context / 2]) >> context % 2 * 2 & 3;
    }
}

void read_positions(const ConfigReader& config, unsigned context, PackSettings& settings) {
    settings.edge_masks = EdgeMasks::read(config, context);
    settings.rows_per_face = config.get(cfg::PACK_COUNTERS_SEC_pack_reads_per_xy_plane[context]);
    const bool descales = settings.formats.in == DataFormat::Int8 && config.is_set(cfg::INT_DESCALE_Enable);
    settings.treats_rows_alike = settings.edge_masks.is_uniform() && !descales;
    if (descales) {
        const bool by_face = settings.descales_by_face = config.is_set(cfg::INT_DESCALE_Mode);
        for (unsigned face = 0; face < settings.descales.size(); ++face) {
            const unsigned byte = by_face ? face : 0;
            settings.descales[face] = config.get(cfg::INT_DESCALE_VALUES_SEC_Value[byte / 4]) >> byte % 4 * 8 & 31;
        }
    }
}

void read_output(const ConfigReader& config, unsigned context, PackSettings& settings) {
    const auto get = [&](const auto& copies) { return config.get(in_context(copies, context)); };
    const PackFormats& formats = settings.formats;
    const bool blocks = formats.encoding.shares_exponents();
    settings.out_strides = {
        config.get(cfg::PCK0_ADDR_BASE_REG_1_Base), config.get(cfg::PCK0_ADDR_CTRL_XY_REG_1_Ystride),
        config.get(cfg::PCK0_ADDR_CTRL_ZW_REG_1_Zstride), config.get(cfg::PCK0_ADDR_CTRL_ZW_REG_1_Wstride)};
    settings.writes_exponents = blocks && get(cfg::THCON_SEC_REG1_Dis_shared_exp_assembler) == 0;
    settings.compresses = get(cfg::THCON_SEC_REG1_Disable_zero_compress) == 0;
    if (!kPackerTraits[config.arch()].has_read_interfaces &&
        config.is_set(cfg::THCON_SEC_REG1_All_pack_disable_zero_compress_ovrd[0])) {
        settings.compresses = (config.get(cfg::THCON_SEC_REG1_All_pack_disable_zero_compress[0]) >> context & 1) == 0;
    }
    settings.address = {config, in_context(cfg::THCON_SEC_REG1_L1_Dest_addr, context)};
    settings.header_words = get(cfg::THCON_SEC_REG1_Sub_l1_tile_header_size) != 0 ? 0 : 1;
    settings.row_start_words = settings.compresses ? get(cfg::THCON_SEC_REG1_Row_start_section_size) : 0;
    // The formats of one byte skip the section too, though they have nothing to put in it.
    settings.exponent_words = formats.encoding.datum_bits <= 8 ? get(cfg::THCON_SEC_REG1_Exp_section_size) : 0;

    const bool odd = context % 2 != 0;
    const auto& limits = odd ? cfg::THCON_SEC_REG9_Pack_1_3_limit_address : cfg::THCON_SEC_REG9_Pack_0_2_limit_address;
    const auto& sizes = odd ? cfg::THCON_SEC_REG9_Pack_1_3_fifo_size : cfg::THCON_SEC_REG9_Pack_0_2_fifo_size;
    settings.last_word = config.get(limits[context / 2]) * 2 + 1;
    settings.wrap_words = config.get(sizes[context / 2]) * 2;
}

void set_pace(const Timing& timing, const PackerTraits& traits, PackSettings& settings) {
    const PackFormats& formats = settings.formats;
    // The wider side of the late conversion sets the pace. No datum is less than two bytes wide before it.
    const uint32_t in_row_bytes = std::max(address_unit_of(formats.in), 2U) * kColumns;
    const uint32_t out_row_bytes = formats.encoding.row_bytes();
    const uint32_t row_bytes = std::max(in_row_bytes, out_row_bytes);
    const bool adder_is_slower = formats.adder != Adder::None && out_row_bytes * timing.pack_bytes_per_cycle >
                                                                     row_bytes * timing.pack_sum_bytes_per_cycle;
    // The rates are those of all packers together.
    settings.row_rate = adder_is_slower ? Rate(out_row_bytes * traits.packers, timing.pack_sum_bytes_per_cycle)
                                        : Rate(row_bytes * traits.packers, timing.pack_bytes_per_cycle);
    settings.contended_row_rate =
        Rate(out_row_bytes * traits.packers, formats.adder == Adder::None ? timing.pack_contended_bytes_per_cycle
                                                                          : timing.pack_contended_sum_bytes_per_cycle);
    const uint32_t exponent_flush = settings.writes_exponents ? timing.pack_exponent_flush_cycles : 0;
    settings.tile_end_cycles = (traits.has_read_interfaces ? settings.row_rate.cycles_for(kReadInterfaces) : 0) +
                               timing.pack_tile_end_cycles + exponent_flush;
    settings.flush_latency = (address_unit_of(formats.in) == sizeof(float) ? timing.pack_wide_latency : 0) +
                             (in_row_bytes != out_row_bytes ? timing.pack_conversion_latency : 0) + exponent_flush;
}

void read_for_interfaces(const ConfigReader& config, unsigned context, PackSettings& settings) {
    PackFormats& formats = settings.formats;
    read_first_mask_row(config, context, settings);
    settings.counts_contexts = !config.is_set(cfg::PACK_COUNTERS_SEC_auto_ctxt_inc_xys_cnt[context]);
    settings.rows_per_plane = config.get(cfg::PACK_COUNTERS_SEC_pack_per_xy_plane[context]) *
                              config.get(in_context(cfg::THCON_SEC_REG1_Auto_set_last_pacr_intf_sel, context));
    settings.holds_wide_output = formats.in == DataFormat::Float32 || formats.in == DataFormat::Int32;
    settings.settling_datums = formats.encoding.shares_exponents() ? kReadInterfaces * kColumns
                               : formats.in != formats.out         ? datums_per_group(formats.in)
                                                                   : 0;

    // No source says what these two do on Blackhole.
    if (config.is_set(in_context(cfg::THCON_SEC_REG1_Enable_out_fifo, context))) {
        formats.missing = "the output FIFO";
    }
    if (config.is_set(cfg::PACK_COUNTERS_SEC_pack_yz_transposed[context]) && !settings.edge_masks.is_uniform()) {
        formats.missing = "edge masks with a transposed tile position";
    }
    if (settings.rows_per_plane != 0) {
        formats.undescribed = "which counter Auto_set_last_pacr_intf_sel follows";
    }
}

void read_for_runs(const ConfigReader& config, unsigned context, PackSettings& settings) {
    const auto get = [&](const auto& copies) { return config.get(in_context(copies, context)); };
    settings.x_stride = config.get(cfg::PCK0_ADDR_CTRL_XY_REG_0_Xstride) % 16;
    settings.counter_thread = get(cfg::THCON_SEC_REG1_Addr_cnt_context) % kThreadCount;
    settings.base_address = {config, cfg::THCON_SEC_REG1_L1_Dest_addr[0]};
    settings.base_header_words = config.is_set(cfg::THCON_SEC_REG1_Sub_l1_tile_header_size[0]) ? 0 : 1;
    settings.adds_address_offset = get(cfg::THCON_SEC_REG1_Add_l1_dest_addr_offset) != 0;
    settings.counts_faces_first = config.is_set(cfg::PACK_COUNTERS_SEC_pack_yz_transposed[context]);
    settings.counts_header = config.is_set(context % 2 == 0 ? cfg::THCON_SEC_REG1_Add_tile_header_size[context / 2]
                                                            : cfg::THCON_SEC_REG8_Add_tile_header_size[context / 2]);
    settings.queues_sizes = get(cfg::THCON_SEC_REG1_Enable_out_fifo) != 0;

    // No source says what these do to a run.
    if (settings.rows_per_tile != 0) {
        settings.formats.missing = "tiles that end by themselves after pack_xys_per_tile planes";
    }
    if (get(cfg::THCON_SEC_REG1_Downsample_rate) != 0 || get(cfg::THCON_SEC_REG1_Read_mode) != 0) {
        settings.formats.undescribed = "what Downsample_rate and Read_mode do";
    }
}

}  // namespace

PackSettings PackSettings::read(const ConfigReader& config, const Timing& timing, unsigned context) {
    PackSettings settings{.formats = PackFormats::read(config, context)};
    PackFormats& formats = settings.formats;
    read_steps(config, settings);
    read_input(config, context, settings);
    read_positions(config, context, settings);
    read_output(config, context, settings);
    const PackerTraits& traits = kPackerTraits[config.arch()];
    set_pace(timing, traits, settings);
    (traits.has_read_interfaces ? read_for_interfaces : read_for_runs)(config, context, settings);
    if (settings.compresses) {
        formats.undescribed = "which zeros compression leaves out";
    }
    settings.is_unusual = !formats.missing.empty() || !formats.undescribed.empty() || formats.hangs ||
                          !formats.adder_fits || formats.is_noisy() || formats.reads_l1 ||
                          settings.downsampling != 0xffff || settings.rows_per_tile != 0;
    settings.packs_whole_rows = !settings.is_unusual && !settings.counts_faces_first && !settings.descales_by_face;
    return settings;
}

}  // namespace tilesim

# Blackhole's backend configuration fields, under the names that the ISA documentation uses.
# Each entry reads "WIDTH at WORD.BIT ...". A {N} in a name stands for the numbers 0 to N - 1, the last varying fastest.

thread:
  CFG_STATE_ID_StateID: 1 at 0.0
  DEST_TARGET_REG_CFG_MATH_Offset: 12 at 1.0
  DISABLE_IMPLIED_SRCA_FMT_Base: 1 at 2.0
  DISABLE_IMPLIED_SRCB_FMT_Base: 1 at 3.0
  SFPU_DEST_FMT_Enable: 1 at 4.0
  SFPU_DEST_FMT_Base: 4 at 4.1
  SRCA_SET_Base: 2 at 5.0
  SRCA_SET_SetOvrdWithAddr: 1 at 5.2
  SRCB_SET_Base: 2 at 6.0
  CLR_DVALID_SrcA_Disable: 1 at 7.0
  CLR_DVALID_SrcB_Disable: 1 at 7.1
  SCBD_BANK_MASK_32b_Enable: 1 at 8.0
  PACK_SCBD_BANK_MASK_32b_Enable: 1 at 9.0
  UNPACK_SCBD_BANK_MASK_32b_Enable: 1 at 10.0
  FIDELITY_BASE_Phase: 2 at 11.0
  ADDR_MOD_AB_SEC{8}_SrcAIncr: 6 at 12.0 13.0 14.0 15.0 16.0 17.0 18.0 19.0
  ADDR_MOD_AB_SEC{8}_SrcACR: 1 at 12.6 13.6 14.6 15.6 16.6 17.6 18.6 19.6
  ADDR_MOD_AB_SEC{8}_SrcAClear: 1 at 12.7 13.7 14.7 15.7 16.7 17.7 18.7 19.7
  ADDR_MOD_AB_SEC{8}_SrcBIncr: 6 at 12.8 13.8 14.8 15.8 16.8 17.8 18.8 19.8
  ADDR_MOD_AB_SEC{8}_SrcBCR: 1 at 12.14 13.14 14.14 15.14 16.14 17.14 18.14 19.14
  ADDR_MOD_AB_SEC{8}_SrcBClear: 1 at 12.15 13.15 14.15 15.15 16.15 17.15 18.15 19.15
  ADDR_MOD_AB2_SEC{8}_SrcAIncr: 1 at 20.0 21.0 22.0 23.0 24.0 25.0 26.0 27.0
  ADDR_MOD_AB2_SEC{8}_SrcBIncr: 1 at 20.1 21.1 22.1 23.1 24.1 25.1 26.1 27.1
  ADDR_MOD_DST_SEC{8}_DestIncr: 10 at 28.0 29.0 30.0 31.0 32.0 33.0 34.0 35.0
  ADDR_MOD_DST_SEC{8}_DestCR: 1 at 28.10 29.10 30.10 31.10 32.10 33.10 34.10 35.10
  ADDR_MOD_DST_SEC{8}_DestClear: 1 at 28.11 29.11 30.11 31.11 32.11 33.11 34.11 35.11
  ADDR_MOD_DST_SEC{8}_DestCToCR: 1 at 28.12 29.12 30.12 31.12 32.12 33.12 34.12 35.12
  ADDR_MOD_DST_SEC{8}_FidelityIncr: 2 at 28.13 29.13 30.13 31.13 32.13 33.13 34.13 35.13
  ADDR_MOD_DST_SEC{8}_FidelityClear: 1 at 28.15 29.15 30.15 31.15 32.15 33.15 34.15 35.15
  SFPU_STACK_Incr: 10 at 36.0
  ADDR_MOD_PACK_SEC{4}_YsrcIncr: 4 at 37.0 38.0 39.0 40.0
  ADDR_MOD_PACK_SEC{4}_YsrcCR: 1 at 37.4 38.4 39.4 40.4
  ADDR_MOD_PACK_SEC{4}_YsrcClear: 1 at 37.5 38.5 39.5 40.5
  ADDR_MOD_PACK_SEC{4}_YdstIncr: 4 at 37.6 38.6 39.6 40.6
  ADDR_MOD_PACK_SEC{4}_YdstCR: 1 at 37.10 38.10 39.10 40.10
  ADDR_MOD_PACK_SEC{4}_YdstClear: 1 at 37.11 38.11 39.11 40.11
  ADDR_MOD_PACK_SEC{4}_ZsrcIncr: 1 at 37.12 38.12 39.12 40.12
  ADDR_MOD_PACK_SEC{4}_ZsrcClear: 1 at 37.13 38.13 39.13 40.13
  ADDR_MOD_PACK_SEC{4}_ZdstIncr: 1 at 37.14 38.14 39.14 40.14
  ADDR_MOD_PACK_SEC{4}_ZdstClear: 1 at 37.15 38.15 39.15 40.15
  UNPACK_MISC_CFG_CfgContextOffset_0: 4 at 41.0
  UNPACK_MISC_CFG_CfgContextCntReset_0: 1 at 41.4
  UNPACK_MISC_CFG_CfgContextCntInc_0: 1 at 41.5
  UNPACK_MISC_CFG_CfgContextOffset_1: 4 at 41.8
  UNPACK_MISC_CFG_CfgContextCntReset_1: 1 at 41.12
  UNPACK_MISC_CFG_CfgContextCntInc_1: 1 at 41.13
  UNPACK_MISC_CFG_CfgContextCntReset_metadata: 1 at 41.14
  UNPACK_MISC_CFG_CfgContextCntReset_metadata_zstart: 1 at 41.15
  NOC_OVERLAY_MSG_CLEAR_StreamId_0: 6 at 42.0
  NOC_OVERLAY_MSG_CLEAR_MsgNum_0: 3 at 42.8
  NOC_OVERLAY_MSG_CLEAR_StreamId_1: 6 at 43.0
  NOC_OVERLAY_MSG_CLEAR_MsgNum_1: 3 at 43.8
  PERF_CNT_CMD_Cmd0Start: 1 at 44.0
  PERF_CNT_CMD_Cmd0Stop: 1 at 44.1
  PERF_CNT_CMD_Cmd1Start: 1 at 44.2
  PERF_CNT_CMD_Cmd1Stop: 1 at 44.3
  PERF_CNT_CMD_Cmd2Start: 1 at 44.4
  PERF_CNT_CMD_Cmd2Stop: 1 at 44.5
  PERF_CNT_CMD_Cmd3Start: 1 at 44.6
  PERF_CNT_CMD_Cmd3Stop: 1 at 44.7
  ENABLE_ACC_STATS_Enable: 1 at 45.0
  FPU_BIAS_SEL_Pointer: 1 at 46.0
  ADDR_MOD_BIAS_SEC{8}_BiasIncr: 4 at 47.0 48.0 49.0 50.0 51.0 52.0 53.0 54.0
  ADDR_MOD_BIAS_SEC{8}_BiasClear: 1 at 47.4 48.4 49.4 50.4 51.4 52.4 53.4 54.4
  FP16A_FORCE_Enable: 1 at 55.0
  TENSIX_TRISC_SYNC_TrackGlobalCfg: 1 at 56.0
  TENSIX_TRISC_SYNC_EnSubdividedCfgForUnpacr: 1 at 56.1
  TENSIX_TRISC_SYNC_TrackGPR: 1 at 56.2
  TENSIX_TRISC_SYNC_TrackTDMARegs: 1 at 56.3
  TENSIX_TRISC_SYNC_TrackTensixInstructions: 1 at 56.4
  STREAMWAIT_PHASE_HI_Val: 10 at 57.0
  STREAMWAIT_NUM_MSGS_HI_Val: 7 at 58.0
  STREAM_ID_SYNC_SEC{4}_BankSel: 6 at 59.0 60.0 61.0 62.0
  STREAM_ID_TRISC_SEC{4}_BankSel: 6 at 63.0 64.0 65.0 66.0
  TENSIX_CSR_CONFIG_RawBusyStatus: 1 at 67.0

shared:
  ALU_FORMAT_SPEC_REG_SrcA_val: 4 at 0.0
  ALU_FORMAT_SPEC_REG_SrcA_override: 1 at 0.4
  ALU_FORMAT_SPEC_REG_SrcB_val: 4 at 0.5
  ALU_FORMAT_SPEC_REG_SrcB_override: 1 at 0.9
  ALU_FORMAT_SPEC_REG_Dstacc_val: 4 at 0.10
  ALU_FORMAT_SPEC_REG_Dstacc_override: 1 at 0.14
  ALU_ROUNDING_MODE_Fpu_srnd_en: 1 at 1.0
  ALU_ROUNDING_MODE_Gasket_srnd_en: 1 at 1.1
  ALU_ROUNDING_MODE_Packer_srnd_en: 1 at 1.2
  ALU_ROUNDING_MODE_GS_LF: 1 at 1.13
  ALU_ROUNDING_MODE_Bfp8_HF: 1 at 1.14
  ALU_FORMAT_SPEC_REG0_SrcAUnsigned: 1 at 1.15
  ALU_FORMAT_SPEC_REG0_SrcBUnsigned: 1 at 1.16
  ALU_FORMAT_SPEC_REG0_SrcA: 4 at 1.17
  ALU_FORMAT_SPEC_REG1_SrcB: 4 at 1.21
  ALU_FORMAT_SPEC_REG2_Dstacc: 4 at 1.25
  ALU_ACC_CTRL_Fp32_enabled: 1 at 1.29
  ALU_ACC_CTRL_SFPU_Fp32_enabled: 1 at 1.30
  ALU_ACC_CTRL_INT8_math_enabled: 1 at 1.31
  ALU_ACC_CTRL_Zero_Flag_disabled_src: 1 at 2.0
  ALU_ACC_CTRL_Zero_Flag_disabled_dst: 1 at 2.1
  STACC_RELU_ApplyRelu: 4 at 2.2
  STACC_RELU_ReluThreshold: 16 at 2.6
  DISABLE_RISC_BP_Disable_main: 1 at 2.22
  DISABLE_RISC_BP_Disable_trisc: 3 at 2.23
  DISABLE_RISC_BP_Disable_ncrisc: 1 at 2.26
  DISABLE_RISC_BP_Disable_bmp_clear_main: 1 at 2.27
  DISABLE_RISC_BP_Disable_bmp_clear_trisc: 3 at 2.28
  DISABLE_RISC_BP_Disable_bmp_clear_ncrisc: 1 at 2.31
  ECC_SCRUBBER_Enable: 1 at 3.0
  ECC_SCRUBBER_Scrub_On_Error: 1 at 3.1
  ECC_SCRUBBER_Scrub_On_Error_Immediately: 1 at 3.2
  ECC_SCRUBBER_Delay: 11 at 3.3
  RISC_DEST_ACCESS_CTRL_SEC{3}_no_swizzle: 1 at 3.14 3.19 3.24
  RISC_DEST_ACCESS_CTRL_SEC{3}_unsigned_int: 1 at 3.15 3.20 3.25
  RISC_DEST_ACCESS_CTRL_SEC{3}_fmt: 3 at 3.16 3.21 3.26
  STATE_RESET_EN: 1 at 4.0
  DEST_OFFSET_Enable: 1 at 5.0
  DEST_REGW_BASE_Base: 16 at 6.0
  DEST_SP_BASE_Base: 16 at 7.0
  INT_DESCALE_Enable: 1 at 8.0
  INT_DESCALE_Mode: 1 at 8.1
  PCK0_ADDR_CTRL_XY_REG_0_Xstride: 16 at 12.0
  PCK0_ADDR_CTRL_XY_REG_0_Ystride: 16 at 12.16
  PCK0_ADDR_CTRL_ZW_REG_0_Zstride: 16 at 13.0
  PCK0_ADDR_CTRL_ZW_REG_0_Wstride: 16 at 13.16
  PCK0_ADDR_CTRL_XY_REG_1_Xstride: 16 at 14.0
  PCK0_ADDR_CTRL_XY_REG_1_Ystride: 16 at 14.16
  PCK0_ADDR_CTRL_ZW_REG_1_Zstride: 16 at 15.0
  PCK0_ADDR_CTRL_ZW_REG_1_Wstride: 16 at 15.16
  PCK0_ADDR_BASE_REG_0_Base: 18 at 16.0
  PCK0_ADDR_BASE_REG_1_Base: 18 at 17.0
  PCK_DEST_RD_CTRL_Read_32b_data: 1 at 18.0
  PCK_DEST_RD_CTRL_Read_unsigned: 1 at 18.1
  PCK_DEST_RD_CTRL_Read_int8: 1 at 18.2
  PCK_DEST_RD_CTRL_Round_10b_mant: 1 at 18.3
  PCK_EDGE_TILE_FACE_SET_SELECT_select: 8 at 19.0
  PCK_EDGE_TILE_FACE_SET_SELECT_enable: 1 at 19.8
  TILE_ROW_SET_MAPPING_{4}_row_set_mapping_{16}: 2 at 20.0 20.2 20.4 20.6 20.8 20.10 20.12 20.14 20.16 20.18 20.20 20.22
    20.24 20.26 20.28 20.30 21.0 21.2 21.4 21.6 21.8 21.10 21.12 21.14 21.16 21.18 21.20 21.22 21.24 21.26 21.28 21.30
    22.0 22.2 22.4 22.6 22.8 22.10 22.12 22.14 22.16 22.18 22.20 22.22 22.24 22.26 22.28 22.30 23.0 23.2 23.4 23.6 23.8
    23.10 23.12 23.14 23.16 23.18 23.20 23.22 23.24 23.26 23.28 23.30
  PCK_EDGE_OFFSET_SEC{4}_mask: 16 at 24.0 25.0 26.0 27.0
  PCK_EDGE_MODE_mode: 1 at 24.16
  PCK_EDGE_TILE_ROW_SET_SELECT_select: 8 at 24.17
  PACK_COUNTERS_SEC{4}_pack_per_xy_plane: 8 at 28.0 29.0 30.0 31.0
  PACK_COUNTERS_SEC{4}_pack_reads_per_xy_plane: 8 at 28.8 29.8 30.8 31.8
  PACK_COUNTERS_SEC{4}_pack_xys_per_tile: 7 at 28.16 29.16 30.16 31.16
  PACK_COUNTERS_SEC{4}_pack_yz_transposed: 1 at 28.23 29.23 30.23 31.23
  PACK_COUNTERS_SEC{4}_auto_ctxt_inc_xys_cnt: 8 at 28.24 29.24 30.24 31.24
  PACK_CONCAT_MASK_SEC{4}_pack_concat_mask: 16 at 32.0 33.0 34.0 35.0
  TILE_FACE_SET_MAPPING_{4}_face_set_mapping_{16}: 2 at 36.0 36.2 36.4 36.6 36.8 36.10 36.12 36.14 36.16 36.18 36.20
    36.22 36.24 36.26 36.28 36.30 37.0 37.2 37.4 37.6 37.8 37.10 37.12 37.14 37.16 37.18 37.20 37.22 37.24 37.26 37.28
    37.30 38.0 38.2 38.4 38.6 38.8 38.10 38.12 38.14 38.16 38.18 38.20 38.22 38.24 38.26 38.28 38.30 39.0 39.2 39.4 39.6
    39.8 39.10 39.12 39.14 39.16 39.18 39.20 39.22 39.24 39.26 39.28 39.30
  PACK_GLOBAL_CFG_CTL_pack_disable_fast_tile_end_drain: 1 at 40.0
  UNP{2}_ADDR_CTRL_XY_REG_0_Xstride: 16 at 44.0 46.0
  UNP{2}_ADDR_CTRL_XY_REG_0_Ystride: 16 at 44.16 46.16
  UNP{2}_ADDR_CTRL_ZW_REG_0_Zstride: 16 at 45.0 47.0
  UNP{2}_ADDR_CTRL_ZW_REG_0_Wstride: 16 at 45.16 47.16
  UNP{2}_ADDR_BASE_REG_0_Base: 18 at 48.0 60.0
  UNP{2}_ADDR_BASE_REG_1_Base: 18 at 49.0 61.0
  UNP{2}_FORCED_SHARED_EXP_shared_exp: 8 at 50.0 62.0
  UNP{2}_ADD_DEST_ADDR_CNTR_add_dest_addr_cntr: 1 at 50.8 62.8
  UNP0_BLOBS_Y_START_CNTX_01_blobs_y_start: 32 at 51.0
  UNP0_BLOBS_Y_START_CNTX_23_blobs_y_start: 32 at 52.0
  UNP{2}_NOP_REG_CLR_VAL_nop_reg_clr_val: 32 at 53.0 63.0
  UNP{2}_ADDR_CTRL_XY_REG_1_Xstride: 16 at 56.0 58.0
  UNP{2}_ADDR_CTRL_XY_REG_1_Ystride: 16 at 56.16 58.16
  UNP{2}_ADDR_CTRL_ZW_REG_1_Zstride: 16 at 57.0 59.0
  UNP{2}_ADDR_CTRL_ZW_REG_1_Wstride: 16 at 57.16 59.16
  THCON_SEC{2}_REG0_TileDescriptor: 32 at 64.0 112.0
  THCON_SEC{2}_REG1_Row_start_section_size: 16 at 68.0 116.0
  THCON_SEC{2}_REG1_Exp_section_size: 16 at 68.16 116.16
  THCON_SEC{2}_REG1_L1_Dest_addr: 32 at 69.0 117.0
  THCON_SEC{2}_REG1_Disable_zero_compress: 1 at 70.0 118.0
  THCON_SEC{2}_REG1_Add_l1_dest_addr_offset: 1 at 70.1 118.1
  THCON_SEC{2}_REG1_Disable_pack_zero_flags: 1 at 70.2 118.2
  THCON_SEC{2}_REG1_ovrd_default_throttle_mode: 1 at 70.3 118.3
  THCON_SEC{2}_REG1_Out_data_format: 4 at 70.4 118.4
  THCON_SEC{2}_REG1_In_data_format: 4 at 70.8 118.8
  THCON_SEC{2}_REG1_Dis_shared_exp_assembler: 1 at 70.12 118.12
  THCON_SEC{2}_REG1_Auto_set_last_pacr_intf_sel: 1 at 70.13 118.13
  THCON_SEC{2}_REG1_Enable_out_fifo: 1 at 70.14 118.14
  THCON_SEC{2}_REG1_Sub_l1_tile_header_size: 1 at 70.15 118.15
  THCON_SEC{2}_REG1_Source_interface_selection: 1 at 70.16 118.16
  THCON_SEC{2}_REG1_pack_start_intf_pos: 4 at 70.17 118.17
  THCON_SEC{2}_REG1_All_pack_disable_zero_compress_ovrd: 1 at 70.21 118.21
  THCON_SEC{2}_REG1_Add_tile_header_size: 1 at 70.22 118.22
  THCON_SEC{2}_REG1_pack_dis_y_pos_start_offset: 1 at 70.23 118.23
  THCON_SEC{2}_REG1_L1_source_addr: 8 at 70.24 118.24
  THCON_SEC{2}_REG1_Downsample_mask: 16 at 71.0 119.0
  THCON_SEC{2}_REG1_Downsample_rate: 3 at 71.16 119.16
  THCON_SEC{2}_REG1_Pack_L1_Acc: 1 at 71.19 119.19
  THCON_SEC{2}_REG1_Exp_threshold_en: 1 at 71.20 119.20
  THCON_SEC{2}_REG1_Unp_LF8_4b_exp: 1 at 71.22 119.22
  THCON_SEC{2}_REG1_Pac_LF8_4b_exp: 1 at 71.23 119.23
  THCON_SEC{2}_REG1_Exp_threshold: 8 at 71.24 119.24
  THCON_SEC{2}_REG2_Out_data_format: 4 at 72.0 120.0
  THCON_SEC{2}_REG2_Throttle_mode: 2 at 72.4 120.4
  THCON_SEC{2}_REG2_Context_count: 2 at 72.6 120.6
  THCON_SEC{2}_REG2_Haloize_mode: 1 at 72.8 120.8
  THCON_SEC{2}_REG2_Tileize_mode: 1 at 72.9 120.9
  THCON_SEC{2}_REG2_Unpack_Src_Reg_Set_Upd: 1 at 72.10 120.10
  THCON_SEC{2}_REG2_Unpack_If_Sel: 1 at 72.11 120.11
  THCON_SEC{2}_REG2_Upsample_rate: 2 at 72.12 120.12
  THCON_SEC{2}_REG2_Ovrd_data_format: 1 at 72.14 120.14
  THCON_SEC{2}_REG2_Upsample_and_interleave: 1 at 72.15 120.15
  THCON_SEC{2}_REG2_Shift_amount_cntx{4}: 4 at 72.16 72.20 72.24 72.28 120.16 120.20 120.24 120.28
  THCON_SEC{2}_REG2_Disable_zero_compress_cntx{8}: 1 at 73.0 73.1 73.2 73.3 73.16 73.17 73.18 73.19 121.0 121.1 121.2
    121.3 121.16 121.17 121.18 121.19
  THCON_SEC{2}_REG2_Unpack_if_sel_cntx{8}: 1 at 73.4 73.5 73.6 73.7 73.20 73.21 73.22 73.23 121.4 121.5 121.6 121.7
    121.20 121.21 121.22 121.23
  THCON_SEC{2}_REG2_Force_shared_exp: 1 at 73.8 121.8
  THCON_SEC{2}_REG2_Context_count_non_log2: 3 at 73.9 121.9
  THCON_SEC{2}_REG2_Context_count_non_log2_en: 1 at 73.12 121.12
  THCON_SEC{2}_REG2_Metadata_x_end: 8 at 73.24 121.24
  THCON_SEC{2}_REG2_Unpack_limit_address: 17 at 74.0 122.0
  THCON_SEC{2}_REG2_Unpack_fifo_size: 17 at 75.0 123.0
  THCON_SEC{2}_REG3_Base_address: 32 at 76.0 124.0
  THCON_SEC{2}_REG3_Base_cntx1_address: 32 at 77.0 125.0
  THCON_SEC{2}_REG3_Base_cntx2_address: 32 at 78.0 126.0
  THCON_SEC{2}_REG3_Base_cntx3_address: 32 at 79.0 127.0
  THCON_SEC{2}_REG4_Base_cntx4_address: 32 at 80.0 128.0
  THCON_SEC{2}_REG4_Base_cntx5_address: 32 at 81.0 129.0
  THCON_SEC{2}_REG4_Base_cntx6_address: 32 at 82.0 130.0
  THCON_SEC{2}_REG4_Base_cntx7_address: 32 at 83.0 131.0
  THCON_SEC{2}_REG5_Dest_cntx{4}_address: 16 at 84.0 84.16 85.0 85.16 132.0 132.16 133.0 133.16
  THCON_SEC{2}_REG5_Tile_x_dim_cntx{4}: 16 at 86.0 86.16 87.0 87.16 134.0 134.16 135.0 135.16
  THCON_SEC{2}_REG6_Source_address: 32 at 88.0 136.0
  THCON_SEC{2}_REG6_Destination_address: 32 at 89.0 137.0
  THCON_SEC{2}_REG6_Buffer_size: 30 at 90.0 138.0
  THCON_SEC{2}_REG6_Transfer_direction: 2 at 90.30 138.30
  THCON_SEC{2}_REG6_Metadata_misc: 32 at 91.0 139.0
  THCON_SEC{2}_REG7_Offset_address: 16 at 92.0 140.0
  THCON_SEC{2}_REG7_Unpack_data_format_cntx{8}: 4 at 92.16 93.16 94.16 95.16 92.24 93.24 94.24 95.24 140.16 141.16
    142.16 143.16 140.24 141.24 142.24 143.24
  THCON_SEC{2}_REG7_Unpack_out_data_format_cntx{8}: 4 at 92.20 93.20 94.20 95.20 92.28 93.28 94.28 95.28 140.20 141.20
    142.20 143.20 140.28 141.28 142.28 143.28
  THCON_SEC{2}_REG7_Offset_cntx1_address: 16 at 93.0 141.0
  THCON_SEC{2}_REG7_Offset_cntx2_address: 16 at 94.0 142.0
  THCON_SEC{2}_REG7_Offset_cntx3_address: 16 at 95.0 143.0
  THCON_SEC{2}_REG8_Row_start_section_size: 16 at 96.0 144.0
  THCON_SEC{2}_REG8_Exp_section_size: 16 at 96.16 144.16
  THCON_SEC{2}_REG8_L1_Dest_addr: 32 at 97.0 145.0
  THCON_SEC{2}_REG8_Disable_zero_compress: 1 at 98.0 146.0
  THCON_SEC{2}_REG8_Add_l1_dest_addr_offset: 1 at 98.1 146.1
  THCON_SEC{2}_REG8_Disable_pack_zero_flags: 1 at 98.2 146.2
  THCON_SEC{2}_REG8_Out_data_format: 4 at 98.4 146.4
  THCON_SEC{2}_REG8_In_data_format: 4 at 98.8 146.8
  THCON_SEC{2}_REG8_Dis_shared_exp_assembler: 1 at 98.12 146.12
  THCON_SEC{2}_REG8_Auto_set_last_pacr_intf_sel: 1 at 98.13 146.13
  THCON_SEC{2}_REG8_Enable_out_fifo: 1 at 98.14 146.14
  THCON_SEC{2}_REG8_Sub_l1_tile_header_size: 1 at 98.15 146.15
  THCON_SEC{2}_REG8_Source_interface_selection: 1 at 98.16 146.16
  THCON_SEC{2}_REG8_Add_tile_header_size: 1 at 98.17 146.17
  THCON_SEC{2}_REG8_pack_dis_y_pos_start_offset: 1 at 98.18 146.18
  THCON_SEC{2}_REG8_unpack_tile_offset: 5 at 98.19 146.19
  THCON_SEC{2}_REG8_L1_source_addr: 8 at 98.24 146.24
  THCON_SEC{2}_REG8_Downsample_mask: 16 at 99.0 147.0
  THCON_SEC{2}_REG8_Downsample_rate: 3 at 99.16 147.16
  THCON_SEC{2}_REG8_Pack_L1_Acc: 1 at 99.19 147.19
  THCON_SEC{2}_REG8_Exp_threshold_en: 1 at 99.20 147.20
  THCON_SEC{2}_REG8_Exp_threshold: 8 at 99.24 147.24
  THCON_SEC{2}_REG9_Pack_0_2_limit_address: 17 at 100.0 148.0
  THCON_SEC{2}_REG9_Pack_0_2_fifo_size: 17 at 101.0 149.0
  THCON_SEC{2}_REG9_Pack_1_3_limit_address: 17 at 102.0 150.0
  THCON_SEC{2}_REG9_Pack_1_3_fifo_size: 17 at 103.0 151.0
  THCON_SEC{2}_REG10_Unpack_limit_address: 17 at 104.0 152.0
  THCON_SEC{2}_REG10_Unpack_fifo_size: 17 at 105.0 153.0
  THCON_SEC{2}_REG10_Unpack_limit_address_en: 1 at 105.17 153.17
  THCON_SEC{2}_REG10_Unpacker_Reg_Wr_Addr: 24 at 106.0 154.0
  THCON_SEC{2}_REG10_Packer_Reg_Wr_Addr: 24 at 107.0 155.0
  THCON_SEC{2}_REG11_Metadata_l1_addr: 32 at 108.0 156.0
  THCON_SEC{2}_REG11_Metadata_limit_addr: 32 at 109.0 157.0
  THCON_SEC{2}_REG11_Metadata_fifo_size: 32 at 110.0 158.0
  THCON_SEC{2}_REG11_Metadata_z_cntr_rst_unpacr_count: 8 at 111.0 159.0
  THCON_SEC{2}_REG11_Metadata_cntxt_switch_unpacr_count: 8 at 111.8 159.8
  DEST_TARGET_REG_CFG_PACK_SEC{4}_Offset: 12 at 180.0 181.0 182.0 183.0
  DEST_TARGET_REG_CFG_PACK_SEC{4}_ZOffset: 6 at 180.12 181.12 182.12 183.12
  CG_SRC_PIPELINE_GateSrcAPipeEn: 1 at 184.0
  CG_SRC_PIPELINE_GateSrcBPipeEn: 1 at 184.1
  RISCV_IC_INVALIDATE_InvalidateAll: 5 at 185.0
  PRNG_SEED_Seed_Val: 32 at 186.0
  INT_DESCALE_VALUES_SEC{16}_Value: 32 at 187.0 188.0 189.0 190.0 191.0 192.0 193.0 194.0 195.0 196.0 197.0 198.0 199.0
    200.0 201.0 202.0
  TRISC_END_PC_SEC{3}_PC: 32 at 203.0 204.0 205.0
  BRISC_END_PC_PC: 32 at 206.0
  NOC_RISC_END_PC_PC: 32 at 207.0
  RISC_PREFETCH_CTRL_Enable_Trisc: 3 at 208.0
  RISC_PREFETCH_CTRL_Enable_Brisc: 1 at 208.3
  RISC_PREFETCH_CTRL_Enable_NocRisc: 1 at 208.4
  RISC_PREFETCH_CTRL_Max_Req_Count: 8 at 208.5
  SCRATCH_SEC{3}_val: 32 at 209.0 210.0 211.0
  DEST_ACCESS_CFG_swizzle_32b: 1 at 220.0
  DEST_ACCESS_CFG_remap_addrs: 1 at 220.1
  DEST_ACCESS_CFG_disable_full_write_dest_q_bypass: 1 at 220.2
  DEST_ACCESS_CFG_zeroacc_absolute_tile_mode: 1 at 220.3
  SRC_ACCESS_CFG_math_view_srca_as_one_bank: 1 at 221.0
  SRC_ACCESS_CFG_math_view_srcb_as_one_bank: 1 at 221.1
  SRC_ACCESS_CFG_disable_contig_srca_dvalid_phase: 1 at 221.2
  SRC_ACCESS_CFG_disable_contig_srcb_dvalid_phase: 1 at 221.3
  CHICKEN_BITS_sfpu_scbd_disable: 1 at 222.0

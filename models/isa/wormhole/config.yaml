# Wormhole's backend configuration fields, in the notation of blackhole/config.yaml.

thread:
  CFG_STATE_ID_StateID: 1 at 0.0
  DEST_TARGET_REG_CFG_MATH_Offset: 12 at 1.0
  ADDR_MOD_SET_Base: 1 at 2.0
  SRCA_SET_Base: 2 at 3.0
  SRCA_SET_SetOvrdWithAddr: 1 at 3.2
  SRCB_SET_Base: 2 at 4.0
  CLR_DVALID_SrcA_Disable: 1 at 5.0
  CLR_DVALID_SrcB_Disable: 1 at 5.1
  FIDELITY_BASE_Phase: 2 at 6.0
  ADDR_MOD_AB_SEC{8}_SrcAIncr: 6 at 7.0 9.0 11.0 13.0 15.0 17.0 19.0 21.0
  ADDR_MOD_AB_SEC{8}_SrcACR: 1 at 7.6 9.6 11.6 13.6 15.6 17.6 19.6 21.6
  ADDR_MOD_AB_SEC{8}_SrcAClear: 1 at 7.7 9.7 11.7 13.7 15.7 17.7 19.7 21.7
  ADDR_MOD_AB_SEC{8}_SrcBIncr: 6 at 7.8 9.8 11.8 13.8 15.8 17.8 19.8 21.8
  ADDR_MOD_AB_SEC{8}_SrcBCR: 1 at 7.14 9.14 11.14 13.14 15.14 17.14 19.14 21.14
  ADDR_MOD_AB_SEC{8}_SrcBClear: 1 at 7.15 9.15 11.15 13.15 15.15 17.15 19.15 21.15
  ADDR_MOD_AB_SEC{8}_BiasCntIncr: 4 at 8.0 10.0 12.0 14.0 16.0 18.0 20.0 22.0
  ADDR_MOD_AB_SEC{8}_BiasCntClear: 1 at 8.4 10.4 12.4 14.4 16.4 18.4 20.4 22.4
  ADDR_MOD_DST_SEC{8}_DestIncr: 10 at 23.0 24.0 25.0 26.0 27.0 28.0 29.0 30.0
  ADDR_MOD_DST_SEC{8}_DestCR: 1 at 23.10 24.10 25.10 26.10 27.10 28.10 29.10 30.10
  ADDR_MOD_DST_SEC{8}_DestClear: 1 at 23.11 24.11 25.11 26.11 27.11 28.11 29.11 30.11
  ADDR_MOD_DST_SEC{8}_DestCToCR: 1 at 23.12 24.12 25.12 26.12 27.12 28.12 29.12 30.12
  ADDR_MOD_DST_SEC{8}_FidelityIncr: 2 at 23.13 24.13 25.13 26.13 27.13 28.13 29.13 30.13
  ADDR_MOD_DST_SEC{8}_FidelityClear: 1 at 23.15 24.15 25.15 26.15 27.15 28.15 29.15 30.15
  ADDR_MOD_PACK_SEC{8}_YsrcIncr: 4 at 31.0 32.0 33.0 34.0 35.0 36.0 37.0 38.0
  ADDR_MOD_PACK_SEC{8}_YsrcCR: 1 at 31.4 32.4 33.4 34.4 35.4 36.4 37.4 38.4
  ADDR_MOD_PACK_SEC{8}_YsrcClear: 1 at 31.5 32.5 33.5 34.5 35.5 36.5 37.5 38.5
  ADDR_MOD_PACK_SEC{8}_YdstIncr: 4 at 31.6 32.6 33.6 34.6 35.6 36.6 37.6 38.6
  ADDR_MOD_PACK_SEC{8}_YdstCR: 1 at 31.10 32.10 33.10 34.10 35.10 36.10 37.10 38.10
  ADDR_MOD_PACK_SEC{8}_YdstClear: 1 at 31.11 32.11 33.11 34.11 35.11 36.11 37.11 38.11
  ADDR_MOD_PACK_SEC{8}_ZsrcIncr: 1 at 31.12 32.12 33.12 34.12 35.12 36.12 37.12 38.12
  ADDR_MOD_PACK_SEC{8}_ZsrcClear: 1 at 31.13 32.13 33.13 34.13 35.13 36.13 37.13 38.13
  ADDR_MOD_PACK_SEC{8}_ZdstIncr: 1 at 31.14 32.14 33.14 34.14 35.14 36.14 37.14 38.14
  ADDR_MOD_PACK_SEC{8}_ZdstClear: 1 at 31.15 32.15 33.15 34.15 35.15 36.15 37.15 38.15
  UNPACK_MISC_CFG_CfgContextOffset_0: 4 at 39.0
  UNPACK_MISC_CFG_CfgContextCntReset_0: 1 at 39.4
  UNPACK_MISC_CFG_CfgContextCntInc_0: 1 at 39.5
  UNPACK_MISC_CFG_CfgContextOffset_1: 4 at 39.8
  UNPACK_MISC_CFG_CfgContextCntReset_1: 1 at 39.12
  UNPACK_MISC_CFG_CfgContextCntInc_1: 1 at 39.13
  NOC_OVERLAY_MSG_CLEAR_StreamId_0: 6 at 40.0
  NOC_OVERLAY_MSG_CLEAR_MsgNum_0: 3 at 40.8
  NOC_OVERLAY_MSG_CLEAR_StreamId_1: 6 at 41.0
  NOC_OVERLAY_MSG_CLEAR_MsgNum_1: 3 at 41.8
  CG_CTRL_EN_Regblocks: 1 at 42.0
  CG_CTRL_EN_Fpu: 1 at 42.1
  CG_CTRL_EN_Fpu_mtile: 1 at 42.2
  CG_CTRL_EN_Fpu_sfpu: 1 at 42.3
  CG_CTRL_EN_Move: 1 at 42.4
  CG_CTRL_EN_Packer: 4 at 42.5
  CG_CTRL_EN_Unpacker: 2 at 42.9
  CG_CTRL_EN_Xsearch: 1 at 42.11
  CG_CTRL_EN_Thcon: 1 at 42.12
  CG_CTRL_EN_Trisc: 1 at 42.13
  CG_CTRL_EN_Retmux: 1 at 42.14
  CG_CTRL_EN_Ithread: 1 at 42.15
  CG_CTRL_EN_Hyst: 7 at 43.2
  CG_CTRL_KICK_Regblocks: 1 at 44.0
  CG_CTRL_KICK_Fpu: 1 at 44.1
  CG_CTRL_KICK_Move: 1 at 44.2
  CG_CTRL_KICK_Packer: 4 at 44.3
  CG_CTRL_KICK_Unpacker: 2 at 44.7
  CG_CTRL_KICK_Xsearch: 1 at 44.9
  CG_CTRL_KICK_Thcon: 1 at 44.10
  CG_CTRL_KICK_Trisc: 1 at 44.11
  CG_CTRL_KICK_Retmux: 1 at 44.12
  CG_CTRL_KICK_Ithread: 1 at 44.13
  PERF_CNT_CMD_Cmd0Start: 1 at 45.0
  PERF_CNT_CMD_Cmd0Stop: 1 at 45.1
  PERF_CNT_CMD_Cmd1Start: 1 at 45.2
  PERF_CNT_CMD_Cmd1Stop: 1 at 45.3
  PERF_CNT_CMD_Cmd2Start: 1 at 45.4
  PERF_CNT_CMD_Cmd2Stop: 1 at 45.5
  PERF_CNT_CMD_Cmd3Start: 1 at 45.6
  PERF_CNT_CMD_Cmd3Stop: 1 at 45.7
  ENABLE_ACC_STATS_Enable: 1 at 46.0
  FPU_BIAS_SEL_Pointer: 1 at 47.0
  ADDR_MOD_BIAS_SEC{8}_BiasIncr: 4 at 48.0 49.0 50.0 51.0 52.0 53.0 54.0 55.0
  ADDR_MOD_BIAS_SEC{8}_BiasClear: 1 at 48.4 49.4 50.4 51.4 52.4 53.4 54.4 55.4
  FP16A_FORCE_Enable: 1 at 56.0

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
  STATE_RESET_EN: 1 at 4.0
  DEST_OFFSET_Enable: 1 at 5.0
  DEST_REGW_BASE_Base: 16 at 6.0
  INT_DESCALE_Enable: 1 at 7.0
  INT_DESCALE_Mode: 1 at 7.1
  PCK0_ADDR_CTRL_XY_REG_0_Xstride: 12 at 8.0
  PCK0_ADDR_CTRL_XY_REG_0_Ystride: 12 at 8.12
  PCK0_ADDR_CTRL_ZW_REG_0_Zstride: 12 at 9.0
  PCK0_ADDR_CTRL_ZW_REG_0_Wstride: 16 at 9.12
  PCK0_ADDR_CTRL_XY_REG_1_Xstride: 12 at 10.0
  PCK0_ADDR_CTRL_XY_REG_1_Ystride: 12 at 10.12
  PCK0_ADDR_CTRL_ZW_REG_1_Zstride: 12 at 11.0
  PCK0_ADDR_CTRL_ZW_REG_1_Wstride: 16 at 11.12
  PCK0_ADDR_BASE_REG_0_Base: 16 at 12.0
  PCK0_ADDR_BASE_REG_1_Base: 16 at 13.0
  PCK_DEST_RD_CTRL_Read_32b_data: 1 at 14.0
  PCK_DEST_RD_CTRL_Read_unsigned: 1 at 14.1
  PCK_DEST_RD_CTRL_Read_int8: 1 at 14.2
  PCK_DEST_RD_CTRL_Round_10b_mant: 1 at 14.3
  PCK_EDGE_TILE_FACE_SET_SELECT_select: 8 at 15.0
  PCK_EDGE_TILE_FACE_SET_SELECT_enable: 1 at 15.8
  TILE_ROW_SET_MAPPING_{4}_row_set_mapping_{16}: 2 at 16.0 16.2 16.4 16.6 16.8 16.10 16.12 16.14 16.16 16.18 16.20 16.22
    16.24 16.26 16.28 16.30 17.0 17.2 17.4 17.6 17.8 17.10 17.12 17.14 17.16 17.18 17.20 17.22 17.24 17.26 17.28 17.30
    18.0 18.2 18.4 18.6 18.8 18.10 18.12 18.14 18.16 18.18 18.20 18.22 18.24 18.26 18.28 18.30 19.0 19.2 19.4 19.6 19.8
    19.10 19.12 19.14 19.16 19.18 19.20 19.22 19.24 19.26 19.28 19.30
  PCK_EDGE_OFFSET_SEC{4}_mask: 16 at 20.0 21.0 22.0 23.0
  PCK_EDGE_MODE_mode: 1 at 20.16
  PCK_EDGE_TILE_ROW_SET_SELECT_select: 8 at 20.17
  PACK_COUNTERS_SEC{4}_pack_per_xy_plane: 8 at 24.0 25.0 26.0 27.0
  PACK_COUNTERS_SEC{4}_pack_reads_per_xy_plane: 8 at 24.8 25.8 26.8 27.8
  PACK_COUNTERS_SEC{4}_pack_xys_per_tile: 7 at 24.16 25.16 26.16 27.16
  PACK_COUNTERS_SEC{4}_pack_yz_transposed: 1 at 24.23 25.23 26.23 27.23
  PACK_COUNTERS_SEC{4}_pack_per_xy_plane_offset: 8 at 24.24 25.24 26.24 27.24
  PACK_CONCAT_MASK_SEC{4}_pack_concat_mask: 16 at 28.0 29.0 30.0 31.0
  TILE_FACE_SET_MAPPING_{4}_face_set_mapping_{16}: 2 at 32.0 32.2 32.4 32.6 32.8 32.10 32.12 32.14 32.16 32.18 32.20
    32.22 32.24 32.26 32.28 32.30 33.0 33.2 33.4 33.6 33.8 33.10 33.12 33.14 33.16 33.18 33.20 33.22 33.24 33.26 33.28
    33.30 34.0 34.2 34.4 34.6 34.8 34.10 34.12 34.14 34.16 34.18 34.20 34.22 34.24 34.26 34.28 34.30 35.0 35.2 35.4 35.6
    35.8 35.10 35.12 35.14 35.16 35.18 35.20 35.22 35.24 35.26 35.28 35.30
  UNP{2}_ADDR_CTRL_XY_REG_0_Xstride: 12 at 36.0 38.0
  UNP{2}_ADDR_CTRL_XY_REG_0_Ystride: 12 at 36.12 38.12
  UNP{2}_ADDR_CTRL_ZW_REG_0_Zstride: 12 at 37.0 39.0
  UNP{2}_ADDR_CTRL_ZW_REG_0_Wstride: 16 at 37.12 39.12
  UNP{2}_ADDR_BASE_REG_0_Base: 16 at 40.0 48.0
  UNP{2}_ADDR_BASE_REG_1_Base: 16 at 40.16 48.16
  UNP{2}_FORCED_SHARED_EXP_shared_exp: 8 at 41.0 49.0
  UNP{2}_ADD_DEST_ADDR_CNTR_add_dest_addr_cntr: 1 at 41.8 49.8
  UNP0_BLOBS_Y_START_CNTX_01_blobs_y_start: 32 at 42.0
  UNP0_BLOBS_Y_START_CNTX_23_blobs_y_start: 32 at 43.0
  UNP{2}_ADDR_CTRL_XY_REG_1_Xstride: 12 at 44.0 46.0
  UNP{2}_ADDR_CTRL_XY_REG_1_Ystride: 12 at 44.12 46.12
  UNP{2}_ADDR_CTRL_ZW_REG_1_Zstride: 12 at 45.0 47.0
  UNP{2}_ADDR_CTRL_ZW_REG_1_Wstride: 16 at 45.12 47.12
  THCON_SEC{2}_REG0_TileDescriptor: 32 at 52.0 92.0
  THCON_SEC{2}_REG1_Row_start_section_size: 16 at 56.0 96.0
  THCON_SEC{2}_REG1_Exp_section_size: 16 at 56.16 96.16
  THCON_SEC{2}_REG1_L1_Dest_addr: 32 at 57.0 97.0
  THCON_SEC{2}_REG1_Disable_zero_compress: 1 at 58.0 98.0
  THCON_SEC{2}_REG1_Add_l1_dest_addr_offset: 1 at 58.1 98.1
  THCON_SEC{2}_REG1_Addr_cnt_context: 2 at 58.2 98.2
  THCON_SEC{2}_REG1_Out_data_format: 4 at 58.4 98.4
  THCON_SEC{2}_REG1_In_data_format: 4 at 58.8 98.8
  THCON_SEC{2}_REG1_Dis_shared_exp_assembler: 1 at 58.12 98.12
  THCON_SEC{2}_REG1_Force_pack_per_max_xy_plane: 1 at 58.13 98.13
  THCON_SEC{2}_REG1_Enable_out_fifo: 1 at 58.14 98.14
  THCON_SEC{2}_REG1_Sub_l1_tile_header_size: 1 at 58.15 98.15
  THCON_SEC{2}_REG1_Source_interface_selection: 1 at 58.16 98.16
  THCON_SEC{2}_REG1_All_pack_disable_zero_compress: 4 at 58.17 98.17
  THCON_SEC{2}_REG1_All_pack_disable_zero_compress_ovrd: 1 at 58.21 98.21
  THCON_SEC{2}_REG1_Add_tile_header_size: 1 at 58.22 98.22
  THCON_SEC{2}_REG1_L1_source_addr: 8 at 58.24 98.24
  THCON_SEC{2}_REG1_Downsample_mask: 16 at 59.0 99.0
  THCON_SEC{2}_REG1_Downsample_rate: 3 at 59.16 99.16
  THCON_SEC{2}_REG1_Read_mode: 1 at 59.19 99.19
  THCON_SEC{2}_REG1_Exp_threshold_en: 1 at 59.20 99.20
  THCON_SEC{2}_REG1_Pack_L1_Acc: 1 at 59.21 99.21
  THCON_SEC{2}_REG1_Disable_pack_zero_flags: 1 at 59.22 99.22
  THCON_SEC{2}_REG1_Exp_threshold: 8 at 59.24 99.24
  THCON_SEC{2}_REG2_Out_data_format: 4 at 60.0 100.0
  THCON_SEC{2}_REG2_Throttle_mode: 2 at 60.4 100.4
  THCON_SEC{2}_REG2_Context_count: 2 at 60.6 100.6
  THCON_SEC{2}_REG2_Haloize_mode: 1 at 60.8 100.8
  THCON_SEC{2}_REG2_Tileize_mode: 1 at 60.9 100.9
  THCON_SEC{2}_REG2_Unpack_Src_Reg_Set_Upd: 1 at 60.10 100.10
  THCON_SEC{2}_REG2_Unpack_If_Sel: 1 at 60.11 100.11
  THCON_SEC{2}_REG2_Upsample_rate: 2 at 60.12 100.12
  THCON_SEC{2}_REG2_Ovrd_data_format: 1 at 60.14 100.14
  THCON_SEC{2}_REG2_Upsample_and_interleave: 1 at 60.15 100.15
  THCON_SEC{2}_REG2_Shift_amount_cntx{4}: 4 at 60.16 60.20 60.24 60.28 100.16 100.20 100.24 100.28
  THCON_SEC{2}_REG2_Disable_zero_compress_cntx{8}: 1 at 61.0 61.1 61.2 61.3 61.16 61.17 61.18 61.19 101.0 101.1 101.2
    101.3 101.16 101.17 101.18 101.19
  THCON_SEC{2}_REG2_Unpack_if_sel_cntx{8}: 1 at 61.4 61.5 61.6 61.7 61.20 61.21 61.22 61.23 101.4 101.5 101.6 101.7
    101.20 101.21 101.22 101.23
  THCON_SEC{2}_REG2_Force_shared_exp: 1 at 61.8 101.8
  THCON_SEC{2}_REG2_Unpack_limit_address: 17 at 62.0 102.0
  THCON_SEC{2}_REG2_Unpack_fifo_size: 17 at 63.0 103.0
  THCON_SEC{2}_REG3_Base_address: 32 at 64.0 104.0
  THCON_SEC{2}_REG3_Base_cntx1_address: 32 at 65.0 105.0
  THCON_SEC{2}_REG3_Base_cntx2_address: 32 at 66.0 106.0
  THCON_SEC{2}_REG3_Base_cntx3_address: 32 at 67.0 107.0
  THCON_SEC{2}_REG4_Base_cntx4_address: 32 at 68.0 108.0
  THCON_SEC{2}_REG4_Base_cntx5_address: 32 at 69.0 109.0
  THCON_SEC{2}_REG4_Base_cntx6_address: 32 at 70.0 110.0
  THCON_SEC{2}_REG4_Base_cntx7_address: 32 at 71.0 111.0
  THCON_SEC{2}_REG5_Dest_cntx{4}_address: 16 at 72.0 72.16 73.0 73.16 112.0 112.16 113.0 113.16
  THCON_SEC{2}_REG5_Tile_x_dim_cntx{4}: 16 at 74.0 74.16 75.0 75.16 114.0 114.16 115.0 115.16
  THCON_SEC{2}_REG6_Source_address: 32 at 76.0 116.0
  THCON_SEC{2}_REG6_Destination_address: 32 at 77.0 117.0
  THCON_SEC{2}_REG6_Buffer_size: 30 at 78.0 118.0
  THCON_SEC{2}_REG6_Transfer_direction: 2 at 78.30 118.30
  THCON_SEC{2}_REG7_Offset_address: 16 at 80.0 120.0
  THCON_SEC{2}_REG7_Unpack_data_format_cntx{8}: 4 at 80.16 81.16 82.16 83.16 80.24 81.24 82.24 83.24 120.16 121.16
    122.16 123.16 120.24 121.24 122.24 123.24
  THCON_SEC{2}_REG7_Unpack_out_data_format_cntx{8}: 4 at 80.20 81.20 82.20 83.20 80.28 81.28 82.28 83.28 120.20 121.20
    122.20 123.20 120.28 121.28 122.28 123.28
  THCON_SEC{2}_REG7_Offset_cntx1_address: 16 at 81.0 121.0
  THCON_SEC{2}_REG7_Offset_cntx2_address: 16 at 82.0 122.0
  THCON_SEC{2}_REG7_Offset_cntx3_address: 16 at 83.0 123.0
  THCON_SEC{2}_REG8_Row_start_section_size: 16 at 84.0 124.0
  THCON_SEC{2}_REG8_Exp_section_size: 16 at 84.16 124.16
  THCON_SEC{2}_REG8_L1_Dest_addr: 32 at 85.0 125.0
  THCON_SEC{2}_REG8_Disable_zero_compress: 1 at 86.0 126.0
  THCON_SEC{2}_REG8_Add_l1_dest_addr_offset: 1 at 86.1 126.1
  THCON_SEC{2}_REG8_Addr_cnt_context: 2 at 86.2 126.2
  THCON_SEC{2}_REG8_Out_data_format: 4 at 86.4 126.4
  THCON_SEC{2}_REG8_In_data_format: 4 at 86.8 126.8
  THCON_SEC{2}_REG8_Dis_shared_exp_assembler: 1 at 86.12 126.12
  THCON_SEC{2}_REG8_Force_pack_per_max_xy_plane: 1 at 86.13 126.13
  THCON_SEC{2}_REG8_Enable_out_fifo: 1 at 86.14 126.14
  THCON_SEC{2}_REG8_Sub_l1_tile_header_size: 1 at 86.15 126.15
  THCON_SEC{2}_REG8_Source_interface_selection: 1 at 86.16 126.16
  THCON_SEC{2}_REG8_Add_tile_header_size: 1 at 86.17 126.17
  THCON_SEC{2}_REG8_L1_source_addr: 8 at 86.24 126.24
  THCON_SEC{2}_REG8_Downsample_mask: 16 at 87.0 127.0
  THCON_SEC{2}_REG8_Downsample_rate: 3 at 87.16 127.16
  THCON_SEC{2}_REG8_Read_mode: 1 at 87.19 127.19
  THCON_SEC{2}_REG8_Exp_threshold_en: 1 at 87.20 127.20
  THCON_SEC{2}_REG8_Pack_L1_Acc: 1 at 87.21 127.21
  THCON_SEC{2}_REG8_Disable_pack_zero_flags: 1 at 87.22 127.22
  THCON_SEC{2}_REG8_Exp_threshold: 8 at 87.24 127.24
  THCON_SEC{2}_REG9_Pack_0_2_limit_address: 17 at 88.0 128.0
  THCON_SEC{2}_REG9_Pack_0_2_fifo_size: 17 at 89.0 129.0
  THCON_SEC{2}_REG9_Pack_1_3_limit_address: 17 at 90.0 130.0
  THCON_SEC{2}_REG9_Pack_1_3_fifo_size: 17 at 91.0 131.0
  DEST_TARGET_REG_CFG_PACK_SEC{4}_Offset: 12 at 152.0 153.0 154.0 155.0
  DEST_TARGET_REG_CFG_PACK_SEC{4}_ZOffset: 6 at 152.12 153.12 154.12 155.12
  CG_SRC_PIPELINE_GateSrcAPipeEn: 1 at 156.0
  CG_SRC_PIPELINE_GateSrcBPipeEn: 1 at 156.1
  RISCV_IC_INVALIDATE_InvalidateAll: 5 at 157.0
  TRISC_RESET_PC_SEC{3}_PC: 32 at 158.0 159.0 160.0
  TRISC_RESET_PC_OVERRIDE_Reset_PC_Override_en: 3 at 161.0
  NCRISC_RESET_PC_PC: 32 at 162.0
  NCRISC_RESET_PC_OVERRIDE_Reset_PC_Override_en: 1 at 163.0
  PRNG_SEED_Seed_Val: 32 at 164.0
  INT_DESCALE_VALUES_SEC{16}_Value: 32 at 165.0 166.0 167.0 168.0 169.0 170.0 171.0 172.0 173.0 174.0 175.0 176.0 177.0
    178.0 179.0 180.0
  TRISC_END_PC_SEC{3}_PC: 32 at 181.0 182.0 183.0
  BRISC_END_PC_PC: 32 at 184.0
  NOC_RISC_END_PC_PC: 32 at 185.0
  RISC_PREFETCH_CTRL_Enable_Trisc: 3 at 186.0
  RISC_PREFETCH_CTRL_Enable_Brisc: 1 at 186.3
  RISC_PREFETCH_CTRL_Enable_NocRisc: 1 at 186.4
  RISC_PREFETCH_CTRL_Max_Req_Count: 8 at 186.5

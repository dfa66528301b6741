// Misuse that is legal for the hardware. Observers of the run find these, and docs/checks.md says how.
RULE(SettingLeftChanged, "setting-left-changed", Warning, Reported, "tt-llk issues 868, 1306 and 1699",
     "The kernel ends with a setting changed that later kernels may take for granted.",
     "Undo it before the kernel ends, as the operation's uninit function does.")
RULE(LeftHeld, "left-held", Warning, Inferred, "SyncUnit.md, SrcASrcB.md",
     "The kernel ends with a hand-over between its threads unfinished, and the next kernel starts out of step.",
     "Give each commit a release, each mutex an ATRELM, and each unpacked tile a math operation.")
RULE(InheritedSetting, "inherited-setting", Warning, Reported, "tt-llk issue 1306, tt-metal issue 17132",
     "The instruction depends on a setting that an earlier kernel left, and that this one has not written.",
     "Write the setting when this kernel starts, or undo it before the earlier one ends.")
RULE(UnwrittenRead, "unwritten-read", Warning, Inferred, "Dst.md, SrcASrcB.md, LReg.md",
     "The instruction reads data that nothing has written. On a card that is whatever an earlier program left.",
     "Check the tile index or the address, and that the step which should write the data comes first.")
RULE(BufferOverrun, "cb-overrun", Warning, Reported, "tt-metal issue 26452",
     "A circular buffer's counts no longer fit its size, so pages are lost or used twice.",
     "Reserve as many pages as are pushed, wait for as many as are popped, and subtract counts in 16 bits.")
RULE(PageNotAwaited, "cb-read-without-wait", Warning, Inferred, "tt-metal's cb_api.h",
     "A page of a circular buffer is read that no cb_wait_front covers.",
     "Call cb_wait_front for enough pages first, and count tile indices from the front of the buffer.")
RULE(PageNotReserved, "cb-write-without-reserve", Warning, Inferred, "tt-metal's cb_api.h",
     "A page of a circular buffer is written that no cb_reserve_back covers.",
     "Call cb_reserve_back for enough pages first, and pack no more tiles than that before cb_push_back.")
RULE(BufferNeverPopped, "cb-never-popped", Warning, Inferred, "tt-metal's cb_api.h",
     "The kernel reads an input but never pops it, so the rest of the tensor cannot arrive.",
     "Call cb_pop_front when the kernel has finished with a page.")
RULE(BufferFormat, "cb-format", Warning, Inferred, "tt-metal's reconfig_data_format.h",
     "A buffer is unpacked or packed in a format that is not its own.",
     "Call reconfig_data_format or pack_reconfig_data_format on moving to a buffer of another format.")
RULE(ArgumentPastList, "runtime-arg-range", Warning, Inferred, "tt-metal's get_arg_val",
     "The kernel reads a runtime argument that the job does not give. The model gives 0, and a card whatever L1 holds.",
     "Add it to runtime_args, or check the index.")

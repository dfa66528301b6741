RULE(LowHalfWriteClobbersHighHalf, "TEN-4245", Error, Reported, "MOVB2D.md; tt-llk issue 449",
     "A low-half move in Tf32 style overwrites the high half of each Dst datum too.",
     "Move low halves in BF16 style, or avoid the split move.")

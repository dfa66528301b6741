// The vendor's number formats and their codes, for the models and for llk/.
// The hardware takes four bits. A variant shares them with another format, and flags tell the two apart.
TILESIM_FORMAT(Float32, 0)
TILESIM_FORMAT(Float16, 1)
TILESIM_FORMAT(Bfp8, 2)
TILESIM_FORMAT(Bfp4, 3)
TILESIM_FORMAT(Tf32, 4)
TILESIM_FORMAT(Float16_b, 5)
TILESIM_FORMAT(Bfp8_b, 6)
TILESIM_FORMAT(Bfp4_b, 7)
TILESIM_FORMAT(Int32, 8)
TILESIM_FORMAT(UInt16, 9)
TILESIM_FORMAT(Lf8, 10)
TILESIM_FORMAT(Bfp2, 11)
TILESIM_FORMAT(Int8, 14)
TILESIM_FORMAT(Bfp2_b, 15)
TILESIM_VARIANT(UInt32, 24)
TILESIM_VARIANT(Fp8_e4m3, 26)
TILESIM_VARIANT(UInt8, 30)
#undef TILESIM_FORMAT
#undef TILESIM_VARIANT

tilesim_library(formats tilesim_spec PkgConfig::highway)
target_compile_definitions(tilesim_formats PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
tilesim_vectorised(accumulate.cpp decode.cpp encode.cpp)

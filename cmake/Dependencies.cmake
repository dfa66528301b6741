find_package(PkgConfig REQUIRED)
find_package(Boost REQUIRED COMPONENTS program_options)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(GTest REQUIRED)
pkg_check_modules(highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(elfutils REQUIRED IMPORTED_TARGET libelf libdw)
pkg_check_modules(systemc REQUIRED IMPORTED_TARGET systemc)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

# Debian builds SystemC as C++17, and the library refuses to link with any other setting.
set_property(TARGET PkgConfig::systemc APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS SC_CPLUSPLUS=201703L)

# The distribution's interpreter comes first, because it is the one that sees python3-yaml.
find_program(PYTHON python3 HINTS /usr/bin REQUIRED)

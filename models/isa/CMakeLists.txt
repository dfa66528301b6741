set(generated isa/ops.h isa/ops.inc isa/fields.h isa/fields.inc riscv/tensix_ops.h riscv/tensix_config.h)
list(TRANSFORM generated PREPEND "${TILESIM_GENERATED_DIR}/")
add_custom_command(
    OUTPUT ${generated}
    COMMAND "${PYTHON}" -B generator/generate.py blackhole "${TILESIM_GENERATED_DIR}"
    DEPENDS generator/generate.py generator/isa_table.py blackhole/instructions.yaml blackhole/config.yaml
        blackhole/listing.yaml
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Generating the ISA headers")
add_custom_target(tilesim_isa_headers DEPENDS ${generated})

tilesim_library(isa tilesim_spec fmt::fmt)
add_dependencies(tilesim_isa tilesim_isa_headers)

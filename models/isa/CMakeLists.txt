set(generated isa/ops.h isa/ops.inc isa/fields.h isa/fields.inc)
foreach(folder riscv riscv/blackhole riscv/wormhole)
    list(APPEND generated ${folder}/tensix_ops.h ${folder}/tensix_config.h)
endforeach()
list(TRANSFORM generated PREPEND "${TILESIM_GENERATED_DIR}/")
add_custom_command(
    OUTPUT ${generated}
    COMMAND "${PYTHON}" -B generator/generate.py . "${TILESIM_GENERATED_DIR}"
    DEPENDS generator/generate.py generator/host_headers.py generator/isa_table.py blackhole/instructions.yaml
        blackhole/config.yaml blackhole/listing.yaml wormhole/instructions.yaml wormhole/config.yaml
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Generating the ISA headers")
add_custom_target(tilesim_isa_headers DEPENDS ${generated})

tilesim_library(isa tilesim_spec fmt::fmt)
add_dependencies(tilesim_isa tilesim_isa_headers)

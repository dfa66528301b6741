include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The code looks for share/tilesim above its own file, so that an installed tree can move.
if(SKBUILD)
    set(command_folder "${SKBUILD_SCRIPTS_DIR}")
    set(data_folder "${SKBUILD_DATA_DIR}/share/tilesim")
    set(python_folder .)
else()
    set(command_folder "${CMAKE_INSTALL_BINDIR}")
    set(data_folder share/tilesim)
    set(TILESIM_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING "Where the Python package goes in the prefix")
    set(python_folder "${TILESIM_INSTALL_PYTHONDIR}")
endif()

add_custom_target(tilesim_installable DEPENDS tilesim tilesim_cards tilesim_shared tilesim-socket)

install(TARGETS tilesim EXPORT tilesim DESTINATION "${command_folder}" COMPONENT command)
install(DIRECTORY firmware llk DESTINATION "${data_folder}" COMPONENT command)
install(DIRECTORY "${TILESIM_GENERATED_DIR}/riscv/" DESTINATION "${data_folder}/generated" COMPONENT command)
install(DIRECTORY examples DESTINATION "${data_folder}" COMPONENT command
    PATTERN out EXCLUDE PATTERN __pycache__ EXCLUDE)

# Each folder's run.sh finds the program in the bin/ beside share/.
install(TARGETS tilesim-socket DESTINATION bin COMPONENT socket)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/tilesim/socket" DESTINATION share/tilesim USE_SOURCE_PERMISSIONS
    COMPONENT socket)

if(TILESIM_BUILD_PYTHON)
    add_dependencies(tilesim_installable tilesim_python)
    install(TARGETS tilesim_python DESTINATION "${python_folder}/tilesim" COMPONENT python)
    install(DIRECTORY sim/python/tilesim DESTINATION "${python_folder}" COMPONENT python PATTERN __pycache__ EXCLUDE)
endif()

set(header_folder "${CMAKE_INSTALL_INCLUDEDIR}/tilesim")
install(TARGETS tilesim_shared EXPORT tilesim COMPONENT library INCLUDES DESTINATION "${header_folder}")
foreach(folder IN LISTS library_folders ITEMS firmware)
    install(DIRECTORY ${folder}/ DESTINATION "${header_folder}/${folder}" COMPONENT library
        FILES_MATCHING PATTERN *.h PATTERN *.inc REGEX "/(blackhole|generator|page|vendor)$" EXCLUDE)
endforeach()
install(DIRECTORY "${TILESIM_GENERATED_DIR}/isa" DESTINATION "${header_folder}" COMPONENT library)

set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/tilesim")
write_basic_package_version_file(tilesimConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT tilesim NAMESPACE tilesim:: FILE tilesimTargets.cmake DESTINATION "${config_folder}" COMPONENT library)
install(FILES cmake/tilesimConfig.cmake cmake/TilesimTests.cmake "${PROJECT_BINARY_DIR}/tilesimConfigVersion.cmake"
    DESTINATION "${config_folder}" COMPONENT library)

install(DIRECTORY docs/ DESTINATION "${CMAKE_INSTALL_DOCDIR}" COMPONENT docs)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME copyright COMPONENT docs)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The tilesim maintainers" CACHE STRING "The .deb's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Cycle-approximate simulator of Tenstorrent's Tensix core")
set(CPACK_PACKAGE_DESCRIPTION "Compiles, runs, traces and tests compute kernels without a card.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(depends ${cross_compiler_packages})
if(TILESIM_BUILD_PYTHON)
    math(EXPR next_minor "${Python_VERSION_MINOR} + 1")
    list(APPEND depends "python3 (>= 3.${Python_VERSION_MINOR})" "python3 (<< 3.${next_minor})" python3-numpy)
    set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/cmake/prerm")
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS gtkwave)
include(CPack)

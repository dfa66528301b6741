tilesim_library(trace tilesim_job fmt::fmt nlohmann_json::nlohmann_json)

# The viewer's page becomes two strings. Each script uses only those before it while it loads.
set(page_script "")
foreach(name dom values trace registers timeline instructions heat_maps flow history findings main)
    file(READ page/${name}.js script)
    string(APPEND page_script "${script}")
endforeach()
file(READ page/style.css page_style)
file(READ page/page.html page_opening)
string(CONFIGURE "${page_opening}" page_opening @ONLY)
configure_file(page/page.h.in "${TILESIM_GENERATED_DIR}/trace/page.h" @ONLY)
file(GLOB page_files page/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page_files})

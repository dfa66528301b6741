add_test(NAME python.package
    COMMAND "${Python_EXECUTABLE}" -B -m pytest -p no:cacheprovider --numprocesses 2 --ignore torch_test.py
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
set(environment
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python"
    "PYTHONDONTWRITEBYTECODE=1"
    "TILESIM=$<TARGET_FILE:tilesim>"
    "TILESIM_MOCK_PEER=$<TARGET_FILE:mock_peer>"
    "TILESIM_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache")
set_tests_properties(python.package PROPERTIES ENVIRONMENT "${environment}" PROCESSORS 2)

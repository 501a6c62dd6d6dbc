# These tests run the programs, and read their files with other people's readers.
# Debian's packages of those are for the system's Python, so that is tried first.
find_program(CUTCP_PYTHON python3 HINTS $ENV{CONDA_PREFIX}/bin /usr/bin REQUIRED)

add_library(opencl_faults MODULE opencl_faults.cpp)
cutcp_compile_settings(opencl_faults)
target_link_libraries(opencl_faults PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
set_target_properties(opencl_faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
  string(REGEX REPLACE ".*/test_(.*).py" "\\1" topic ${file})
  add_test(NAME cli_${topic} COMMAND ${CUTCP_PYTHON} -B -m unittest -v test_${topic}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(cli_${topic} PROPERTIES
    LABELS device TIMEOUT 1200 ENVIRONMENT CUTCP_BIN=${PROJECT_BINARY_DIR}/bin)
endforeach()

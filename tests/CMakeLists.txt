find_package(GTest REQUIRED)

# All that the tests labelled `host` need to have built.
add_custom_target(host_tests)

# cutcp_test(NAME LABEL host|device SOURCES ... USES module...) builds the program test_NAME.
# Tests labelled `host` need no OpenCL device.
function(cutcp_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "LABEL" "SOURCES;USES")
  list(TRANSFORM ARG_USES PREPEND cutcp_)
  add_executable(test_${name} ${ARG_SOURCES})
  cutcp_compile_settings(test_${name})
  # The tests' own code is not hot, and optimising it would double the time of a build.
  target_compile_options(test_${name} PRIVATE -O0)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${name} PRIVATE CUTCP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(test_${name} PRIVATE ${ARG_USES} GTest::gmock GTest::gtest_main)
  set_target_properties(test_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES LABELS ${ARG_LABEL} TIMEOUT 1200)
  if(ARG_LABEL STREQUAL "host")
    add_dependencies(host_tests test_${name})
  endif()
endfunction()

add_subdirectory(support)
add_subdirectory(model)
add_subdirectory(formats)
add_subdirectory(binning)
add_subdirectory(opencl)
add_subdirectory(solver)
add_subdirectory(mesh)
add_subdirectory(points)
add_subdirectory(frames)
add_subdirectory(jobs)
add_subdirectory(bench)
add_subdirectory(cli)
add_subdirectory(gpus)
add_subdirectory(package)
add_subdirectory(released)

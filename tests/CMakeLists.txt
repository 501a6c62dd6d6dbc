find_package(GTest REQUIRED)

# All that the tests labelled `host` need to have built.
add_custom_target(host_tests)

# cutcp_test(NAME LABEL host|device SOURCES ... USES module... [SLOW filter]) builds the program
# test_NAME. Tests labelled `host` need no OpenCL device. Those that match SLOW become NAME_slow,
# which CI leaves to the release checks. Most of them compile further variants of a kernel.
function(cutcp_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "LABEL;SLOW" "SOURCES;USES")
  list(TRANSFORM ARG_USES PREPEND cutcp_)
  add_executable(test_${name} ${ARG_SOURCES})
  cutcp_program_settings(test_${name})
  # The tests' own code is not hot, and optimising it would double the time of a build.
  target_compile_options(test_${name} PRIVATE -O0)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(test_${name} PRIVATE CUTCP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(test_${name} PRIVATE ${ARG_USES} GTest::gmock GTest::gtest_main)
  set_target_properties(test_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1 --gtest_filter=-${ARG_SLOW})
  # PoCL prints this where users see it, when it compiles a kernel that draws a warning.
  set(limits TIMEOUT 1200 FAIL_REGULAR_EXPRESSION "warnings? generated")
  set_tests_properties(${name} PROPERTIES LABELS ${ARG_LABEL} ${limits})
  if(ARG_SLOW)
    add_test(NAME ${name}_slow COMMAND test_${name} --gtest_brief=1 --gtest_filter=${ARG_SLOW})
    set_tests_properties(${name}_slow PROPERTIES LABELS "${ARG_LABEL};slow" ${limits})
  endif()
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
add_subdirectory(pb)
add_subdirectory(frames)
add_subdirectory(jobs)
add_subdirectory(bench)
add_subdirectory(gpus)
# These drive the programs with Linux's tools.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(cli)
  add_subdirectory(package)
endif()
add_subdirectory(manual)

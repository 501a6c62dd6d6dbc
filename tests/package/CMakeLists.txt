# The example builds against the installed package. This target is for scripts/lint.sh.
add_executable(example_potential EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/potential/main.cpp)
cutcp_compile_settings(example_potential)
target_link_libraries(example_potential PRIVATE cutcp::cutcp)

if(CUTCP_INSTALL)
  add_test(NAME find_package
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/find-package.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(find_package PROPERTIES LABELS device TIMEOUT 600
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endif()

# Like any user's program, this one has only the shared library and its headers.
add_executable(release_1_0 release_1_0.cpp)
cutcp_compile_settings(release_1_0)
target_compile_options(release_1_0 PRIVATE -O0)
target_link_libraries(release_1_0 PRIVATE cutcp::cutcp)
add_test(NAME release_1_0 COMMAND release_1_0)
set_tests_properties(release_1_0 PROPERTIES LABELS device TIMEOUT 600)

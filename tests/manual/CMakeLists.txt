# Like any user's program, this has only the shared library and its headers.
add_executable(library_page library_page.cpp)
cutcp_compile_settings(library_page)
target_compile_options(library_page PRIVATE -O0)
target_link_libraries(library_page PRIVATE cutcp::bench)
add_test(NAME library_page COMMAND library_page)
set_tests_properties(library_page PROPERTIES LABELS device TIMEOUT 600)

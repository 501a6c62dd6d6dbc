# Built by scripts/check-amd.sh.
add_executable(write_amd_programs EXCLUDE_FROM_ALL write_programs.cpp)
cutcp_compile_settings(write_amd_programs)
target_link_libraries(write_amd_programs PRIVATE cutcp_solver)

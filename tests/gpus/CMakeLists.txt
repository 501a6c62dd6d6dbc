# Built by scripts/check-gpus.sh.
add_executable(write_gpu_programs EXCLUDE_FROM_ALL write_programs.cpp)
cutcp_compile_settings(write_gpu_programs)
target_link_libraries(write_gpu_programs PRIVATE cutcp_pb cutcp_solver)
target_include_directories(write_gpu_programs PRIVATE ${PROJECT_SOURCE_DIR}/tests)

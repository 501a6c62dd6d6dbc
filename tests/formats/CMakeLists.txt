cutcp_test(formats LABEL host
  SOURCES frames_test.cpp map_file_test.cpp points_file_test.cpp pqr_test.cpp residues_test.cpp
    trajectory_test.cpp
  USES formats)

add_executable(dump_frames EXCLUDE_FROM_ALL dump_frames.cpp)
cutcp_compile_settings(dump_frames)
target_link_libraries(dump_frames PRIVATE cutcp_trajectory)

option(CUTCP_FUZZ "Build the readers' fuzzer, which takes clang++; scripts/fuzz.sh adds the sanitizers" OFF)
if(CUTCP_FUZZ)
  add_executable(fuzz_readers fuzz_readers.cpp)
  cutcp_compile_settings(fuzz_readers)
  target_include_directories(fuzz_readers PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(fuzz_readers PRIVATE CUTCP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_readers PRIVATE cutcp_table cutcp_trajectory GTest::gmock)
endif()

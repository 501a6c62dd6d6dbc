cutcp_test(formats LABEL host
  SOURCES frames_test.cpp map_file_test.cpp pqr_test.cpp
  USES formats)

option(CUTCP_FUZZ "Build the PQR reader's fuzzer, which takes clang++" OFF)
if(CUTCP_FUZZ)
  # The reader is compiled again, so that only this program carries the instrumentation.
  set(reader text/line_reader pqr/elements pqr/reader pqr/record pqr/shift_guard)
  list(TRANSFORM reader REPLACE ".+" "${PROJECT_SOURCE_DIR}/host/formats/\\0.cpp")
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)

  find_package(FastFloat REQUIRED)
  find_package(ZLIB REQUIRED)
  add_executable(fuzz_pqr fuzz_pqr.cpp ${reader})
  cutcp_compile_settings(fuzz_pqr)
  target_compile_options(fuzz_pqr PRIVATE ${sanitizers} -g -O1)
  target_link_options(fuzz_pqr PRIVATE ${sanitizers})
  target_link_libraries(fuzz_pqr PRIVATE cutcp_model FastFloat::fast_float ZLIB::ZLIB)
endif()

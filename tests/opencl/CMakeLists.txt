cutcp_test(opencl LABEL host SOURCES opencl_test.cpp USES opencl)

# For tests/cli/test_drivers.py.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(fake_driver MODULE fake_driver.cpp)
  cutcp_compile_settings(fake_driver)
  target_include_directories(fake_driver SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
  set_target_properties(fake_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endif()

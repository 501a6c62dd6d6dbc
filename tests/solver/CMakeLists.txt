cutcp_test(solver LABEL device
  SOURCES host_pool_test.cpp parboil_test.cpp plan_test.cpp program_test.cpp solver_test.cpp
  USES solver formats)

cutcp_test(kernels LABEL device SOURCES gpu_paths_test.cpp kernels_test.cpp tuned_test.cpp
  USES solver SLOW "Every/Tuned.*:Every/*portable*:Every/*tiled_double*:Every/*classic_double*")

add_test(NAME kernels_small_groups
  COMMAND test_kernels --gtest_brief=1 --gtest_filter=Every/Kernels.*_single_device*)
set_tests_properties(kernels_small_groups PROPERTIES
  LABELS "device;slow" TIMEOUT 1200 ENVIRONMENT POCL_MAX_WORK_GROUP_SIZE=16)

add_test(NAME kernels_oclgrind
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:test_kernels> -DFILTER=Every/Tiny.*:TinyBatches.*
    -P ${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.cmake)
set_tests_properties(kernels_oclgrind PROPERTIES
  LABELS device TIMEOUT 1200 SKIP_REGULAR_EXPRESSION "Skipped: oclgrind")

cutcp_test(full_range LABEL device SOURCES full_range_test.cpp kernels_test.cpp USES frames
  SLOW "Every/*portable*:Every/*double*")

add_test(NAME full_range_two_devices
  COMMAND test_full_range --gtest_brief=1 --gtest_filter=FullRange.Splitting*)
set_tests_properties(full_range_two_devices PROPERTIES
  LABELS device ENVIRONMENT "POCL_DEVICES=pthread pthread")

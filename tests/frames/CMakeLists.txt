cutcp_test(statistics LABEL device SOURCES cancellation_test.cpp statistics_test.cpp tally_test.cpp USES frames)

add_test(NAME statistics_two_devices
  COMMAND test_statistics --gtest_brief=1 --gtest_filter=*TwoDevices*)
set_tests_properties(statistics_two_devices PROPERTIES
  LABELS device ENVIRONMENT "POCL_DEVICES=pthread pthread")

add_test(NAME statistics_oclgrind
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:test_statistics> -DFILTER=*TinyLattice*
    -P ${CMAKE_CURRENT_SOURCE_DIR}/../solver/oclgrind.cmake)
set_tests_properties(statistics_oclgrind PROPERTIES
  LABELS device SKIP_REGULAR_EXPRESSION "Skipped: oclgrind")

# Run as a script: runs the tests FILTER of PROGRAM on Oclgrind's simulated device.
find_program(oclgrind oclgrind)
if(NOT oclgrind)
  message("Skipped: oclgrind is not installed")
  return()
endif()

execute_process(
  COMMAND ${oclgrind} --data-races --check-api --max-errors 5 ${PROGRAM} --gtest_filter=${FILTER}
  RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE findings)
message("${output}${findings}")
# Oclgrind's findings do not change the exit status, and nothing else writes to standard error.
if(NOT status EQUAL 0 OR NOT findings STREQUAL "" OR NOT output MATCHES "OK [^\n]*tiled")
  message(FATAL_ERROR "The kernels are not clean under Oclgrind")
endif()

cutcp_module(frames
  SOURCES accumulator.cpp accumulator_block.cpp device_accumulator.cpp frame_statistics.cpp host_accumulator.cpp
    tally.cpp
  HEADERS internal/running_statistics statistics
  USES pb solver)

cutcp_module(frames
  SOURCES accumulator.cpp block.cpp device_accumulator.cpp frame_statistics.cpp host_accumulator.cpp
    tally.cpp
  HEADERS statistics
  USES solver)

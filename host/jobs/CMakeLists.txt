cutcp_module(jobs
  SOURCES setup.cpp
  HEADERS job
  USES formats frames)

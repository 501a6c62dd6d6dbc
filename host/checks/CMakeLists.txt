cutcp_module(checks
  SOURCES cell_checks.cpp drift.cpp frame_checks.cpp zeros.cpp
  HEADERS checks
  USES model)

cutcp_module(checks
  SOURCES boundaries.cpp cell_checks.cpp frame_checks.cpp geometry.cpp motion_watch.cpp zeros.cpp
  HEADERS checks
  USES model)

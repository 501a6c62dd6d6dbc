cutcp_module(compare
  SOURCES
    comparison.cpp devices.cpp estimate.cpp gate.cpp history.cpp notes.cpp ranking.cpp screening.cpp
  HEADERS bench/compare internal/comparing
  USES compute records)

cutcp_module(compare
  SOURCES caveats.cpp comparison.cpp comparison_wording.cpp contenders.cpp estimate.cpp likeness.cpp ranking.cpp verdict.cpp
  USES records)

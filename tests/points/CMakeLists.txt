cutcp_test(points LABEL device SOURCES mesh_test.cpp points_test.cpp sort_test.cpp USES points
  SLOW "Every/*/double:SinglePrecisionMesh.*")

cutcp_test(points LABEL device SOURCES mesh_test.cpp points_test.cpp USES points)
set_tests_properties(points PROPERTIES FAIL_REGULAR_EXPRESSION "warnings? generated")

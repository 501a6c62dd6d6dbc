cutcp_test(compare LABEL host
  SOURCES comparison_test.cpp estimate_test.cpp gate_test.cpp history_test.cpp
          leaderboard_test.cpp result_table_test.cpp screening_test.cpp views_test.cpp
  USES report SLOW "GateSimulation.EqualSides*")

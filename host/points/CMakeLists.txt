cutcp_module(points
  SOURCES interaction.cpp pairs.cpp point_reference.cpp point_solver.cpp point_task.cpp summer.cpp
    verify_points.cpp waves.cpp
  HEADERS callbacks points
  USES solver)

cutcp_module(points
  SOURCES own_groups.cpp point_errors.cpp point_pipeline.cpp point_reference.cpp point_solver.cpp
    point_task.cpp point_worker.cpp verify_points.cpp
  HEADERS points
  USES engine)

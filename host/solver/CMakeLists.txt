cutcp_module(solver
  SOURCES cancellation.cpp close_points.cpp mesh_fit.cpp one_launch.cpp ordered_sink.cpp
    pipeline.cpp region_kernel.cpp slab_plan.cpp solver.cpp worker.cpp
  USES engine)

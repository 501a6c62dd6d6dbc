cutcp_module(pb
  SOURCES boxes.cpp device_surface.cpp multigrid.cpp pb_check.cpp pb_kernels.cpp pb_pipeline.cpp
    pb_solver.cpp radii.cpp
  HEADERS pb
  USES points)

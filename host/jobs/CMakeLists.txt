cutcp_module(jobs
  SOURCES frame_loop.cpp frame_selection.cpp frames_job.cpp map_job.cpp points_job.cpp setup.cpp
    statistics_files.cpp
  HEADERS frames_job job map_job points_job
  USES checks formats frames points)

cutcp_module(jobs
  SOURCES cell_checks.cpp frame_drift.cpp frame_feed.cpp frame_selection.cpp frame_windows.cpp
    frames_job.cpp map_job.cpp points_job.cpp setup.cpp
  HEADERS frames_job job map_job points_job
  USES formats frames points)

cutcp_module(jobs
  SOURCES frame_loop.cpp frame_selection.cpp frames_job.cpp job_center.cpp map_job.cpp points_job.cpp
    profile_files.cpp setup.cpp statistics_files.cpp
  HEADERS frames_job job map_job points_job
  USES analysis checks formats frames points)

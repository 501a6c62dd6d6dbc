cutcp_module(jobs
  SOURCES frame_loop.cpp frame_selection.cpp frames_job.cpp input.cpp job_profile.cpp map_job.cpp
    outputs.cpp point_targets.cpp points_job.cpp points_table.cpp preparation.cpp selected_atoms.cpp
    setup.cpp statistics_files.cpp
  HEADERS frames_job job map_job points_job preparation
  USES analysis checks formats frames points)

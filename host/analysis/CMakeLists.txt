cutcp_module(analysis
  SOURCES center.cpp contributions.cpp excluded_points.cpp plane_weights.cpp profile.cpp
  HEADERS center contributions profile
  USES points solver)

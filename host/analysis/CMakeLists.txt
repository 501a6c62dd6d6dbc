cutcp_module(analysis
  SOURCES center.cpp contributions.cpp joining.cpp profile.cpp
  HEADERS center contributions profile
  USES formats points)

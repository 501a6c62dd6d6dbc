cutcp_module(analysis
  SOURCES center.cpp contributions.cpp joining.cpp leave_out.cpp profile.cpp
  HEADERS center contributions leave_out profile
  USES checks formats points)

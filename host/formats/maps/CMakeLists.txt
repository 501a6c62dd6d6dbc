cutcp_module(maps
  SOURCES dat.cpp dx_and_cube.cpp map_file.cpp mrc.cpp npy.cpp png.cpp units.cpp
  HEADERS map_file
  USES model picture text)

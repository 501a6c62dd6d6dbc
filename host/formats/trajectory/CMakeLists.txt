cutcp_module(trajectory
  SOURCES amber.cpp binary_file.cpp dcd.cpp frame_reader.cpp frame_source.cpp joins.cpp
    netcdf_classic.cpp text_frames.cpp trajectory_file.cpp trr.cpp xtc.cpp
  HEADERS trajectory
  USES topology)

# -DCMAKE_REQUIRE_FIND_PACKAGE_netCDF=ON makes its absence an error.
option(CUTCP_NETCDF "Read NetCDF-4 (HDF5) with netCDF's library, if it is found" ON)
if(CUTCP_NETCDF AND NOT WIN32)
  find_package(netCDF CONFIG QUIET)
endif()
if(netCDF_FOUND)
  # The library is loaded by name when a file needs it, and is not linked.
  target_sources(cutcp_trajectory PRIVATE netcdf_hdf5.cpp)
  target_include_directories(cutcp_trajectory SYSTEM PRIVATE
    $<TARGET_PROPERTY:netCDF::netcdf,INTERFACE_INCLUDE_DIRECTORIES>)
  target_compile_definitions(cutcp_trajectory PRIVATE
    CUTCP_NETCDF_LIBRARY="$<TARGET_SONAME_FILE_NAME:netCDF::netcdf>")
else()
  message(STATUS "Building without netCDF's library: NetCDF-4 (HDF5) files cannot be read")
endif()
target_compile_definitions(cutcp_trajectory PRIVATE CUTCP_WITH_NETCDF=$<BOOL:${netCDF_FOUND}>)

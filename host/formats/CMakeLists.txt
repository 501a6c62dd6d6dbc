find_package(FastFloat REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

cutcp_module(formats
  SOURCES
    text_output.cpp
    elements.cpp line_reader.cpp pqr.cpp pqr_reader.cpp pqr_record.cpp pqr_writer.cpp
    plain_atom.cpp shift_guard.cpp trajectory.cpp
    map_encoder.cpp map_file.cpp text_map_encoder.cpp units.cpp
    cube_encoder.cpp dat_encoder.cpp dx_encoder.cpp mrc_encoder.cpp npy_encoder.cpp png_encoder.cpp
    canvas.cpp font.cpp slice_picture.cpp
  HEADERS map_file pqr trajectory
  USES model
  LIBRARIES PNG::PNG ZLIB::ZLIB)
target_link_libraries(cutcp_formats PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float>)

# -Dchemfiles_ROOT=PREFIX finds it in a conda environment, and takes nothing else from there.
# -DCMAKE_REQUIRE_FIND_PACKAGE_chemfiles=ON makes its absence an error.
option(CUTCP_CHEMFILES "Read binary trajectories with chemfiles, if it is found" ON)
if(CUTCP_CHEMFILES)
  find_package(chemfiles 0.10 CONFIG QUIET)
endif()
if(chemfiles_FOUND)
  message(STATUS "Found chemfiles: ${chemfiles_DIR}")
  target_sources(cutcp_formats PRIVATE chemfiles_source.cpp frame_walker.cpp)
  # chemfiles specialises a template of fmt, which must happen before any other file uses it.
  set_source_files_properties(chemfiles_source.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(cutcp_formats PUBLIC chemfiles)
else()
  message(STATUS "Building without chemfiles: frames can come from PQR files only")
endif()
target_compile_definitions(cutcp_formats PUBLIC CUTCP_WITH_CHEMFILES=$<BOOL:${chemfiles_FOUND}>)

find_package(FastFloat REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)

cutcp_module(formats
  SOURCES
    output_file.cpp text_output.cpp
    elements.cpp line_reader.cpp pqr.cpp pqr_reader.cpp pqr_record.cpp pqr_writer.cpp
    shift_guard.cpp
    map_encoder.cpp map_file.cpp text_map_encoder.cpp units.cpp
    cube_encoder.cpp dat_encoder.cpp dx_encoder.cpp mrc_encoder.cpp npy_encoder.cpp png_encoder.cpp
    canvas.cpp font.cpp slice_picture.cpp
  USES model
  LIBRARIES PNG::PNG ZLIB::ZLIB)
target_link_libraries(cutcp_formats PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float>)

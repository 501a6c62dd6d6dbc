cutcp_module(picture
  SOURCES axes.cpp canvas.cpp curve_picture.cpp slice_picture.cpp
  USES support
  LIBRARIES PNG::PNG)

find_package(PNG REQUIRED)

cutcp_module(picture SOURCES canvas.cpp slice_picture.cpp USES support LIBRARIES PNG::PNG)

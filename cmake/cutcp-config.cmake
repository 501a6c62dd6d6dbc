# Read by find_package(cutcp). The library is shared and its headers need only the standard
# library, so there is nothing else to find.
include(${CMAKE_CURRENT_LIST_DIR}/cutcp-targets.cmake)

add_subdirectory(records)
add_subdirectory(compare)
add_subdirectory(measure)

foreach(module records compare report measure)
  add_subdirectory(${module})
endforeach()

foreach(module text pqr topology table trajectory picture maps)
  add_subdirectory(${module})
endforeach()

# A module that uses `formats` uses all of them.
add_library(cutcp_formats INTERFACE)
foreach(module cutcp_table cutcp_trajectory cutcp_maps)
  target_link_libraries(cutcp_formats INTERFACE ${module})
  get_target_property(headers ${module} CUTCP_MAY_INCLUDE)
  set_property(TARGET cutcp_formats APPEND PROPERTY CUTCP_MAY_INCLUDE ${headers})
endforeach()

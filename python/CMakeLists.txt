# The package's compiled parts lie side by side in its folder: the module, the library and the
# program. `pip install` comes here through pyproject.toml.
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(cutcp_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS
  atoms.cpp calls.cpp core.cpp readers.cpp settings.cpp solvers.cpp)
cutcp_compile_settings(cutcp_python)
target_link_libraries(cutcp_python PRIVATE cutcp::bench)
set_target_properties(cutcp_python PROPERTIES OUTPUT_NAME _core)
# nanobind's own files are not made to be compiled as one unit.
foreach(library nanobind-static nanobind-static-abi3)
  if(TARGET ${library})
    set_target_properties(${library} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  endif()
endforeach()

set(parts cutcp_python cutcp_program)
if(CUTCP_PORTABLE)
  cutcp_make_portable(cutcp_python)
  install(DIRECTORY ${CUTCP_LICENCES}/ DESTINATION cutcp/licences COMPONENT python EXCLUDE_FROM_ALL)
else()
  set_property(TARGET ${parts} APPEND PROPERTY INSTALL_RPATH ${CUTCP_ORIGIN})
  list(APPEND parts cutcp)
endif()
if(SKBUILD)
  # A wheel cannot hold links, and would hold the library once for each of its names.
  set_property(TARGET cutcp PROPERTY VERSION)
  set_property(TARGET cutcp PROPERTY SOVERSION)
endif()
install(TARGETS ${parts}
  LIBRARY DESTINATION cutcp COMPONENT python EXCLUDE_FROM_ALL NAMELINK_SKIP
  RUNTIME DESTINATION cutcp COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY cutcp DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)

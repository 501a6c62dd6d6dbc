# The shared library behind include/cutcp, made of all the modules so far. It reuses their object
# files, so nothing is compiled twice, and it keeps their dependencies to itself.
if(CUTCP_PORTABLE)
  add_library(cutcp STATIC)
else()
  add_library(cutcp SHARED)
endif()
add_library(cutcp::cutcp ALIAS cutcp)

get_property(modules GLOBAL PROPERTY CUTCP_MODULES)
foreach(module IN LISTS modules)
  target_sources(cutcp PRIVATE $<TARGET_OBJECTS:${module}>)
  target_link_libraries(cutcp PRIVATE ${module})
endforeach()

target_compile_features(cutcp PUBLIC cxx_std_20)
target_include_directories(cutcp PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
if(NOT WIN32 AND NOT APPLE AND NOT CUTCP_PORTABLE)
  target_link_options(cutcp PRIVATE LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
endif()
# The public structs are passed by value, and a minor release may add fields to them.
set_target_properties(cutcp PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# The benchmark drives the solver's private parts, so its code lies in the same file. Its target
# exists only in a build that has it.
if(CUTCP_BENCH)
  add_library(cutcp_bench INTERFACE)
  add_library(cutcp::bench ALIAS cutcp_bench)
  target_link_libraries(cutcp_bench INTERFACE cutcp)
  set_target_properties(cutcp_bench PROPERTIES EXPORT_NAME bench)
endif()

# A portable file keeps its C++ library to itself, so a driver can load the newer one that it needs.
# conda's compiler adds its own folder to the search path, which no other machine has.
function(cutcp_make_portable target)
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:--exclude-libs,ALL)
  add_custom_command(TARGET ${target} POST_BUILD
    COMMAND patchelf --remove-rpath $<TARGET_FILE:${target}> VERBATIM)
endfunction()

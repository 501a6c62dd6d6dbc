# Each folder of host/ is a module: a static library that names the modules it may use.

# The settings that all of the project's code is compiled with.
function(cutcp_compile_settings target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/host)
  # Without contraction, workloads and bins have the same bits on every processor.
  if(MSVC)
    target_compile_options(${target} PRIVATE /utf-8 /fp:precise /bigobj)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
      -ffp-contract=off -fno-math-errno $<$<BOOL:${CUTCP_WERROR}>:-Werror>)
    # GCC takes the files that a unity build includes for headers.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX WIN32_LEAN_AND_MEAN)
  endif()
  # Newer releases of fmt declare fmt::format in <fmt/core.h> only on request.
  if(fmt_VERSION VERSION_GREATER_EQUAL 12)
    target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  endif()
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# On Windows, a program asks for UTF-8 in its arguments and paths, and expands wildcards itself.
function(cutcp_program_settings target)
  cutcp_compile_settings(${target})
  if(MSVC)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/windows.manifest)
    target_link_options(${target} PRIVATE setargv.obj)
  elseif(WIN32)
    set(resources ${CMAKE_CURRENT_BINARY_DIR}/manifest.rc)
    file(CONFIGURE OUTPUT ${resources} CONTENT "1 24 \"${PROJECT_SOURCE_DIR}/cmake/windows.manifest\"\n")
    target_sources(${target} PRIVATE ${resources})
    target_link_libraries(${target} PRIVATE -l:CRT_glob.o)
  endif()
endfunction()

# cutcp_module(NAME SOURCES ... [HEADERS header...] [USES module...] [LIBRARIES target...])
#
# HEADERS are those of include/cutcp that it implements, without their extension. The build fails if
# a file of its folder includes a header that is neither its own nor that of a module it uses.
function(cutcp_module name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;HEADERS;USES;LIBRARIES")
  list(TRANSFORM ARG_USES PREPEND cutcp_)
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/host ${CMAKE_CURRENT_SOURCE_DIR})
  list(TRANSFORM ARG_HEADERS REPLACE ".+" "cutcp/\\0.hpp")
  set(allowed "${folder}/[a-z0-9_]+.hpp" ${ARG_HEADERS})
  foreach(module IN LISTS ARG_USES)
    get_target_property(theirs ${module} CUTCP_MAY_INCLUDE)
    list(APPEND allowed ${theirs})
  endforeach()
  list(REMOVE_DUPLICATES allowed)
  list(JOIN allowed "," patterns)

  file(GLOB files CONFIGURE_DEPENDS *.cpp *.hpp)
  set(check ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
  add_custom_command(OUTPUT includes.checked
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DALLOWED=${patterns} -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch includes.checked
    DEPENDS ${files} ${check}
    COMMENT "Checking the includes of ${folder}"
    VERBATIM)

  add_library(cutcp_${name} STATIC ${ARG_SOURCES} includes.checked)
  cutcp_compile_settings(cutcp_${name})
  target_compile_definitions(cutcp_${name} PRIVATE CUTCP_BUILDING)
  target_link_libraries(cutcp_${name} PUBLIC ${ARG_USES} ${ARG_LIBRARIES})
  set_target_properties(cutcp_${name} PROPERTIES CUTCP_MAY_INCLUDE "${allowed}")
  set_property(GLOBAL APPEND PROPERTY CUTCP_MODULES cutcp_${name})
endfunction()

# Each folder of host/ is a module: a static library that names the modules it may use.

# The settings that all of the project's code is compiled with.
function(cutcp_compile_settings target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/host)
  # Without contraction, workloads and bins have the same bits on every processor.
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    -ffp-contract=off -fno-math-errno $<$<BOOL:${CUTCP_WERROR}>:-Werror>)
  # Newer releases of fmt declare fmt::format in <fmt/core.h> only on request.
  if(fmt_VERSION VERSION_GREATER_EQUAL 12)
    target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  endif()
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF POSITION_INDEPENDENT_CODE ON)
endfunction()

# cutcp_module(NAME SOURCES ... [USES module...] [LIBRARIES target...])
function(cutcp_module name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;USES;LIBRARIES")
  list(TRANSFORM ARG_USES PREPEND cutcp_)
  add_library(cutcp_${name} STATIC ${ARG_SOURCES})
  cutcp_compile_settings(cutcp_${name})
  target_link_libraries(cutcp_${name} PUBLIC ${ARG_USES} ${ARG_LIBRARIES})
endfunction()

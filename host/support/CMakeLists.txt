# A file NAME_posix.cpp or NAME_windows.cpp is built only for that kind of system.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "_posix.cpp$")
else()
  list(FILTER sources EXCLUDE REGEX "_windows.cpp$")
endif()

cutcp_module(support
  SOURCES ${sources}
  HEADERS callbacks error export internal/steps internal/warnings threads
  LIBRARIES $<IF:$<BOOL:${CUTCP_PORTABLE}>,fmt::fmt-header-only,fmt::fmt> Threads::Threads ${CMAKE_DL_LIBS})
target_link_libraries(cutcp_support PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float>)

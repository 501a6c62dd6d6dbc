cmake_minimum_required(VERSION 3.22)
project(potential LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(cutcp GIT_REPOSITORY ${CUTCP_URL} GIT_TAG ${CUTCP_COMMIT})
FetchContent_MakeAvailable(cutcp)

add_executable(potential main.cpp)
target_link_libraries(potential PRIVATE cutcp::cutcp)

# A project of its own, so that it can be built against any installed release.
cmake_minimum_required(VERSION 3.22)
project(cutcp_calls LANGUAGES CXX)

find_package(cutcp REQUIRED)
add_executable(calls calls.cpp)
target_link_libraries(calls PRIVATE cutcp::bench)

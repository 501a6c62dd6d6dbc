cmake_minimum_required(VERSION 3.22)
project(potential LANGUAGES CXX)

find_package(cutcp 2.0 REQUIRED)

add_executable(potential main.cpp)
target_link_libraries(potential PRIVATE cutcp::cutcp)

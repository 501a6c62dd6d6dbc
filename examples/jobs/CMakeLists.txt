cmake_minimum_required(VERSION 3.22)
project(jobs LANGUAGES CXX)

find_package(cutcp 2.0 REQUIRED)

add_executable(jobs main.cpp)
target_link_libraries(jobs PRIVATE cutcp::bench)

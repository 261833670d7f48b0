# A project of its own, built against an installed libgclog.
cmake_minimum_required(VERSION 3.20)
project(longest_pause C)

find_package(gclog REQUIRED)

add_executable(longest_pause longest_pause.c)
target_link_libraries(longest_pause PRIVATE gclog::gclog)

add_executable(longest_pause_static longest_pause.c)
target_link_libraries(longest_pause_static PRIVATE gclog::static)

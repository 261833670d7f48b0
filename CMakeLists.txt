cmake_minimum_required(VERSION 3.20)
project(gclog VERSION 0.1.0 DESCRIPTION "A toolkit for JVM garbage collection logs" LANGUAGES C)

option(GCLOG_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GCLOG_STRICT "Treat warnings in the source as errors" OFF)
option(GCLOG_TESTS "Build the tests" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)

if(GCLOG_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

set(GCLOG_WARNINGS -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wno-format-nonliteral -Wno-missing-field-initializers
                   -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual -Wvla)
if(GCLOG_STRICT)
  list(APPEND GCLOG_WARNINGS -Werror)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=3.38)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.13)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive zlib)

include(tools/cmake/embed.cmake)
add_subdirectory(libgclog)
add_subdirectory(tools)
if(GCLOG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

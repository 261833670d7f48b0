cmake_minimum_required(VERSION 3.20)
project(gclog VERSION 0.2.0 DESCRIPTION "A toolkit for JVM garbage collection logs" LANGUAGES C)

option(GCLOG_FUZZ "Build the libFuzzer target; needs Clang, GCLOG_SANITIZE and GCLOG_TESTS" OFF)
option(GCLOG_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GCLOG_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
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
# Each column of each row is a call into SQLite.
add_compile_options(-fno-plt)

if(GCLOG_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(GCLOG_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread -g)
  add_link_options(-fsanitize=thread)
endif()
if(GCLOG_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  # Still above any input of the fuzzer's, and far less memory for ASan to prepare for each.
  add_compile_definitions(MAX_LINE_BYTES=32768UL)
endif()

set(GCLOG_WARNINGS -Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wstrict-prototypes
                   -Wmissing-prototypes -Wcast-qual -Wvla -Wno-format-nonliteral
                   -Wno-missing-field-initializers)
if(GCLOG_STRICT)
  list(APPEND GCLOG_WARNINGS -Werror)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
set(oldest_sqlite 3.38)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3>=${oldest_sqlite})
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.13)
pkg_check_modules(ARCHIVE REQUIRED IMPORTED_TARGET libarchive zlib)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(LIBEVENT REQUIRED IMPORTED_TARGET libevent_extra>=2.1 libevent_core)
# It has no pkg-config file.
find_library(CSV_LIBRARY csv REQUIRED)
# What a program that is linked with -static needs after libgclog.
set(GCLOG_STATIC_LDFLAGS ${EXPAT_STATIC_LDFLAGS} ${PCRE2_STATIC_LDFLAGS} ${SQLITE_STATIC_LDFLAGS}
                         ${JANSSON_STATIC_LDFLAGS} ${ARCHIVE_STATIC_LDFLAGS} -lcsv -pthread -lm)

include(GNUInstallDirs)
include(tools/cmake/embed.cmake)
add_subdirectory(libgclog)
add_subdirectory(tools)
if(GCLOG_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(tools/cmake/package.cmake)

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ../libgclog/src)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               GCLOG_BINARY="$<TARGET_FILE:gclog>")
target_link_libraries(test_support PUBLIC gclog_objects PkgConfig::CMOCKA)

# Each FOLDER/test_NAME.c is one cmocka program, built as test_FOLDER_NAME.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(program ${programs})
  string(REGEX REPLACE "(.*)/test_(.*)\\.c" "test_\\1_\\2" name ${program})
  add_executable(${name} ${program})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE test_support)
  add_dependencies(${name} gclog)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

add_test(NAME docs_examples COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/docs/examples)
set_tests_properties(docs_examples PROPERTIES ENVIRONMENT GCLOG=$<TARGET_FILE:gclog>)

# Programs that load the extension: one shares the library's SQLite, and one has its own.
find_library(SQLITE_ARCHIVE libsqlite3.a HINTS ${SQLITE_LIBRARY_DIRS} REQUIRED)
set(extension_file GCLOG_EXTENSION_FILE="$<TARGET_FILE:gclog_extension>")
foreach(host shared_host static_host)
  add_executable(${host} extension/host.c)
  set_target_properties(${host} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_definitions(${host} PRIVATE ${extension_file})
  add_dependencies(${host} gclog_extension)
endforeach()
target_link_libraries(shared_host PRIVATE PkgConfig::SQLITE)
target_link_libraries(static_host PRIVATE ${SQLITE_ARCHIVE} Threads::Threads ${CMAKE_DL_LIBS} m)
foreach(name test_extension_functions test_extension_hosts test_faults_crowd)
  target_compile_definitions(${name} PRIVATE ${extension_file}
                             SHARED_HOST="$<TARGET_FILE:shared_host>"
                             STATIC_HOST="$<TARGET_FILE:static_host>")
  add_dependencies(${name} shared_host static_host)
endforeach()

# For the page's tests, which Node.js runs.
add_executable(print_figures html/print_figures.c)
set_target_properties(print_figures PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(print_figures PRIVATE gclog_commands gclog_objects)

# Ordinary programs cannot load a sanitized library.
if(NOT GCLOG_SANITIZE)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/try-package ${PROJECT_BINARY_DIR}
                                ${CMAKE_INSTALL_LIBDIR})
  set_tests_properties(install PROPERTIES ENVIRONMENT "CMAKE_GENERATOR=${CMAKE_GENERATOR}")
endif()

target_sources(test_faults_allocations PRIVATE faults/failing_malloc.c)
target_sources(test_faults_allocations PRIVATE $<TARGET_OBJECTS:gclog_commands>)
target_include_directories(test_faults_allocations PRIVATE ../tools/cli)
target_link_libraries(test_faults_allocations PRIVATE PkgConfig::UTF8PROC PkgConfig::LIBEVENT)

target_sources(test_fuzz_replay PRIVATE fuzz/target.c)
if(GCLOG_FUZZ)
  add_executable(fuzz fuzz/target.c)
  target_link_libraries(fuzz PRIVATE gclog_objects)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()

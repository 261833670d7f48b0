# The commands without main(), as the manual is written from their tables too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.c)
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/cli/main.c)
add_library(gclog_commands OBJECT ${sources})
target_include_directories(gclog_commands PUBLIC cli)
target_compile_options(gclog_commands PUBLIC ${GCLOG_WARNINGS})
target_link_libraries(gclog_commands PUBLIC gclog_objects PkgConfig::UTF8PROC PkgConfig::LIBEVENT)
include(cli/html/page.cmake)

add_executable(gclog cli/main.c)
target_link_libraries(gclog PRIVATE gclog_commands gclog_objects)
install(TARGETS gclog)

# The same objects as static/gclog, which needs no other file. tools/build-static builds it.
add_executable(gclog_standalone EXCLUDE_FROM_ALL cli/main.c $<TARGET_OBJECTS:gclog_commands>
                                $<TARGET_OBJECTS:gclog_objects>)
set_target_properties(gclog_standalone PROPERTIES
                      OUTPUT_NAME gclog RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/static)
target_include_directories(gclog_standalone PRIVATE cli ../libgclog/include)
target_link_libraries(gclog_standalone PRIVATE ${UTF8PROC_STATIC_LDFLAGS} ${LIBEVENT_STATIC_LDFLAGS}
                                               ${GCLOG_STATIC_LDFLAGS})
target_link_options(gclog_standalone PRIVATE -static-pie -s)

file(GLOB sources CONFIGURE_DEPENDS extension/*.c)
add_library(gclog_extension MODULE ${sources} ../libgclog/src/store/percentile.c)
set_target_properties(gclog_extension PROPERTIES PREFIX "" OUTPUT_NAME gclog)
target_include_directories(gclog_extension PRIVATE ../libgclog/src ${SQLITE_INCLUDE_DIRS})
target_compile_definitions(gclog_extension PRIVATE GCLOG_EXTENSION)
target_compile_options(gclog_extension PRIVATE ${GCLOG_WARNINGS})
target_link_libraries(gclog_extension PRIVATE gclog_static)
target_link_options(gclog_extension PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
install(TARGETS gclog_extension DESTINATION ${CMAKE_INSTALL_LIBDIR})

file(GLOB sources CONFIGURE_DEPENDS manual/*.c)
add_executable(write_manual ${sources})
set_target_properties(write_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(write_manual PRIVATE gclog_commands gclog_objects)
add_custom_command(OUTPUT gclog.1 gclog.bash gclog.zsh
                   COMMAND write_manual gclog.1 gclog.bash gclog.zsh DEPENDS write_manual)
add_custom_target(manual ALL DEPENDS gclog.1 gclog.bash gclog.zsh)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gclog.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gclog.bash RENAME gclog
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/gclog.zsh RENAME _gclog
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)

# Compiled once, for both libraries, the command, the extension and the tests.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(gclog_objects OBJECT ${sources})
target_include_directories(gclog_objects PUBLIC include PRIVATE src)
target_compile_definitions(gclog_objects PRIVATE GCLOG_VERSION="${PROJECT_VERSION}")
target_compile_options(gclog_objects PRIVATE ${GCLOG_WARNINGS} -fno-semantic-interposition)
set(dependencies PkgConfig::PCRE2 PkgConfig::SQLITE PkgConfig::JANSSON PkgConfig::ARCHIVE
                 PkgConfig::EXPAT ${CSV_LIBRARY} Threads::Threads m)
target_link_libraries(gclog_objects PUBLIC ${dependencies})

# src/store/schema.sql becomes the symbol schema_sql, and so on.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS src/*.sql)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  gclog_embed(gclog_objects ${name}_sql ${script})
endforeach()
include(src/store/views.cmake)
gclog_embed(gclog_objects flag_table_txt src/jvm/flags/flag_table.txt)

add_library(gclog_shared SHARED $<TARGET_OBJECTS:gclog_objects>)
target_link_libraries(gclog_shared PRIVATE ${dependencies})
# A minor version may change the layouts. tests/abi/check sees to it that nothing else does.
set_target_properties(gclog_shared PROPERTIES EXPORT_NAME gclog VERSION ${PROJECT_VERSION}
                                              SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Hidden symbols would still clash in an archive. Within one object they can be made local.
add_custom_command(
  OUTPUT gclog.o
  COMMAND ${CMAKE_LINKER} -r -o gclog.o $<TARGET_OBJECTS:gclog_objects>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden gclog.o
  DEPENDS gclog_objects $<TARGET_OBJECTS:gclog_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(gclog_static STATIC gclog.o)
target_include_directories(gclog_static INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(gclog_static INTERFACE ${PCRE2_LDFLAGS} ${SQLITE_LDFLAGS} ${JANSSON_LDFLAGS}
                                             ${ARCHIVE_LDFLAGS} ${EXPAT_LDFLAGS} csv -pthread m)
set_target_properties(gclog_static PROPERTIES EXPORT_NAME static LINKER_LANGUAGE C)

set_target_properties(gclog_shared gclog_static PROPERTIES OUTPUT_NAME gclog)
install(TARGETS gclog_shared gclog_static EXPORT gclog
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/gclog TYPE INCLUDE)

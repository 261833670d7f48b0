file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
add_library(gclog_static STATIC ${sources})
set_target_properties(gclog_static PROPERTIES OUTPUT_NAME gclog)
target_include_directories(gclog_static PUBLIC include PRIVATE src)
target_compile_definitions(gclog_static PRIVATE GCLOG_VERSION="${PROJECT_VERSION}")
target_compile_options(gclog_static PRIVATE ${GCLOG_WARNINGS})
target_link_libraries(gclog_static PUBLIC PkgConfig::PCRE2 PkgConfig::SQLITE PkgConfig::JANSSON
                                          PkgConfig::ARCHIVE Threads::Threads m)

# src/store/schema.sql becomes the symbol schema_sql, and so on.
file(GLOB_RECURSE scripts CONFIGURE_DEPENDS src/*.sql)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  gclog_embed(gclog_static ${name}_sql ${script})
endforeach()
gclog_embed(gclog_static jvm_options_txt src/collector/jvm_options.txt)

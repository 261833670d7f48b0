# What lets other builds find the installed library, and the Debian package.
include(CMakePackageConfigHelpers)
set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/gclog)
install(EXPORT gclog NAMESPACE gclog:: FILE gclogConfig.cmake DESTINATION ${config_dir})
write_basic_package_version_file(gclogConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/gclogConfigVersion.cmake DESTINATION ${config_dir})

# Paths are relative to the file, so that `cmake --install --prefix` gives a right one too.
file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
string(JOIN " " private_libs ${GCLOG_STATIC_LDFLAGS})
configure_file(tools/cmake/gclog.pc.in gclog.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/gclog.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY tools/monitoring DESTINATION ${CMAKE_INSTALL_DATADIR}/gclog)
install(DIRECTORY docs TYPE DOC OPTIONAL)
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
file(READ LICENSE own_licence)
file(READ tools/cli/html/vendor/uplot/LICENSE uplot_licence)
file(WRITE ${PROJECT_BINARY_DIR}/copyright
     "${own_licence}\nThe gclog command embeds uPlot, under this licence:\n\n${uplot_licence}")
install(FILES ${PROJECT_BINARY_DIR}/copyright TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The gclog authors")
set(CPACK_PACKAGE_DESCRIPTION "Tells from a GC log whether the JVM leaks and how long it has left.
Holds the gclog command, its SQLite extension, and libgclog with its headers.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The SQL needs a newer SQLite than the symbols show.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libsqlite3-0 (>= ${oldest_sqlite})")
file(WRITE ${PROJECT_BINARY_DIR}/triggers "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "sqlite3, bash-completion")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian.cmake)
include(CPack)

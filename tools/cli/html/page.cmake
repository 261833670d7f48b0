# Embeds the HTML report's files in gclog_commands. Included from tools/CMakeLists.txt.
set(page ${CMAKE_CURRENT_LIST_DIR}/page)
set(uplot ${CMAKE_CURRENT_LIST_DIR}/vendor/uplot)

# Joins files end to end, and embeds the whole.
function(embed_joined symbol)
  set(joined ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.txt)
  add_custom_command(OUTPUT ${joined} COMMAND ${CMAKE_COMMAND} -E cat ${ARGN} > ${joined}
                     DEPENDS ${ARGN} VERBATIM)
  gclog_embed(gclog_commands ${symbol} ${joined})
endfunction()

file(GLOB_RECURSE page_modules CONFIGURE_DEPENDS ${page}/*.js)
set(page_script ${CMAKE_CURRENT_BINARY_DIR}/page_modules.js)
add_custom_command(
  OUTPUT ${page_script}
  COMMAND ${CMAKE_COMMAND} -DENTRY=${page}/scripts/page_main.js -DOUTPUT=${page_script}
          -P ${CMAKE_CURRENT_LIST_DIR}/join_modules.cmake
  DEPENDS ${page_modules} ${CMAKE_CURRENT_LIST_DIR}/join_modules.cmake
  VERBATIM)

file(GLOB page_styles CONFIGURE_DEPENDS ${page}/styles/*.css)
embed_joined(page_js ${uplot}/uPlot.iife.min.js ${page_script})
embed_joined(page_css ${uplot}/uPlot.min.css ${page_styles})
gclog_embed(gclog_commands page_html ${page}/page.html)
gclog_embed(gclog_commands uplot_license ${uplot}/LICENSE)

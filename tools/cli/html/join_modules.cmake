# cmake -DENTRY=main.js -DOUTPUT=joined.js -P join_modules.cmake
#
# Joins an ES module and all that it imports into one script, so that building needs no Node.js.
# Each module keeps its own scope, and follows those that it imports. eslint.config.js keeps the
# sources to the forms that this knows: named imports, and exported declarations.
cmake_minimum_required(VERSION 3.20)
get_filename_component(root ${ENTRY} DIRECTORY)

# `importers` are the modules that are waiting for this one.
function(join_module name importers)
  get_property(joined GLOBAL PROPERTY joined)
  if(name IN_LIST importers)
    message(FATAL_ERROR "${name} imports itself, through ${importers}")
  elseif(name IN_LIST joined)
    return()
  endif()

  file(READ ${root}/${name} source)
  cmake_path(GET name PARENT_PATH folder)
  while(source MATCHES "\nimport ({[^}]*}) from \"([^\"]+)\"")
    set(statement "${CMAKE_MATCH_0}")
    cmake_path(APPEND folder ${CMAKE_MATCH_2} OUTPUT_VARIABLE imported)
    cmake_path(NORMAL_PATH imported)
    string(REPLACE " as " ": " names "${CMAKE_MATCH_1}")
    join_module(${imported} "${importers};${name}")
    string(REPLACE "${statement}" "\nconst ${names} = modules[\"${imported}\"]" source "${source}")
  endwhile()

  string(REGEX MATCHALL "\nexport (async function|function|class|const) [A-Za-z0-9_]+" exports
               "${source}")
  list(TRANSFORM exports REPLACE ".* " "")
  list(JOIN exports ", " exports)
  string(REPLACE "\nexport " "\n" source "${source}")
  # Every report would carry the types.
  string(REGEX REPLACE " */\\*\\*([^*]|\\*[^/])*\\*/\n?" "" source "${source}")
  file(APPEND ${OUTPUT} "modules[\"${name}\"] = (() => {\n${source}return { ${exports} };\n})();\n")
  set_property(GLOBAL APPEND PROPERTY joined ${name})
endfunction()

file(WRITE ${OUTPUT} "const modules = {};\n")
get_filename_component(entry ${ENTRY} NAME)
join_module(${entry} "")

# Compiles every ```cpp block of the README and the manual. CONTRIBUTING.md says how to write one.

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize") # most blocks are only compiled
  return()
endif()

# Adds <code> as the source of <target>, made by `add_<kind>(<target> <options>)`.
function(add_docs_target kind target code)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${target}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "@code@" @ONLY)
  cmake_language(CALL add_${kind} ${target} ${ARGN} "${source}")
  heddle_kernels(${target})
  if(code MATCHES "<heddle/mpi")
    target_link_libraries(${target} PRIVATE heddle::mpi)
  endif()
  # A fragment declares things for the reader's sake, and nothing here is timed.
  target_compile_options(${target} PRIVATE -w -O0)
endfunction()

# Adds a page's programs as tests, and its other blocks to `includes` and `fragments`.
function(add_docs_page page)
  cmake_path(GET page STEM name)
  file(READ "${page}" rest)
  set(rest "\n${rest}")
  set(line 0)
  string(MAKE_C_IDENTIFIER "${name}" prefix)

  while(rest MATCHES "\n *```cpp\n")
    string(FIND "${rest}" "${CMAKE_MATCH_0}" start)
    string(LENGTH "${CMAKE_MATCH_0}" fence)
    math(EXPR start "${start} + ${fence}")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${start} -1 rest)
    string(REGEX REPLACE "[^\n]" "" newlines "${before}")
    string(LENGTH "${newlines}" count)
    math(EXPR line "${line} + ${count}")
    string(FIND "${rest}" "```" end)
    string(SUBSTRING "${rest}" 0 ${end} code)
    set(code "#line ${line} \"${page}\"\n${code}")

    if(code MATCHES "int main\\(")
      add_docs_target(executable docs_${name}_${line} "${code}")
      add_test(NAME docs.${name}.line_${line} COMMAND docs_${name}_${line})
    else()
      string(REGEX MATCHALL "#include [^\n]*\n" found "${code}")
      string(JOIN "" includes "${includes}" ${found})
      string(REGEX REPLACE "#include [^\n]*" "" code "${code}")
      # The inner scope lets a fragment declare a `q` of its own.
      string(APPEND fragments "void ${prefix}_line_${line}(hd::queue q) {{\n${code}}}\n")
    endif()
  endwhile()

  set(includes "${includes}" PARENT_SCOPE)
  set(fragments "${fragments}" PARENT_SCOPE)
endfunction()

file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
if(NOT TARGET heddle::mpi)
  list(FILTER pages EXCLUDE REGEX "/mpi\\.md$")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(includes "#include \"${CMAKE_CURRENT_SOURCE_DIR}/prelude.hpp\"\n")
set(fragments "")
foreach(page IN LISTS pages)
  add_docs_page("${page}")
endforeach()
add_docs_target(library docs_fragments "${includes}${fragments}" OBJECT)

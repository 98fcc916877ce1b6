# Most of a short file's compile time goes on its headers, so a folder's sources are compiled as one file. They then
# share one unnamed namespace. -DCMAKE_UNITY_BUILD=OFF compiles each by itself.

# heddle_compile_by_folder(<target>). A source stays out if it has options or a UNITY_GROUP of its own.
function(heddle_compile_by_folder target)
  if(DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_UNITY_BUILD)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR "${source}" is_generated)
    get_source_file_property(group "${source}" UNITY_GROUP)
    if(NOT group AND NOT is_generated)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder)
      string(MAKE_C_IDENTIFIER "${folder}" group)
      set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

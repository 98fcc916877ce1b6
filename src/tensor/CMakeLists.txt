# Generated kernels start with the text of these files, less their includes.
function(embed variable)
  set(all "")
  foreach(file IN LISTS ARGN)
    file(READ "${file}" text)
    string(APPEND all "${text}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  endforeach()
  string(REGEX REPLACE "#(include|pragma once)[^\n]*" "" all "${all}")
  set(${variable} "${all}" PARENT_SCOPE)
endfunction()
set(headers "${PROJECT_SOURCE_DIR}/include/heddle")
embed(element_source "${headers}/detail/tensor_ops.hpp" element.hpp "${headers}/launch/gpu_tree.hpp")
embed(kernel_source gpu/kernel.cuh)
configure_file(gpu/embedded.hpp.in "${PROJECT_BINARY_DIR}/generated/tensor/gpu/embedded.hpp" @ONLY)

target_sources(heddle PRIVATE gpu/launch.cpp gpu/source.cpp)
set_source_files_properties(gpu/source.cpp TARGET_DIRECTORY heddle
  PROPERTIES INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/generated")
# Nothing looks at errno or the floating-point flags, and both keep loops from being vectorised.
set_source_files_properties(host_loops.cpp TARGET_DIRECTORY heddle
  PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math;-ffp-contract=off")

add_subdirectory(kernels)

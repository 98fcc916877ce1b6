# Chooses the compiler for kernels. This is the one file that knows which there are.
#
# A target changes compiler through its CXX_COMPILER_LAUNCHER, not through CMake's CUDA language. A language
# can't be enabled on behalf of a parent project, belongs to a source rather than to a target, and loses every
# option that was meant for C++. With a launcher the sources stay C++ to CMake, and to clangd.

include("${CMAKE_CURRENT_LIST_DIR}/cuda.cmake")

# target_link_libraries would commit the target's owner to one of its two signatures.
function(_heddle_link target library what_dependents_get)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${what_dependents_get})
endfunction()

function(_heddle_use_kernel_compiler target)
  get_property(cuda GLOBAL PROPERTY HEDDLE_NVCC SET)
  if(cuda)
    _heddle_use_nvcc(${target})
  endif()
endfunction()

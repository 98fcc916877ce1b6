# Finds the vendors' toolchains, and chooses one of them for kernels.
#
# A target changes compiler through its CXX_COMPILER_LAUNCHER, not through CMake's CUDA language. A language
# can't be enabled on behalf of a parent project, belongs to a source rather than to a target, and loses every
# option that was meant for C++. With a launcher the sources stay C++ to CMake, and to clangd.
#
# Each <vendor>.cmake defines _heddle_use_<vendor>(target), and calls _heddle_found(<vendor>) if its toolchain
# is there. What it learns goes into global properties, which a parent project's calls can see too.

# target_link_libraries would commit the target's owner to one of its two signatures.
function(_heddle_link target library what_dependents_get)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${what_dependents_get})
endfunction()

# Compiles the target's C++ with `<launcher> [earlier launcher] <compiler> <options> -- <the C++ command>`.
function(_heddle_launch target launcher compiler)
  # An earlier launcher, such as ccache, now runs the vendor's compiler.
  get_property(earlier TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
  set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
    "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${launcher}-launcher" ${earlier} "${compiler}" ${ARGN} --)
  set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON CXX_SCAN_FOR_MODULES OFF)

  # Make rebuilds an object when its definitions change, but not when its launcher does.
  string(MD5 fingerprint "${compiler};${ARGN}")
  string(TOUPPER ${launcher} name)
  target_compile_definitions(${target} PRIVATE HEDDLE_${name}_OPTIONS_HASH=0x${fingerprint})
endfunction()

function(_heddle_found vendor)
  set_property(GLOBAL APPEND PROPERTY HEDDLE_VENDORS ${vendor})
endfunction()

# Sets <out> to the vendor that kernels are built for, or to nothing. HIP and SYCL are there only on request,
# so they come before CUDA.
function(_heddle_kernel_vendor out)
  get_property(vendors GLOBAL PROPERTY HEDDLE_VENDORS)
  if(NOT HEDDLE_KERNEL_BACKEND)
    list(POP_BACK vendors vendor)
  elseif(HEDDLE_KERNEL_BACKEND IN_LIST vendors)
    set(vendor ${HEDDLE_KERNEL_BACKEND})
  else()
    message(FATAL_ERROR "Heddle: HEDDLE_KERNEL_BACKEND is \"${HEDDLE_KERNEL_BACKEND}\", "
      "but this build's toolchains are \"${vendors}\".")
  endif()
  set(${out} "${vendor}" PARENT_SCOPE)
endfunction()

function(_heddle_use_kernel_compiler target)
  _heddle_kernel_vendor(vendor)
  if(vendor)
    cmake_language(CALL _heddle_use_${vendor} ${target})
  endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/cuda.cmake")
# An installed package asks for the toolchains that it has plug-ins for, unless its user says otherwise.
if(HEDDLE_HIP OR (heddle_HAS_HIP AND NOT DEFINED HEDDLE_HIP))
  include("${CMAKE_CURRENT_LIST_DIR}/hip.cmake")
endif()
if(HEDDLE_SYCL OR (heddle_HAS_SYCL AND NOT DEFINED HEDDLE_SYCL))
  include("${CMAKE_CURRENT_LIST_DIR}/sycl.cmake")
endif()

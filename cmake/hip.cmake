# Finds HIP, and builds a target's C++ sources with it: by clang for AMD's cards, or by nvcc for NVIDIA's.

# Sets <out> to HIP's version, such as 6.2.
function(_heddle_hip_version out)
  file(STRINGS "${HEDDLE_HIP_INCLUDE_DIR}/hip/hip_version.h" parts REGEX "define HIP_VERSION_(MAJOR|MINOR) ")
  list(TRANSFORM parts REPLACE "[^0-9]" "")
  list(JOIN parts . version)
  set(${out} ${version} PARENT_SCOPE)
endfunction()

# Sets <out> to the current cards that this release of HIP knows. AMD's code runs only on the card it is for.
function(_heddle_hip_current_cards out)
  _heddle_hip_version(version)
  set(cards gfx90a) # MI200
  if(version VERSION_GREATER_EQUAL 6)
    list(APPEND cards gfx942 gfx1030 gfx1100 gfx1101) # MI300, and the larger Radeons of RDNA 2 and 3
  endif()
  if(version VERSION_GREATER_EQUAL 6.4)
    list(APPEND cards gfx1200 gfx1201) # RDNA 4
  endif()
  if(version VERSION_GREATER_EQUAL 7)
    list(APPEND cards gfx950 gfx1151) # MI350 and Ryzen AI Max
  endif()
  set(${out} ${cards} PARENT_SCOPE)
endfunction()

# HIP's own package is left alone: it sets up the project's C++ compiler, and has nothing for NVIDIA.
function(_heddle_find_hip)
  set(HEDDLE_HIP_PLATFORM amd CACHE STRING "Whose cards HIP builds for: amd or nvidia")
  set(HEDDLE_HIP_FLAGS "" CACHE STRING "More options for HIP's compiler")
  set(roots ${ROCM_PATH} $ENV{ROCM_PATH} /opt/rocm)
  find_path(HEDDLE_HIP_INCLUDE_DIR hip/hip_runtime.h HINTS ${roots} PATH_SUFFIXES include)
  if(HEDDLE_HIP_INCLUDE_DIR)
    _heddle_hip_current_cards(current)
    set(HEDDLE_HIP_ARCHITECTURES "${current}" CACHE STRING "The AMD cards to build for")
  endif()
  get_property(vendors GLOBAL PROPERTY HEDDLE_VENDORS)

  if(HEDDLE_HIP_PLATFORM STREQUAL "amd")
    find_program(HEDDLE_HIP_COMPILER NAMES amdclang++ clang++-19 clang++ HINTS ${roots} PATH_SUFFIXES bin llvm/bin)
    find_library(HEDDLE_HIP_LIBRARY amdhip64 HINTS ${roots} PATH_SUFFIXES lib)
    find_path(HEDDLE_HIP_BITCODE_DIR ockl.bc HINTS ${roots} ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES}
      PATH_SUFFIXES amdgcn/bitcode lib/amdgcn/bitcode)
    find_path(HEDDLE_HIP_ROCPRIM_DIR rocprim/rocprim.hpp HINTS ${roots} PATH_SUFFIXES include)
    set(needed INCLUDE_DIR COMPILER LIBRARY BITCODE_DIR ROCPRIM_DIR)
    set(cards "AMD's ${HEDDLE_HIP_ARCHITECTURES}")
  elseif(HEDDLE_HIP_PLATFORM STREQUAL "nvidia")
    if(NOT cuda IN_LIST vendors)
      set(obstacle "HIP needs CUDA for NVIDIA's cards, and this build has none")
    endif()
    set(needed INCLUDE_DIR)
    set(cards "NVIDIA's cards")
  else()
    message(FATAL_ERROR "Heddle: HEDDLE_HIP_PLATFORM is \"${HEDDLE_HIP_PLATFORM}\". Write amd or nvidia.")
  endif()
  foreach(part IN LISTS needed)
    if(NOT HEDDLE_HIP_${part})
      set(obstacle "HEDDLE_HIP_${part} was not found (ROCM_PATH names an installation of HIP)")
      break()
    endif()
  endforeach()

  if(NOT DEFINED obstacle)
    _heddle_found(hip)
    string(CONCAT settings
      "set(HEDDLE_HIP_PLATFORM ${HEDDLE_HIP_PLATFORM} CACHE STRING \"Whose cards HIP builds for\")\n"
      "set(HEDDLE_HIP_ARCHITECTURES \"${HEDDLE_HIP_ARCHITECTURES}\" CACHE STRING \"The AMD cards to build for\")\n")
    set_property(GLOBAL APPEND_STRING PROPERTY HEDDLE_PACKAGE_SETTINGS "${settings}")
    message(STATUS "Heddle: kernels are built for the CPU and, by HIP, for ${cards}")
  elseif(HEDDLE_HIP)
    message(FATAL_ERROR "Heddle: HEDDLE_HIP is on, but ${obstacle}.")
  else()
    message(STATUS "Heddle: ${obstacle}, so kernels are not built for HIP")
  endif()
endfunction()

function(_heddle_use_hip_clang target)
  if(NOT HEDDLE_HIP_ARCHITECTURES)
    message(FATAL_ERROR "Heddle: HEDDLE_HIP_ARCHITECTURES is empty. Write, for example, \"gfx90a;gfx1030\".")
  endif()
  list(TRANSFORM HEDDLE_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE options)
  cmake_path(GET HEDDLE_HIP_INCLUDE_DIR PARENT_PATH root)
  list(APPEND options "--hip-path=${root}" "--rocm-device-lib-path=${HEDDLE_HIP_BITCODE_DIR}"
    --gpu-max-threads-per-block=1024) # no kernel has launch bounds, and a launch may ask for any block size
  _heddle_hip_version(version)
  if(version VERSION_LESS 6)
    list(APPEND options -mcode-object-version=4) # the newest that its runtime loads
  endif()
  _heddle_launch(${target} hip "${HEDDLE_HIP_COMPILER}" ${options} ${ARGN})

  list(JOIN HEDDLE_HIP_ARCHITECTURES ", " names)
  target_compile_definitions(${target} PRIVATE __HIP_PLATFORM_AMD__ "HEDDLE_DETAIL_GPU_ARCHITECTURES=\"${names}\"")
  target_include_directories(${target} SYSTEM PRIVATE "${HEDDLE_HIP_ROCPRIM_DIR}")
  _heddle_link(${target} "${HEDDLE_HIP_LIBRARY}" "$<LINK_ONLY:${HEDDLE_HIP_LIBRARY}>")
endfunction()

function(_heddle_use_hip target)
  separate_arguments(user_options UNIX_COMMAND "${HEDDLE_HIP_FLAGS}")
  if(HEDDLE_HIP_PLATFORM STREQUAL "amd")
    _heddle_use_hip_clang(${target} ${user_options})
  else()
    _heddle_use_cuda(${target} -D__HIP_PLATFORM_NVIDIA__ ${user_options})
  endif()
  target_include_directories(${target} SYSTEM PRIVATE "${HEDDLE_HIP_INCLUDE_DIR}")
endfunction()

_heddle_find_hip()

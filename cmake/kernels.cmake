# heddle_kernels(), shared by the source tree and the installed package.

include("${CMAKE_CURRENT_LIST_DIR}/finish-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/kernel-compiler.cmake")

# Sets <out> to what the host's loops need of a compiler with this ID.
function(_heddle_loop_options out compiler)
  # errno keeps sqrt out of vector loops.
  set(options -fno-math-errno)
  if(compiler STREQUAL "GNU")
    # At -O2 g++ won't vectorise a loop that needs a remainder, or a test that its views don't overlap.
    list(APPEND options
      -ftree-vectorize -fvect-cost-model=dynamic --param=vect-max-version-for-alias-checks=1024)
    # It won't inline a function that these have cloned, which then misses its loop's wider vectors.
    list(APPEND options -fno-ipa-sra -fno-ipa-cp)
    # Nor will it compute both sides of an `if` while floating-point flags count.
    list(APPEND options -fno-trapping-math)
    # A test that is the same for all indices must move out of the loop, and by default does only from a short one.
    list(APPEND options --param=max-unswitch-insns=128)
    # A short loop that happens to straddle two cache lines can take half as long again.
    list(APPEND options -falign-loops=64)
  endif()
  set(${out} ${options} PARENT_SCOPE)
endfunction()

function(_heddle_kernel_options target reproducible checked fast_math)
  set(options "")
  if(reproducible)
    target_compile_definitions(${target} PRIVATE HEDDLE_REPRODUCIBLE)
    list(APPEND options -fno-fast-math -ffp-contract=off)
  elseif(fast_math)
    # Tests for NaN must still work. glibc declares its vector functions only where it finds the macro.
    target_compile_definitions(${target} PRIVATE HEDDLE_FAST_MATH)
    list(APPEND options -ffast-math -fno-finite-math-only -D__FAST_MATH__)
  endif()
  get_property(compiler TARGET ${target} PROPERTY HEDDLE_HOST_COMPILER_ID)
  if(NOT compiler)
    set(compiler ${CMAKE_CXX_COMPILER_ID})
  endif()
  _heddle_loop_options(for_loops "${compiler}")
  list(APPEND options ${for_loops})
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
    message(STATUS "Heddle: no build type is set, so ${target} is built with -O2")
    target_compile_options(${target} BEFORE PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-O2>")
  endif()
  if(checked)
    target_compile_definitions(${target} PRIVATE HEDDLE_CHECKED)
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${options}>")
  _heddle_vendor_language_options(${target} ${reproducible} ${fast_math} ${options})
endfunction()

# Sources in CMake's CUDA and HIP languages keep their compiler, and get the same rounding and checks.
function(_heddle_vendor_language_options target reproducible fast_math)
  list(TRANSFORM ARGN PREPEND -Xcompiler= OUTPUT_VARIABLE for_nvcc)
  _heddle_nvcc_options(for_kernels)
  list(APPEND for_nvcc ${for_kernels})
  set(for_clang "")
  if(reproducible)
    list(APPEND for_nvcc --fmad=false)
    list(APPEND for_clang -fno-fast-math -ffp-contract=off)
  elseif(fast_math)
    list(APPEND for_nvcc --use_fast_math)
    list(APPEND for_clang -ffast-math -fno-finite-math-only)
  endif()
  list(APPEND for_clang -fno-math-errno)
  foreach(language IN ITEMS CUDA HIP)
    target_compile_options(${target} PRIVATE
      "$<$<COMPILE_LANG_AND_ID:${language},NVIDIA>:${for_nvcc}>"
      "$<$<COMPILE_LANG_AND_ID:${language},Clang>:${for_clang}>")
  endforeach()
endfunction()

# heddle_kernels(<target> [REPRODUCIBLE | FAST_MATH] [CHECKED])
#
# Links Heddle, and builds the target's C++ sources with the compiler and flags that kernels need.
function(heddle_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REPRODUCIBLE;FAST_MATH;CHECKED" "" "")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "heddle_kernels(${target}): unknown argument \"${arg_UNPARSED_ARGUMENTS}\". "
      "The options are REPRODUCIBLE, FAST_MATH and CHECKED.")
  endif()
  if(arg_REPRODUCIBLE AND arg_FAST_MATH)
    message(FATAL_ERROR "heddle_kernels(${target}): FAST_MATH excludes REPRODUCIBLE, "
      "since each vendor's quick functions give other bits. Choose one.")
  endif()
  if(NOT TARGET ${target})
    message(FATAL_ERROR "heddle_kernels(${target}): no such target. "
      "Call it after add_executable or add_library.")
  endif()
  get_target_property(called ${target} HEDDLE_KERNELS)
  if(called)
    message(FATAL_ERROR "heddle_kernels(${target}) was called twice. Give all the options in one call.")
  endif()
  set_target_properties(${target} PROPERTIES HEDDLE_KERNELS TRUE)

  _heddle_link(${target} heddle::heddle heddle::heddle)
  _heddle_use_kernel_compiler(${target})
  _heddle_kernel_options(${target} ${arg_REPRODUCIBLE} ${arg_CHECKED} ${arg_FAST_MATH})
  _heddle_finish_targets_later()
endfunction()

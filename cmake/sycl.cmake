# Finds Intel's SYCL compiler, and builds a target's C++ sources with it.

function(_heddle_find_sycl)
  find_program(HEDDLE_SYCL_COMPILER icpx HINTS ${heddle_SYCL_FOLDER} DOC "Intel's SYCL compiler")
  if(HEDDLE_SYCL_COMPILER)
    file(REAL_PATH "${HEDDLE_SYCL_COMPILER}" compiler)
    cmake_path(GET compiler PARENT_PATH folder)
    find_library(HEDDLE_SYCL_LIBRARY sycl PATHS "${folder}/../lib" NO_DEFAULT_PATH DOC "SYCL's runtime")
  endif()
  if(NOT HEDDLE_SYCL_COMPILER OR NOT HEDDLE_SYCL_LIBRARY)
    set(obstacle "icpx and its libsycl were not found (HEDDLE_SYCL_COMPILER names the compiler)")
    if(HEDDLE_SYCL)
      message(FATAL_ERROR "Heddle: HEDDLE_SYCL is on, but ${obstacle}.")
    endif()
    message(STATUS "Heddle: ${obstacle}, so kernels are not built for SYCL")
    return()
  endif()
  _heddle_found(sycl)
  set_property(GLOBAL APPEND_STRING PROPERTY HEDDLE_PACKAGE_SETTINGS "set(heddle_SYCL_FOLDER [[${folder}]])\n")
  message(STATUS "Heddle: kernels are built for the CPU and, by ${HEDDLE_SYCL_COMPILER}, for SYCL")
endfunction()

function(_heddle_use_sycl target)
  # The project's own C and C++ libraries, not those that came with the toolchain, so that all objects agree.
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
  cmake_path(GET libgcc PARENT_PATH gcc)
  separate_arguments(user_options UNIX_COMMAND "${HEDDLE_SYCL_FLAGS}")
  _heddle_launch(${target} icpx "${HEDDLE_SYCL_COMPILER}"
    -fsycl "--gcc-install-dir=${gcc}" "--sysroot=${CMAKE_SYSROOT}/"
    -no-intel-lib # another compiler links the program
    -fp-model=precise # icpx otherwise reorders sums, and flushes denormals
    ${user_options})

  # The runtime's drivers need the libstdc++ that lies beside it, and only the program's own search path can
  # keep the system's older one from loading first. Both go straight to the linker, since CMake takes
  # the folder of a library that it knows of out of that path when it installs.
  cmake_path(GET HEDDLE_SYCL_LIBRARY PARENT_PATH folder)
  set(runtime "-Wl,${HEDDLE_SYCL_LIBRARY},-rpath,${folder}")
  _heddle_link(${target} "${runtime}" "${runtime}")
endfunction()

_heddle_find_sycl()

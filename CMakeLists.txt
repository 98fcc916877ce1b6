cmake_minimum_required(VERSION 3.25...4.1)
project(heddle VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "One loop, run on a CPU core, CPU threads or a GPU chosen at run time")

option(HEDDLE_BUILD_COMMAND "Build the heddle command" ${PROJECT_IS_TOP_LEVEL})
option(HEDDLE_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(HEDDLE_BUILD_BENCH "Add targets for the benchmarks, which are built only by name" ${PROJECT_IS_TOP_LEVEL})
option(HEDDLE_BUILD_TESTS "Build the tests, where GoogleTest is installed" ${PROJECT_IS_TOP_LEVEL})
option(HEDDLE_HIP "Build the HIP plug-in, and kernels for it" OFF)
option(HEDDLE_SYCL "Build the SYCL plug-in, and kernels for it" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set_property(CACHE CMAKE_BUILD_TYPE PROPERTY VALUE Release)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  # The parent project has chosen no build type, and the library holds the loops of tensors.
  string(APPEND CMAKE_CXX_FLAGS " ${CMAKE_CXX_FLAGS_RELEASE}")
endif()

include(GNUInstallDirs)
include(cmake/kernels.cmake)
include(cmake/unity.cmake)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options(-Wall -Wextra -Wshadow -Wconversion)
# Clang's -Wconversion includes this and GCC's doesn't. Indices are signed and the standard's sizes aren't.
add_compile_options(-Wno-sign-conversion)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  # It objects to any function that takes a temporary and returns a reference, related or not.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-dangling-reference>)
endif()

add_subdirectory(src)
if(HEDDLE_BUILD_COMMAND)
  add_subdirectory(apps/heddle)
endif()
if(HEDDLE_BUILD_EXAMPLES AND EXISTS "${PROJECT_SOURCE_DIR}/examples/CMakeLists.txt")
  add_subdirectory(examples)
endif()
if(HEDDLE_BUILD_BENCH AND EXISTS "${PROJECT_SOURCE_DIR}/bench/CMakeLists.txt")
  add_subdirectory(bench EXCLUDE_FROM_ALL)
  if(TARGET heddle_hip)
    add_subdirectory(bench/hip EXCLUDE_FROM_ALL)
  endif()
endif()
if(HEDDLE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)

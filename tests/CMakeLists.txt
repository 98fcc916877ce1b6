find_package(GTest QUIET)
if(NOT GTest_FOUND)
  message(STATUS "Heddle: GoogleTest was not found, so the tests are left out")
  return()
endif()
include(GoogleTest)

# Test programs stay in their own folders, out of bin/.
unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)

# What a test program exits with when its device is absent.
set(skip_status 77)
# What HIP's run-time compiler is asked to build for.
set(hip_target "$<IF:$<STREQUAL:${HEDDLE_HIP_PLATFORM},nvidia>,sm_90,gfx90a>")

# The vendor whose device the kernels are tested on. In a build for the CPU, those tests say that they skipped.
_heddle_kernel_vendor(kernel_vendor)
set(tested_vendor cuda)
if(kernel_vendor)
  set(tested_vendor ${kernel_vendor})
endif()

# With no AMD card, the slow suites could only repeat the default build's runs on the CPU devices.
set(lacks_amd_card FALSE)
if(kernel_vendor STREQUAL "hip" AND HEDDLE_HIP_PLATFORM STREQUAL "amd" AND NOT EXISTS /dev/kfd)
  set(lacks_amd_card TRUE)
endif()
function(skip_for_want_of_amd_card name)
  add_test(NAME ${name} COMMAND "${CMAKE_COMMAND}" -E echo "Skipped: there is no AMD card")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped: ")
endfunction()

if(kernel_vendor STREQUAL "hip")
  add_compile_options(-Wno-deprecated-declarations) # clang 19 warns inside libstdc++ 12's stable_sort
endif()

if(NOT tested_vendor STREQUAL "cuda")
  # The default build and the examples test the host's loops for each width of vector.
  add_compile_definitions(HEDDLE_DETAIL_ONE_ISA)
endif()

set(HEDDLE_TEST_CUDA_FLAGS "" CACHE STRING "More options for nvcc, for the tests' own kernels")
string(APPEND CMAKE_CUDA_FLAGS " ${HEDDLE_TEST_CUDA_FLAGS}")

set(HEDDLE_TEST_SUITES "" CACHE STRING "The folders of tests/ to build, or nothing for all of them")
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH directory)
  cmake_path(GET directory FILENAME name)
  if(NOT HEDDLE_TEST_SUITES OR name IN_LIST HEDDLE_TEST_SUITES)
    add_subdirectory("${directory}")
  endif()
endforeach()

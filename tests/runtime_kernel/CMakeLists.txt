# Kernels from text. The plain C++ compiler builds all but the twins' lambdas, as it would a user's program.
function(add_runtime_kernel_program target)
  add_executable(${target} ${ARGN})
  target_include_directories(${target} PRIVATE ../conformance "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${target} PRIVATE conformance_main)
  target_compile_options(${target} PRIVATE -O0 -ffp-contract=off)
endfunction()

# The tests share a cache in the build folder, and leave the user's alone.
function(add_runtime_kernel_test name target device)
  add_conformance_test(runtime_kernel.${name} ${target} ${device} "CXX=${CMAKE_CXX_COMPILER}"
    "HEDDLE_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache" HEDDLE_SIM_SEED=1 HEDDLE_SIM_DEVICES=2)
endfunction()

if(kernel_vendor STREQUAL "sycl")
  add_runtime_kernel_program(runtime_kernel_sycl sycl_test.cpp)
  heddle_kernels(runtime_kernel_sycl) # for the search path that SYCL's runtime needs
  add_runtime_kernel_test(sycl runtime_kernel_sycl sycl)
  return()
endif()

add_runtime_kernel_program(runtime_kernel_compilers compiler_test.cpp)
target_compile_definitions(runtime_kernel_compilers PRIVATE HEDDLE_HIP_TARGET="${hip_target}")
add_runtime_kernel_test(compilers runtime_kernel_compilers sequential)

if(lacks_amd_card)
  skip_for_want_of_amd_card(runtime_kernel.hip)
  return()
endif()

add_runtime_kernel_program(runtime_kernel_tests
  loop_test.cpp argument_test.cpp math_test.cpp subscript_test.cpp view_test.cpp)
heddle_compile_by_folder(runtime_kernel_tests)
add_library(runtime_kernel_twins OBJECT twin_test.cpp)
heddle_kernels(runtime_kernel_twins REPRODUCIBLE)
target_include_directories(runtime_kernel_twins PRIVATE ../conformance "${PROJECT_SOURCE_DIR}/bench")
target_link_libraries(runtime_kernel_twins PRIVATE GTest::gtest)
target_link_libraries(runtime_kernel_tests PRIVATE runtime_kernel_twins)
add_dependencies(runtime_kernel_tests heddle_tensor_modules)
foreach(device IN ITEMS sequential threads sim ${tested_vendor})
  add_runtime_kernel_test(${device} runtime_kernel_tests ${device})
endforeach()

# Tensors, on every device.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)

# SYCL's drivers need the libstdc++ that lies beside its runtime, and these programs don't link that.
if(tested_vendor STREQUAL "sycl")
  cmake_path(GET HEDDLE_SYCL_LIBRARY PARENT_PATH CMAKE_BUILD_RPATH)
endif()

add_executable(tensor_tests ${sources})
heddle_compile_by_folder(tensor_tests)
target_include_directories(tensor_tests PRIVATE ../conformance)
target_link_libraries(tensor_tests PRIVATE conformance_main)
target_compile_definitions(tensor_tests PRIVATE HEDDLE_DEFAULT_TEST_DATA="${PROJECT_SOURCE_DIR}/../shared/data")
# The library does the work, so optimising these further would only cost time.
target_compile_options(tensor_tests PRIVATE -O0 -ffp-contract=off)
add_dependencies(tensor_tests heddle_tensor_modules)

foreach(device IN ITEMS sequential threads ${tested_vendor})
  add_conformance_test(tensor.${device} tensor_tests ${device})
endforeach()
add_conformance_test(tensor.sim tensor_tests sim HEDDLE_SIM_SEED=1 HEDDLE_SIM_DEVICES=2)

# Every program through the host's compiler, which otherwise takes only those that run for long.
add_conformance_test(tensor.threads.compiled tensor_tests threads HEDDLE_FUSED_COMPILER=wait HEDDLE_TEST_EXAMPLES=3
  GTEST_FILTER=Planner.*:Picking.TheLast* GTEST_RANDOM_SEED=1)
set_tests_properties(tensor.threads.compiled PROPERTIES LABELS toolchain)

# The devices that have a BLAS, again without it.
foreach(device IN ITEMS threads cuda)
  if(TEST tensor.${device})
    add_conformance_test(tensor.${device}.no_blas tensor_tests ${device} HEDDLE_BLAS=off GTEST_FILTER=Matmul.*)
  endif()
endforeach()

if(TARGET heddle_tensor_${tested_vendor})
  add_test(NAME tensor.${tested_vendor}.module COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/modules.sh"
    $<TARGET_FILE:tensor_tests> $<TARGET_FILE:heddle_tensor_${tested_vendor}> "${CMAKE_CXX_COMPILER}")
  set_tests_properties(tensor.${tested_vendor}.module PROPERTIES
    SKIP_RETURN_CODE ${skip_status} ENVIRONMENT HEDDLE_DEVICE=${tested_vendor})
endif()

# Only so that it keeps compiling: running it takes clang's libFuzzer.
add_library(npy_fuzzer OBJECT npy_fuzzer.cpp)
target_include_directories(npy_fuzzer PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(npy_fuzzer PRIVATE heddle::heddle)

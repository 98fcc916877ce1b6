# Heddle beside a program's own use of CUDA.
if(NOT kernel_vendor STREQUAL "cuda")
  return()
endif()

add_executable(cuda_interop interop_test.cpp)
heddle_kernels(cuda_interop)

add_library(cuda_other_card OBJECT other_card_test.cpp)
block()
  set(CMAKE_CUDA_ARCHITECTURES 75-real)
  heddle_kernels(cuda_other_card)
endblock()

foreach(target IN ITEMS cuda_interop cuda_other_card)
  target_include_directories(${target} PRIVATE ../conformance)
  target_link_libraries(${target} PRIVATE GTest::gtest)
endforeach()
target_link_libraries(cuda_interop PRIVATE cuda_other_card conformance_main)

add_test(NAME cuda.interop COMMAND cuda_interop --gtest_brief=1)
set_tests_properties(cuda.interop PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT HEDDLE_DEVICE=cuda)

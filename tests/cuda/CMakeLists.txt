# Heddle beside a program's own use of CUDA.
if(NOT kernel_vendor STREQUAL "cuda")
  return()
endif()

add_executable(cuda_interop interop_test.cpp program_test.cpp)
heddle_kernels(cuda_interop)

foreach(value IN ITEMS 1 2)
  add_library(cuda_plugin_${value} MODULE plugin.cpp)
  heddle_kernels(cuda_plugin_${value})
  target_compile_definitions(cuda_plugin_${value} PRIVATE PLUGIN_VALUE=${value})
  set_target_properties(cuda_plugin_${value} PROPERTIES
    CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN OFF LIBRARY_OUTPUT_DIRECTORY .)
  add_dependencies(cuda_interop cuda_plugin_${value})
endforeach()
target_compile_definitions(cuda_interop PRIVATE
  FIRST_PLUGIN="$<TARGET_FILE:cuda_plugin_1>" SECOND_PLUGIN="$<TARGET_FILE:cuda_plugin_2>")

add_subdirectory(own_language)

add_library(cuda_other_card OBJECT other_card_test.cpp)
block()
  set(CMAKE_CUDA_ARCHITECTURES 75-real)
  heddle_kernels(cuda_other_card)
endblock()

foreach(target IN ITEMS cuda_interop cuda_other_card)
  target_include_directories(${target} PRIVATE ../conformance)
  target_link_libraries(${target} PRIVATE GTest::gtest)
endforeach()
target_link_libraries(cuda_interop PRIVATE cuda_other_card cuda_own_language conformance_main ${CMAKE_DL_LIBS})

add_test(NAME cuda.interop COMMAND cuda_interop --gtest_brief=1)
set_tests_properties(cuda.interop PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT HEDDLE_DEVICE=cuda)

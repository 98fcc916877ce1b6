# side.cpp, built by the plain compiler and by nvcc, and linked in either order.
if(NOT kernel_vendor STREQUAL "cuda")
  return()
endif()

add_library(mixed_tests OBJECT mixed_test.cpp)
target_include_directories(mixed_tests PRIVATE ../conformance)
target_link_libraries(mixed_tests PUBLIC heddle::heddle GTest::gtest_main)

# At -O0 nothing is inlined, so the linker chooses among the two sides' copies of every template.
foreach(level IN ITEMS O0 O2)
  foreach(side IN ITEMS plain gpu)
    add_library(mixed_${side}_${level} OBJECT side.cpp)
    target_compile_definitions(mixed_${side}_${level} PRIVATE THIS_SIDE=${side}_side)
    target_compile_options(mixed_${side}_${level} PRIVATE -${level})
  endforeach()
  target_link_libraries(mixed_plain_${level} PRIVATE heddle::heddle)
  heddle_kernels(mixed_gpu_${level})

  foreach(order IN ITEMS "plain;gpu" "gpu;plain")
    list(JOIN order _ name)
    list(TRANSFORM order REPLACE ".+" "mixed_\\0_${level}" OUTPUT_VARIABLE sides)
    add_executable(mixed_${name}_${level})
    target_link_libraries(mixed_${name}_${level} PRIVATE ${sides} mixed_tests)
    add_test(NAME mixed.${name}.${level} COMMAND mixed_${name}_${level} --gtest_brief=1)
    set_tests_properties(mixed.${name}.${level} PROPERTIES ENVIRONMENT HEDDLE_DEVICE=auto)
  endforeach()
endforeach()

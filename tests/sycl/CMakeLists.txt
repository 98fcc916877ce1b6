# What is particular to SYCL. The conformance suite covers the rest.
if(NOT kernel_vendor STREQUAL "sycl")
  return()
endif()

add_executable(sycl_tests interop_test.cpp kernel_test.cpp)
target_include_directories(sycl_tests PRIVATE ../conformance)
target_link_libraries(sycl_tests PRIVATE conformance_main)
heddle_kernels(sycl_tests REPRODUCIBLE CHECKED)
add_conformance_test(sycl.tests sycl_tests sycl)

function(add_sycl_test name script)
  add_test(NAME sycl.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
  set_tests_properties(sycl.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped: ")
endfunction()

if(HEDDLE_BUILD_COMMAND)
  get_property(vendors GLOBAL PROPERTY HEDDLE_VENDORS)
  list(TRANSFORM vendors REPLACE ".+" "$<TARGET_FILE:heddle_\\0>" OUTPUT_VARIABLE plugins)
  add_sycl_test(plugins ../hip/plugins.sh $<TARGET_FILE:heddle_command> ${plugins})
  add_sycl_test(solve ../hip/solve.sh $<TARGET_FILE:heddle_command> "${PROJECT_SOURCE_DIR}/../shared/data" sycl)
  add_sycl_test(absent absent.sh $<TARGET_FILE:heddle_command> "${CMAKE_CXX_COMPILER}")
  add_sycl_test(installed installed.sh)
  set_property(TEST sycl.installed PROPERTY ENVIRONMENT "CMAKE=${CMAKE_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}"
    "CMAKE_GENERATOR=${CMAKE_GENERATOR}" "CHECKOUT=${PROJECT_SOURCE_DIR}" "BUILD=${PROJECT_BINARY_DIR}")
endif()

# What is particular to HIP. The conformance suite covers the rest.
if(NOT kernel_vendor STREQUAL "hip")
  return()
endif()

add_executable(hip_interop interop_test.cpp)
target_include_directories(hip_interop PRIVATE ../conformance)
target_link_libraries(hip_interop PRIVATE conformance_main)
heddle_kernels(hip_interop CHECKED)
add_conformance_test(hip.interop hip_interop hip)

function(add_hip_test name)
  add_test(NAME hip.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh" ${ARGN})
  set_tests_properties(hip.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped: ")
endfunction()

if(HEDDLE_BUILD_COMMAND)
  get_property(vendors GLOBAL PROPERTY HEDDLE_VENDORS)
  list(TRANSFORM vendors REPLACE ".+" "$<TARGET_FILE:heddle_\\0>" OUTPUT_VARIABLE plugins)
  add_hip_test(plugins $<TARGET_FILE:heddle_command> ${plugins})
  add_hip_test(solve $<TARGET_FILE:heddle_command> "${PROJECT_SOURCE_DIR}/../shared/data" hip)
endif()

if(HEDDLE_HIP_PLATFORM STREQUAL "amd" AND HEDDLE_BUILD_EXAMPLES)
  list(GET HEDDLE_HIP_ARCHITECTURES 0 architecture)
  add_hip_test(no_card ${architecture}
    $<TARGET_FILE:hip_interop> $<TARGET_FILE:example_01_vector_add> $<TARGET_FILE:example_04_tiled_product>)
  add_hip_test(installed ${architecture})
  set_property(TEST hip.installed PROPERTY ENVIRONMENT "CMAKE=${CMAKE_COMMAND}" "CXX=${CMAKE_CXX_COMPILER}"
    "CMAKE_GENERATOR=${CMAKE_GENERATOR}" "CHECKOUT=${PROJECT_SOURCE_DIR}" "BUILD=${PROJECT_BINARY_DIR}")
endif()

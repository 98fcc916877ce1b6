# Each example checks its own result, and says so in its exit status.
if(NOT TARGET heat)
  return()
endif()

function(add_example_test name device)
  add_test(NAME examples.${name}.${device} COMMAND ${ARGN})
  set_tests_properties(examples.${name}.${device} PROPERTIES
    ENVIRONMENT HEDDLE_DEVICE=${device}
    SKIP_REGULAR_EXPRESSION "heddle: ${tested_vendor}[^\n]* is unavailable: ;^Skipped: ")
endfunction()

set(check_heat "${CMAKE_CURRENT_SOURCE_DIR}/heat.sh" $<TARGET_FILE:heat>)
foreach(device IN ITEMS threads sim ${tested_vendor})
  foreach(name IN ITEMS 01_vector_add 02_mirror 04_tiled_product 05_particles)
    add_example_test(${name} ${device} example_${name})
  endforeach()
  if(TARGET example_10_wave_packet)
    add_example_test(10_wave_packet ${device} example_10_wave_packet)
  endif()
  if(NOT device STREQUAL "sycl") # which runs no kernels from text
    add_example_test(07_from_c ${device} example_07_from_c)
  endif()
  add_example_test(heat ${device} ${check_heat} ${device} 10 250)
endforeach()
if(NOT tested_vendor STREQUAL "sycl") # whose device may be the CPU
  add_example_test(heat_large ${tested_vendor} ${check_heat} ${tested_vendor} 500 1000 4000)
endif()

add_example_test(heat_usage threads heat 12x)
set_tests_properties(examples.heat_usage.threads PROPERTIES PASS_REGULAR_EXPRESSION "^Usage: heat N")

if(TARGET example_03_cublas)
  add_example_test(03_cublas cuda example_03_cublas)
else()
  add_example_test(03_cublas cuda "${CMAKE_COMMAND}" -E echo "Skipped: this build has no cuBLAS.")
endif()

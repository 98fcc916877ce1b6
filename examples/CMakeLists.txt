# The programs of docs/tutorial.md and docs/c.md. tests/examples runs them.
function(add_example name)
  add_executable(example_${name} ${name}.cpp ${ARGN})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  heddle_kernels(example_${name} REPRODUCIBLE)
endfunction()

add_example(01_vector_add)
add_example(02_mirror)
add_example(04_tiled_product)
add_example(05_particles)
add_example(09_plasma)

_heddle_kernel_vendor(vendor)
if(NOT (vendor STREQUAL "hip" AND HEDDLE_HIP_PLATFORM STREQUAL "amd")) # whose kernels can't call another file
  add_example(10_wave_packet trap.cpp)
endif()
if(vendor STREQUAL "cuda" AND TARGET CUDA::cublas)
  add_example(03_cublas)
  target_link_libraries(example_03_cublas PRIVATE CUDA::cublas)
endif()

enable_language(C)
add_executable(example_07_from_c 07_from_c.c)
set_target_properties(example_07_from_c PROPERTIES OUTPUT_NAME 07_from_c C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_options(example_07_from_c PRIVATE -Wpedantic -Wstrict-prototypes)
target_link_libraries(example_07_from_c PRIVATE heddle::heddle)

add_executable(heat 06_heat.cpp)
heddle_kernels(heat REPRODUCIBLE)

if(TARGET heddle::mpi)
  add_executable(heat_mpi 08_heat_mpi.cpp)
  target_link_libraries(heat_mpi PRIVATE heddle::mpi)
  heddle_kernels(heat_mpi REPRODUCIBLE)
endif()

# HIP against CUDA on one NVIDIA card, in one program.
if(NOT HEDDLE_HIP_PLATFORM STREQUAL "nvidia")
  return()
endif()

# Its symbols are hidden, so that each side keeps its own copy of the functions in loops.hpp.
add_library(bench_cuda_side SHARED cuda_side.cpp)
set_target_properties(bench_cuda_side PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
block()
  set(HEDDLE_KERNEL_BACKEND cuda)
  heddle_kernels(bench_cuda_side)
endblock()

add_executable(heddle_bench_hip cases.cpp)
target_link_libraries(heddle_bench_hip PRIVATE bench_cuda_side bench_harness fmt::fmt)
heddle_kernels(heddle_bench_hip)

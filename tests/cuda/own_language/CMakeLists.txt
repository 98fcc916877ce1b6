get_property(CMAKE_CUDA_COMPILER GLOBAL PROPERTY HEDDLE_NVCC)
set(CMAKE_CUDA_HOST_COMPILER "${CMAKE_CXX_COMPILER}")
set_property(DIRECTORY PROPERTY COMPILE_OPTIONS "")
enable_language(CUDA)
_heddle_cuda_architectures(architectures)

add_library(cuda_own_language SHARED residual.cu)
set_target_properties(cuda_own_language PROPERTIES CUDA_ARCHITECTURES "${architectures}" LIBRARY_OUTPUT_DIRECTORY .)
heddle_kernels(cuda_own_language REPRODUCIBLE)

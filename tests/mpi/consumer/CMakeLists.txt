# A user's project, which asks for the component and says nothing of MPI.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)
set(CMAKE_CXX_FLAGS -O0) # for a quick build

find_package(heddle 0.1 REQUIRED COMPONENTS mpi)

add_executable(consumer ../../../examples/08_heat_mpi.cpp)
target_link_libraries(consumer PRIVATE heddle::mpi)
heddle_kernels(consumer REPRODUCIBLE)

# A user's project in C++23, with static libraries that call each other's functions, a .cu source and Eigen.
cmake_minimum_required(VERSION 3.25)
project(production CXX)
set(CMAKE_CXX_STANDARD 23)
find_package(heddle REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

add_library(material STATIC material.cu)
heddle_kernels(material)

add_library(solver STATIC solver.cpp)
heddle_kernels(solver)
target_link_libraries(solver PRIVATE material Eigen3::Eigen)

# It has no kernels of its own, and the plain C++ compiler builds it.
add_executable(production main.cpp)
target_link_libraries(production PRIVATE solver)

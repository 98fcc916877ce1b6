# A user's project: it names no GPU language, no C++ standard and no build type.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(HEDDLE_CHECKOUT)
  add_subdirectory("${HEDDLE_CHECKOUT}" heddle)
else()
  find_package(heddle 0.1 REQUIRED)
endif()

# Only now, so that ccache can give Heddle the objects of the main build.
string(APPEND CMAKE_CXX_FLAGS " ${CONSUMER_FLAGS}")

add_library(kernels STATIC)
heddle_kernels(kernels REPRODUCIBLE)
# Each of these comes after the call, and must still take effect.
target_sources(kernels PRIVATE kernels.cpp)
target_compile_definitions(kernels PRIVATE [[AWKWARD_TEXT="a, b's $c"]])
target_link_libraries(kernels PRIVATE m)

# The plain C++ compiler builds this one.
add_executable(consumer main.cpp)
target_link_libraries(consumer kernels)

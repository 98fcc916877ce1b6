# A user's project: it names no GPU language, no C++ standard and no build type.
cmake_minimum_required(VERSION 3.25)
project(consumer CXX)

if(HEDDLE_URL)
  include(FetchContent)
  FetchContent_Declare(heddle GIT_REPOSITORY "${HEDDLE_URL}" GIT_TAG main OVERRIDE_FIND_PACKAGE)
  FetchContent_MakeAvailable(heddle)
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

# The projects of tests/clients, whose find_package gets the fetched Heddle. The archive's test optimises them.
if(CLIENTS)
  string(APPEND CMAKE_CXX_FLAGS " -O0")
  add_custom_target(clients)
  file(GLOB projects "${CLIENTS}/*/CMakeLists.txt")
  foreach(project IN LISTS projects)
    cmake_path(GET project PARENT_PATH folder)
    cmake_path(GET folder FILENAME release)
    add_subdirectory("${folder}" ${release})
    get_directory_property(programs DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
    add_dependencies(clients ${programs})
  endforeach()
endif()

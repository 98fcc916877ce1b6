find_package(GTest QUIET)
if(NOT GTest_FOUND)
  message(STATUS "Heddle: GoogleTest was not found, so the tests are left out")
  return()
endif()
include(GoogleTest)

# Test programs stay in their own folders, out of bin/.
unset(CMAKE_RUNTIME_OUTPUT_DIRECTORY)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory("${directory}")
endforeach()

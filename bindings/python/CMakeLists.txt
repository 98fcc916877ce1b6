# The Python package's extension, with Heddle's libraries beside it. `pip install .` at the root builds this.
cmake_minimum_required(VERSION 3.25...4.1)
project(heddle_python LANGUAGES CXX)

set(HEDDLE_LIBRARY_DIR "" CACHE PATH "The libraries of a finished build, to pack instead of building them")

cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../..")
if(HEDDLE_LIBRARY_DIR)
  set(libraries "${HEDDLE_LIBRARY_DIR}")
  file(GLOB core "${libraries}/libheddle.so.*")
  list(FILTER core INCLUDE REGEX "\\.so\\.[0-9]+$")
  if(NOT core)
    message(FATAL_ERROR "HEDDLE_LIBRARY_DIR: there is no libheddle.so in ${libraries}")
  endif()
  cmake_path(GET core FILENAME soname)
  file(REAL_PATH "${core}" core)
else()
  add_subdirectory("${root}" heddle EXCLUDE_FROM_ALL)
  set(libraries "$<TARGET_FILE_DIR:heddle>")
  set(core "$<TARGET_FILE:heddle>")
  set(soname "$<TARGET_SONAME_FILE_NAME:heddle>")
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3.1 CONFIG REQUIRED)

# The Python side looks the header's enumerators up by name, so that their numbers are written only there.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${root}/include/heddle/heddle.h")
file(READ "${root}/include/heddle/heddle.h" header)
string(REGEX MATCHALL "HEDDLE_[A-Z0-9_]+ = " enumerators "${header}")
list(TRANSFORM enumerators REPLACE "HEDDLE_(.+) = " "{\"\\1\", HEDDLE_\\1},\n")
string(JOIN "" enumerators ${enumerators})
file(CONFIGURE OUTPUT generated/enumerators.inc CONTENT "${enumerators}")

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_compile_features(_core PRIVATE cxx_std_20)
target_compile_options(_core PRIVATE -O2 -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion)
target_include_directories(_core PRIVATE "${root}/include" "${PROJECT_BINARY_DIR}/generated")
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
if(HEDDLE_LIBRARY_DIR)
  target_link_libraries(_core PRIVATE "${core}")
else()
  target_link_libraries(_core PRIVATE heddle::heddle)
  add_dependencies(_core heddle_tensor_modules)
endif()

install(TARGETS _core LIBRARY DESTINATION heddle)
# A wheel holds no links, so the library goes in under the name that the loader asks for.
install(PROGRAMS "${core}" DESTINATION heddle/lib RENAME "${soname}")
install(DIRECTORY "${libraries}/" DESTINATION heddle/lib USE_SOURCE_PERMISSIONS
  FILES_MATCHING REGEX "/libheddle_(tensor_)?(cuda|hip|sycl)\\.so$" PATTERN cmake EXCLUDE)
if(NOT SKBUILD)
  install(DIRECTORY heddle DESTINATION . PATTERN __pycache__ EXCLUDE)
endif()

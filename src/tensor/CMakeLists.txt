# Generated kernels start with the text of these files.
list(APPEND embedded element.hpp locate.hpp gpu/arguments.cuh gpu/cells.cuh gpu/elements.cuh gpu/rows.cuh gpu/short_rows.cuh)
list(TRANSFORM embedded PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
heddle_embed(files "${CMAKE_CURRENT_SOURCE_DIR}" ${embedded})
string(REGEX REPLACE "#(include \"heddle/detail|pragma once)[^\n]*" "" files "${files}")
file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/tensor/source/embedded.inc" CONTENT "@files@" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.cpp fusion/*.cpp gpu/*.cpp host/*.cpp npy/*.cpp ops/*.cpp source/*.cpp)
target_sources(heddle PRIVATE ${sources})
set_source_files_properties(source/steps.cpp TARGET_DIRECTORY heddle
  PROPERTIES INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/generated")
# Nothing looks at errno or the floating-point flags, and both keep loops from being vectorised.
set_source_files_properties(host/loops.cpp TARGET_DIRECTORY heddle
  PROPERTIES COMPILE_OPTIONS "-fno-fast-math;-fno-math-errno;-fno-trapping-math;-ffp-contract=off")
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang") # it warns of each operation that has no vector form
  set_property(SOURCE host/loops.cpp TARGET_DIRECTORY heddle APPEND PROPERTY COMPILE_OPTIONS -Wno-pass-failed)
endif()
# These have operators on nodes, which would make the other files' tests of pointers ambiguous.
set_source_files_properties(ops/complex.cpp ops/complex_math.cpp TARGET_DIRECTORY heddle PROPERTIES UNITY_GROUP complex)

add_subdirectory(kernels)

# The precompiled kernels of tensors: in the core for the devices that run host code, and in a module beside
# it for each vendor. A source named host_*, cuda_*, hip_* or sycl_* goes to that one alone.
file(GLOB common CONFIGURE_DEPENDS *.cpp)
list(FILTER common EXCLUDE REGEX "/(host|cuda|hip|sycl)_[^/]*$")

function(add_kernel_sources target owner)
  file(GLOB own CONFIGURE_DEPENDS ${owner}_*.cpp)
  if(owner STREQUAL "host" OR (owner STREQUAL "cuda" AND TARGET CUDA::cublas))
    target_compile_definitions(${target} PRIVATE HEDDLE_HAS_BLAS)
  else()
    list(FILTER own EXCLUDE REGEX "_blas.cpp$")
  endif()
  target_sources(${target} PRIVATE ${common} ${own})
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_compile_definitions(${target} PRIVATE HEDDLE_VERSION_STRING="${PROJECT_VERSION}")
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
  _heddle_kernel_options(${target} TRUE FALSE FALSE)
endfunction()

add_library(heddle_host_kernels OBJECT)
add_kernel_sources(heddle_host_kernels host)
target_link_libraries(heddle_host_kernels PRIVATE heddle_support)
set_target_properties(heddle_host_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
# Wider vectors don't speed these up.
set_source_files_properties(scan_rows.cpp search_sorted.cpp sort_rows.cpp
  PROPERTIES COMPILE_DEFINITIONS HEDDLE_DETAIL_ONE_ISA)
target_sources(heddle PRIVATE $<TARGET_OBJECTS:heddle_host_kernels>)

# The modules link the core, so the core can't depend on them. A program that needs them depends on this.
add_custom_target(heddle_tensor_modules)
set(HEDDLE_TENSOR_MODULES "cuda;hip;sycl" CACHE STRING "The vendors to build the kernels of tensors for, if found")
foreach(vendor IN LISTS vendors)
  if(NOT vendor IN_LIST HEDDLE_TENSOR_MODULES)
    continue()
  endif()
  set(module heddle_tensor_${vendor})
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  add_library(${module} MODULE)
  add_kernel_sources(${module} ${vendor})
  target_compile_definitions(${module} PRIVATE HEDDLE_DETAIL_ONE_ISA)
  target_link_libraries(${module} PRIVATE heddle heddle_support)
  target_link_options(${module} PRIVATE "LINKER:--version-script=${exports}" LINKER:--no-undefined)
  # CMake would pad a build's own path to the core with an empty entry: the working directory.
  set_target_properties(${module} PROPERTIES
    LINK_DEPENDS "${exports}" BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN")
  cmake_language(CALL _heddle_use_${vendor} ${module})
  add_dependencies(heddle_tensor_modules ${module})
endforeach()

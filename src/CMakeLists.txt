find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(fmt 9 REQUIRED)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

# Hidden visibility doesn't cover what a library instantiates of the standard's templates.
function(heddle_export_only target kind)
  set(exports "${PROJECT_BINARY_DIR}/${kind}-exports.map")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/${kind}-exports.map.in" "${exports}" @ONLY)
  target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(${target} PROPERTIES LINK_DEPENDS "${exports}")
endfunction()

# Calls to the system, and formatting. Each library, plug-in and program takes the files that it uses.
file(GLOB support_sources CONFIGURE_DEPENDS os/*.cpp support/*.cpp)
add_library(heddle_support STATIC ${support_sources})
get_target_property(fmt_headers fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(heddle_support SYSTEM PUBLIC ${fmt_headers})
target_include_directories(heddle_support PUBLIC . PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_features(heddle_support PUBLIC cxx_std_20)
target_link_libraries(heddle_support PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(heddle_support PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_source_files_properties(support/formatted.cpp PROPERTIES COMPILE_DEFINITIONS FMT_HEADER_ONLY)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang") # a recent one rejects the checks that fmt 10 makes of its own patterns
  set_property(SOURCE support/formatted.cpp APPEND PROPERTY COMPILE_DEFINITIONS FMT_CONSTEVAL=)
endif()

file(GLOB core_sources CONFIGURE_DEPENDS
  core/*/*.cpp backends/host/*.cpp backends/sim/*.cpp jit/*.cpp text/*.cpp tools/*.cpp capi/*.cpp)
add_library(heddle SHARED ${core_sources})
add_library(heddle::heddle ALIAS heddle)
heddle_export_only(heddle library)
set_source_files_properties(core/base/long_sum.cpp PROPERTIES COMPILE_OPTIONS -fno-fast-math) # it must stay exact
target_compile_options(heddle PRIVATE -ffp-contract=off) # the same bits where the processor can fuse, as AArch64 can
target_compile_features(heddle PUBLIC cxx_std_20)
target_compile_definitions(heddle PRIVATE HEDDLE_VERSION_STRING="${PROJECT_VERSION}")
target_include_directories(heddle PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" PRIVATE .)
target_link_libraries(heddle PUBLIC Threads::Threads
  PRIVATE heddle_support nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
# The core holds all global state and is never torn down, so dlclose must leave it mapped.
target_link_options(heddle PRIVATE LINKER:-z,nodelete)
set_target_properties(heddle PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})

# A vendor back end: a module beside the core, which reaches the core only through its table.
function(heddle_add_plugin target)
  add_library(${target} MODULE ${ARGN})
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
  target_link_libraries(${target} PRIVATE heddle_support)
  target_link_options(${target} PRIVATE LINKER:--no-undefined)
  heddle_export_only(${target} plugin)
  # Nothing links a plug-in, yet whoever builds one program expects it to find its devices.
  add_dependencies(heddle ${target})
endfunction()

get_property(vendors GLOBAL PROPERTY HEDDLE_VENDORS)
add_subdirectory(backends/gpu)
if(sycl IN_LIST vendors)
  add_subdirectory(backends/sycl)
endif()
add_subdirectory(jit)
add_subdirectory(tensor)
add_subdirectory(mpi)
heddle_compile_by_folder(heddle)

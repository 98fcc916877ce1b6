find_package(fmt 9 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(bench_harness OBJECT harness.cpp)
target_link_libraries(bench_harness PUBLIC heddle::heddle PRIVATE fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)

# A library of its own, so that none of its instructions reach Heddle's side through the linker.
set(tuned -O3 -march=native -falign-loops=64)
file(GLOB baselines CONFIGURE_DEPENDS *_baselines.cpp)
file(GLOB kinds_baselines CONFIGURE_DEPENDS kinds/*_baselines.cpp)
add_library(bench_baselines SHARED ${baselines} ${kinds_baselines})
# Heddle's kernels get these two, without which g++ vectorises no square root and few choices.
set_source_files_properties(${kinds_baselines} PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")
set_source_files_properties(math_baselines.cpp kinds/libmvec_baselines.cpp PROPERTIES COMPILE_OPTIONS -ffast-math)
target_compile_features(bench_baselines PRIVATE cxx_std_20)
target_include_directories(bench_baselines PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_compile_options(bench_baselines PRIVATE ${tuned})
target_link_libraries(bench_baselines PRIVATE OpenMP::OpenMP_CXX)

add_library(bench_plain_add SHARED plain_add/plain_add.cpp)
heddle_kernels(bench_plain_add)

add_library(bench_reproducible OBJECT reproducible/scatter.cpp)
heddle_kernels(bench_reproducible REPRODUCIBLE)

# It launches no kernel, so it is spared the vendor's compiler.
add_library(bench_kinds_suite OBJECT kinds/suite.cpp)
target_link_libraries(bench_kinds_suite PRIVATE heddle::heddle)

file(GLOB cases CONFIGURE_DEPENDS *.cpp kinds/*.cpp)
list(FILTER cases EXCLUDE REGEX "/(harness|[a-z_]*_baselines|programs|suite)\\.cpp$")
add_executable(heddle_bench ${cases})
target_link_libraries(heddle_bench PRIVATE
  bench_harness bench_baselines bench_kinds_suite bench_plain_add bench_reproducible fmt::fmt)
heddle_kernels(heddle_bench)

enable_language(C)
add_executable(bench_c_launch c/launch.c)
target_link_libraries(bench_c_launch PRIVATE heddle::heddle)

if(TARGET heddle_solver)
  get_property(nvcc GLOBAL PROPERTY HEDDLE_NVCC)
  # Checked and unchecked copies of the solver can't share a program.
  file(GLOB solver_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/apps/heddle/solver/*.cpp")
  add_executable(bench_checked_solve checked/solve.cpp ${solver_sources})
  target_link_libraries(bench_checked_solve PRIVATE heddle_matrix heddle::heddle)
  target_compile_definitions(bench_checked_solve PRIVATE HEDDLE_CHECKED HEDDLE_REPRODUCIBLE)
  set_target_properties(bench_checked_solve PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  add_dependencies(heddle_bench bench_checked_solve)

  add_library(bench_programs OBJECT programs.cpp)
  target_link_libraries(bench_programs PRIVATE heddle_solver fmt::fmt)
  target_compile_definitions(bench_programs PRIVATE
    HEDDLE_BENCH_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}"
    HEDDLE_BENCH_CHECKED_SOLVE="$<TARGET_FILE:bench_checked_solve>"
    HEDDLE_BENCH_HEAT="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/heat"
    HEDDLE_BENCH_NVCC="$<IF:$<BOOL:${nvcc}>,${nvcc},nvcc>")
  # The solver's -ffp-contract=off must not reach the cases, which are timed with default options.
  target_link_libraries(heddle_bench PRIVATE bench_programs $<LINK_ONLY:heddle_solver>)
  target_include_directories(heddle_bench PRIVATE "${PROJECT_SOURCE_DIR}/apps/heddle")
  target_compile_definitions(heddle_bench PRIVATE HEDDLE_BENCH_MATRICES)
  if(TARGET heat)
    add_dependencies(heddle_bench heat)
  endif()
endif()

# Kokkos chooses the compiler and its flags, so its cases are a library of their own.
find_package(Kokkos QUIET COMPONENTS separable_compilation)
if(Kokkos_FOUND AND Kokkos_VERSION VERSION_GREATER_EQUAL 4 AND Kokkos_ENABLE_CUDA AND Kokkos_ENABLE_SERIAL)
  message(STATUS "Heddle: the benchmarks include Kokkos ${Kokkos_VERSION}")
  file(GLOB kokkos_cases CONFIGURE_DEPENDS kokkos/*.cpp)
  add_library(bench_kokkos SHARED ${kokkos_cases})
  target_compile_features(bench_kokkos PRIVATE cxx_std_20)
  target_include_directories(bench_kokkos PRIVATE "${PROJECT_SOURCE_DIR}/include")
  set_target_properties(bench_kokkos PROPERTIES CXX_COMPILER_LAUNCHER "" COMPILE_OPTIONS "${tuned}")
  target_link_libraries(bench_kokkos PRIVATE Kokkos::kokkos)
  kokkos_compilation(TARGET bench_kokkos)
  target_link_libraries(heddle_bench PRIVATE bench_kokkos)
  target_link_options(heddle_bench PRIVATE LINKER:--no-as-needed)
endif()

if(TARGET heddle::mpi)
  add_executable(heddle_bench_mpi mpi/rates.cpp)
  target_link_libraries(heddle_bench_mpi PRIVATE heddle::mpi fmt::fmt)
endif()

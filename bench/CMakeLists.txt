find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(bench_harness OBJECT harness.cpp)
target_link_libraries(bench_harness PUBLIC heddle::heddle PRIVATE heddle_fmt CLI11::CLI11 nlohmann_json::nlohmann_json)

# A library of its own, so that none of its instructions reach Heddle's side through the linker.
add_library(bench_baselines SHARED cpu_baselines.cpp)
target_compile_options(bench_baselines PRIVATE -O3 -march=native)
target_link_libraries(bench_baselines PRIVATE OpenMP::OpenMP_CXX)

file(GLOB cases CONFIGURE_DEPENDS *.cpp)
list(FILTER cases EXCLUDE REGEX "/(harness|cpu_baselines)\\.cpp$")
add_executable(heddle_bench ${cases})
target_link_libraries(heddle_bench PRIVATE bench_harness bench_baselines heddle_fmt)
heddle_kernels(heddle_bench)

find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(ZLIB REQUIRED)

# Matrices on the host: reading, checking, generating and writing them. It doesn't use the runtime.
add_library(heddle_matrix STATIC
  matrix/input_file.cpp
  matrix/line_parser.cpp
  matrix/line_reader.cpp
  matrix/market_file.cpp
  matrix/market_header.cpp
  matrix/poisson.cpp
  matrix/read_system.cpp
  matrix/sparse_matrix.cpp
  matrix/write_vector.cpp)
target_include_directories(heddle_matrix PUBLIC .)
target_link_libraries(heddle_matrix PUBLIC heddle_support PRIVATE ZLIB::ZLIB)
# The host computes b and the residual, so it too must round alike whatever the processor.
target_compile_options(heddle_matrix PUBLIC -ffp-contract=off)

# Apart from the rest of the solver, because a GPU compiler is slow.
add_library(heddle_solver_kernels STATIC solver/conjugate_gradients.cpp)
target_include_directories(heddle_solver_kernels PRIVATE .)
heddle_kernels(heddle_solver_kernels REPRODUCIBLE)

add_library(heddle_solver STATIC
  solver/linear_system.cpp solver/restart.cpp solver/sliced_matrix.cpp solver/solve.cpp)
target_link_libraries(heddle_solver PUBLIC heddle_matrix heddle_solver_kernels heddle::heddle)

add_library(heddle_probe STATIC probe/probe.cpp)
target_include_directories(heddle_probe PRIVATE .)
heddle_kernels(heddle_probe)

add_library(heddle_main OBJECT
  main.cpp bench_command.cpp diff_command.cpp info_command.cpp output.cpp solve_command.cpp solve_report.cpp)
target_link_libraries(heddle_main PUBLIC heddle_solver heddle_probe PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)

add_executable(heddle_command hand_over.cpp)
target_link_libraries(heddle_command PRIVATE heddle_main)
set_target_properties(heddle_command PROPERTIES OUTPUT_NAME heddle)

foreach(target IN ITEMS heddle_matrix heddle_solver heddle_main)
  heddle_compile_by_folder(${target})
endforeach()

if(TARGET heddle::mpi)
  add_library(heddle_distributed_kernels STATIC distributed/solve_share.cpp)
  target_include_directories(heddle_distributed_kernels PRIVATE .)
  target_link_libraries(heddle_distributed_kernels PRIVATE heddle::mpi)
  heddle_kernels(heddle_distributed_kernels REPRODUCIBLE)

  add_executable(heddle_command_mpi distributed/command.cpp distributed/share.cpp)
  target_link_libraries(heddle_command_mpi PRIVATE heddle_main heddle_distributed_kernels heddle_solver heddle::mpi)
  set_target_properties(heddle_command_mpi PROPERTIES OUTPUT_NAME heddle-mpi)
endif()

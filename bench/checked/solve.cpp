// Usage: bench_checked_solve SIDE ITERATIONS. Times the solver, built CHECKED, on sim.
#include "solver/solve.hpp"

#include <cstdio>
#include <exception>
#include <string>

#include "matrix/poisson.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  const command::solution found =
      command::solve(heddle::queue{heddle::device::select("sim")},
                     command::make_system(command::poisson_matrix(std::stoi(argv[1]))),
                     {.max_iterations = std::stoi(argv[2])});
  std::printf("residual %a\nseconds %a\n", found.relative_residual, found.seconds);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}

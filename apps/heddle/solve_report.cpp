#include "solve_report.hpp"

#include <cstddef>
#include <nlohmann/json.hpp>

#include "output.hpp"
#include "support/formatted.hpp"

namespace command {

std::uint64_t solution_hash(std::span<const double> x, std::uint64_t so_far) {
  for (const std::byte byte : std::as_bytes(x))
    so_far = (so_far ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
  return so_far;
}

std::string verdict(const solution& result) {
  const std::string state = heddle::formatted("a relative residual of {:.2e} after {} iterations",
                                              result.relative_residual, result.iterations);
  switch (result.status) {
    case outcome::converged:
      return "converged to " + state;
    case outcome::unfinished:
      return "not converged: the limit stopped it at " + state + ". Raise --max-iterations or --tol";
    case outcome::stalled:
      return "not converged: rounding stopped it at " + state +
             ", and restarts no longer lower that. Raise --tol above it, and check that the matrix isn't "
             "singular";
    case outcome::not_definite:
      return heddle::formatted(
          "the matrix is not positive definite, or too near to singular: iteration {} found a direction p "
          "with "
          "p.Ap <= 0",
          result.iterations);
    case outcome::out_of_range:
      break;
  }
  return "the solution, or a step towards it, is outside the range of double precision. Rescale the system, "
         "and "
         "check that it isn't singular";
}

void print_heading(const std::string& matrix, problem_size size) {
  print_line(heddle::formatted("{}: {} rows, {} nonzeros", matrix, size.rows, size.nonzeros));
  print_line("device      iterations  converged   residual  solution hash        seconds");
}

void print_row(const std::string& device, const solution& result, std::uint64_t hash) {
  print_line(heddle::formatted("{:<11} {:>10}  {:<9}{:>11.2e}  {:016x}{:>12.6f}", device, result.iterations,
                               result.status == outcome::converged ? "yes" : "no", result.relative_residual,
                               hash, result.seconds));
}

void print_json_row(const std::string& device, problem_size size, const solution& result, std::uint64_t hash,
                    int ranks) {
  nlohmann::ordered_json row{{"device", device},
                             {"rows", size.rows},
                             {"nonzeros", size.nonzeros},
                             {"iterations", result.iterations},
                             {"converged", result.status == outcome::converged},
                             {"relative_residual", result.relative_residual},
                             {"solution_hash", heddle::formatted("{:016x}", hash)},
                             {"seconds", result.seconds},
                             {"setup_seconds", result.setup_seconds}};
  if (ranks > 0) row["ranks"] = ranks;
  print_json(row);
}

}  // namespace command

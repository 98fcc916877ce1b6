#include "solve_report.hpp"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <span>

#include "output.hpp"

namespace command {

std::string solution_hash(const solution& result) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::byte byte : std::as_bytes(std::span{result.x})) {
    hash = (hash ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3;
  }
  return fmt::format("{:016x}", hash);
}

std::string verdict(const solution& result) {
  const std::string state = fmt::format("a relative residual of {:.2e} after {} iterations",
                                        result.relative_residual, result.iterations);
  switch (result.status) {
    case outcome::converged:
      return "converged to " + state;
    case outcome::unfinished:
      return "not converged: the limit stopped it at " + state + ". Raise --max-iterations or --tol";
    case outcome::stalled:
      return "not converged: rounding stopped it at " + state +
             ". The matrix is singular, or too ill-conditioned for this --tol";
    case outcome::not_definite:
      return fmt::format(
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

void print_heading(const std::string& matrix, const linear_system& system) {
  print_line(fmt::format("{}: {} rows, {} nonzeros", matrix, rows(system.a), nonzeros(system.a)));
  print_line("device      iterations  converged   residual  solution hash        seconds");
}

void print_row(const std::string& device, const solution& result) {
  print_line(fmt::format("{:<12}{:>10}  {:<9}{:>11.2e}  {}{:>12.6f}", device, result.iterations,
                         result.status == outcome::converged ? "yes" : "no", result.relative_residual,
                         solution_hash(result), result.seconds));
}

void print_json_row(const std::string& device, const linear_system& system, const solution& result) {
  print_json({{"device", device},
              {"rows", rows(system.a)},
              {"nonzeros", nonzeros(system.a)},
              {"iterations", result.iterations},
              {"converged", result.status == outcome::converged},
              {"relative_residual", result.relative_residual},
              {"solution_hash", solution_hash(result)},
              {"seconds", result.seconds},
              {"setup_seconds", result.setup_seconds}});
}

}  // namespace command

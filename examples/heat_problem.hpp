// The problem that both heat examples solve: the benchmark of the TeaLeaf mini-app.
//
// The domain is [0, 10] x [0, 10], in N x N cells of side h, with insulated walls. It has density rho = 100
// and energy e = 0.0001, except in four rectangles where rho = 0.1. A cell takes the state of the last
// rectangle that it overlaps, once each is shrunk by h / 100 on every side.
//
//   x         y        e
//   0 to 1    1 to 2   25
//   1 to 6    1 to 2   0.1
//   5 to 6    1 to 8   0.1
//   5 to 10   7 to 8   0.1
//
// The field starts as u = rho e. The face between two cells conducts k = dt (1/rho1 + 1/rho2) / (2 h^2).
// Each of ten steps of dt = 0.004 solves u' + sum of k (u' - u' of the neighbour) = u, summed over a cell's
// faces, until the residual's 2-norm is under 1e-15. The result is the sum of h^2 rho u, which the tests
// compare with TeaLeaf's published values to a relative 1e-11:
//
//   N      Published sum
//   10     157.55084183279294
//   250    106.27221178646569
//   500    99.955877498324000
//   1000   97.277332050749976
//   4000   95.462351583362249
//
// Those carry the rounding of a sum taken cell by cell, which passes 1e-11 at N = 1000. So `heat` prints two
// sums. `tree sum` is taken by `reduce` and is the more accurate: at N = 4000 it is 1.1e-11 from the
// published value. `final sum`, which the tests use, is taken cell by cell and afresh every 2^20 cells. It is
// under 1e-11 away there, where one unbroken sum is 1.6e-10 away.
#pragma once

#include <algorithm>
#include <charconv>
#include <heddle/heddle.hpp>
#include <optional>
#include <string_view>

namespace heat {

using heddle::index_t;

inline constexpr double time_step = 0.004;
inline constexpr double domain_side = 10;
inline constexpr double tolerance = 1e-15;
inline constexpr index_t most_iterations = 10'000;

struct material {
  double density;
  double energy;
};

/// The material of the cell in row `i` and column `j`, for cells of side `h`.
HEDDLE_FUNCTION inline material material_at(index_t i, index_t j, double h) {
  const auto overlaps = [h](index_t cell, double from, double to) {
    return static_cast<double>(cell + 1) * h > from + h / 100 && static_cast<double>(cell) * h < to - h / 100;
  };
  const auto inside = [&](double left, double right, double bottom, double top) {
    return overlaps(j, left, right) && overlaps(i, bottom, top);
  };
  if (inside(1, 6, 1, 2) || inside(5, 6, 1, 8) || inside(5, 10, 7, 8)) return {0.1, 0.1};
  return inside(0, 1, 1, 2) ? material{0.1, 25} : material{100, 1e-4};
}

/// A field's value in one cell. A face conducts the sum of its two cells' shares.
struct cell {
  double share;
  double value;
};

/// One row of the step's matrix times a field.
HEDDLE_FUNCTION inline double conduct(cell own, cell left, cell right, cell above, cell below) {
  const auto flux = [&](cell other) { return (own.share + other.share) * (own.value - other.value); };
  return own.value + ((flux(left) + flux(right)) + (flux(above) + flux(below)));
}

/// Sets the first state of n x n cells and of the halo around them. A cell beyond a wall cancels its
/// neighbour's share, which insulates the wall.
struct first_state {
  heddle::view<double, 2> share;
  heddle::view<double, 2> u;
  index_t n;

  HEDDLE_FUNCTION void operator()(index_t i, index_t j) const {
    const double h = domain_side / static_cast<double>(n);
    const index_t row = std::clamp<index_t>(i, 0, n - 1);
    const index_t column = std::clamp<index_t>(j, 0, n - 1);
    const material here = material_at(row, column, h);
    share(i, j) = (row == i && column == j ? 1 : -1) * time_step / (2 * h * h * here.density);
    u(i, j) = here.density * here.energy;
  }
};

struct arguments {
  int n = 0;
  std::string_view device{};
  int steps = 10;
};

inline constexpr std::string_view usage =
    " N [--device NAME] [--steps K]\nN is the number of cells along a side, from 1 up. The benchmark takes "
    "10 steps.";

/// Zero unless all of `text` is a positive number.
inline int positive(std::string_view text) {
  int value = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  return problem == std::errc{} && end == text.data() + text.size() ? std::max(value, 0) : 0;
}

/// Nothing unless the command line follows `usage`.
inline std::optional<arguments> parse(int argc, char** argv) {
  if (argc % 2 != 0) return std::nullopt;
  arguments found{.n = positive(argv[1])};
  for (int k = 2; k < argc; k += 2) {
    const std::string_view option = argv[k];
    if (option == "--device") {
      found.device = argv[k + 1];
    } else if (option == "--steps") {
      found.steps = positive(argv[k + 1]);
    } else {
      return std::nullopt;
    }
  }
  return found.n > 0 && found.steps > 0 ? std::optional{found} : std::nullopt;
}

}  // namespace heat

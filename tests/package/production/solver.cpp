#include <Eigen/Core>
#include <Eigen/LU>
#include <heddle/reduce.hpp>
#include <utility>

namespace hd = heddle;

template <class T>
HEDDLE_FUNCTION T stiffness(T strain);

enum class sizes : short { unknowns = 4 };

#ifdef FROM_THE_NAMED_HOST
const char* host_compiler() { return "named"; }
#else
const char* host_compiler() { return "usual"; }
#endif

double solve() {
  const int n = std::to_underlying(sizes::unknowns);
  const Eigen::MatrixXd twice = 2 * Eigen::MatrixXd::Identity(n, n);
  const Eigen::VectorXd halves = twice.partialPivLu().solve(Eigen::VectorXd::Ones(n));
  const Eigen::Vector3d gravity{0, 0, -10 * halves[0]};

  const hd::queue q{hd::device::select()};
  const auto load = HEDDLE_KERNEL((int i) { return stiffness(gravity.dot(Eigen::Vector3d{1, 1, 1.0 * i})); });
  return hd::reduce(q, n, hd::op::sum<double>{}, load).get();
}

// The kinds of kernel that users bring, each written from the manual with default options.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "../harness.hpp"
#include "../peers.hpp"
#include "kokkos.hpp"
#include "plain.hpp"

namespace bench::kinds {

/// The memory that every side of a trial writes its answer to.
struct answer {
  /// Overwrites it, so that a side can't pass with what another left.
  std::function<void()> spoil;
  std::function<std::vector<double>()> read;
};

/// One kernel on one device.
struct trial {
  std::string name;
  hd::queue q;

  bool on_gpu() const { return q.policy() == hd::policy::cuda; }
  int size(int for_threads, int for_gpu) const { return on_gpu() ? for_gpu : for_threads; }

  /// Elements made of `Number`s from 0 up to 1.
  template <class T, class Number = T, int Rank = 1>
  hd::array<T, Rank> random(const hd::box<Rank>& bounds, std::uint64_t seed) const {
    hd::array<T, Rank> result{q, bounds};
    randomise(reinterpret_cast<Number*>(result.data()), bounds.size() * parts<T, Number>, seed);
    return result;
  }

  /// An array or scalar whose elements are made of `Number`s.
  template <class Number, class T, int Rank>
  answer answer_in(hd::array<T, Rank>& values) const {
    return answer_at(reinterpret_cast<Number*>(values.data()), values.size() * parts<T, Number>);
  }
  template <class Number, class T>
  answer answer_in(hd::scalar<T>& value) const {
    return answer_at(reinterpret_cast<Number*>(value.data()), parts<T, Number>);
  }

  /// Times `step` beside this device's baselines for the problem. Then requires that each baseline's numbers
  /// are within `tolerance` of Heddle's, which is relative for those above 1.
  template <class Problem>
  void time(const Problem& problem, const answer& result, double tolerance,
            const std::function<void()>& step) const {
    q.wait();
#ifdef __CUDACC__
    if constexpr (requires { by_cuda(problem); }) {
      if (on_gpu()) {
        if (has_kokkos()) kokkos::fence();
        return time_beside(by_cuda(problem), has_kokkos() ? by_kokkos(problem) : forms{}, result, tolerance,
                           step);
      }
    }
#endif
    require(!on_gpu(), "the benchmarks weren't built by nvcc");
    time_beside(by_openmp(problem), {}, result, tolerance, step);
  }

 private:
  template <class T, class Number>
  static constexpr index_t parts = sizeof(T) / sizeof(Number);  // NOLINT(bugprone-sizeof-expression)

  template <class Number>
  void randomise(Number* first, index_t count, std::uint64_t seed) const;
  template <class Number>
  answer answer_at(Number* first, index_t count) const;
  void time_beside(const forms& baselines, const forms& peers, const answer& result, double tolerance,
                   const std::function<void()>& step) const;
};

/// Declare one at namespace scope to add a kernel, named `GROUP/KERNEL`. Where another case already times it
/// on a GPU, `gpu_case` names that.
struct add_kernel {
  add_kernel(const char* name, void (*run)(const trial&), const char* gpu_case = nullptr) noexcept;
};

}  // namespace bench::kinds

// Kernels that Heddle makes around a user's.
#pragma once

#include <type_traits>

#include "heddle/config.hpp"
#include "heddle/kernel.hpp"
#include "heddle/kernel/indexing.hpp"

namespace heddle::detail {

/// One half of a `HEDDLE_KERNEL`, as a function for both sides. Only its own side may call it.
template <class Half, class Result, bool ForDevice>
struct one_side {
  Half half;

  template <class... Args>
  HEDDLE_FUNCTION HEDDLE_INLINE Result operator()([[maybe_unused]] const Args&... args) const {
#ifdef HEDDLE_DETAIL_GPU_PASS
    if constexpr (ForDevice) return static_cast<Result>(half(args...));
#else
    if constexpr (!ForDevice) return static_cast<Result>(half(args...));
#endif
    __builtin_unreachable();
  }
};

/// The host's half takes its indices as the user's lambda does. nvcc hides the other's parameters.
template <class Half, class Result, int Dim>
struct index_choice<one_side<Half, Result, false>, Dim> : index_choice<Half, Dim> {};

/// The kernel that `build(function)` makes around the user's function, which returns a `Result`.
template <class Result, class Function, class Build>
auto build_around(const Function& function, const Build& build) {
  detail::on_device(function);  // It refuses a plain lambda, with advice.
  return build(detail::on_host(function));
}

template <class Result, class Host, class Device, class Build>
auto build_around(const kernel_pair<Host, Device>& function, const Build& build) {
  return detail::pair_kernels(build(one_side<Host, Result, false>{detail::on_host(function)}),
                              build(one_side<Device, Result, true>{function.device}));
}

/// Calls `F` with its indices in reverse order, and then whatever else it is given.
template <class F, class Dimensions>
struct transposed_kernel;

template <class F, int... Dim>
struct transposed_kernel<F, dimensions<Dim...>> {
  static constexpr int last = sizeof...(Dim) - 1;

  F kernel;

  template <class... Extra>
  HEDDLE_FUNCTION HEDDLE_INLINE auto operator()(index_taken<F, last - Dim>... each,
                                                const Extra&... extra) const {
    indices<last + 1> index{each...};
    return kernel(static_cast<index_taken<F, Dim>>(index[last - Dim])..., extra...);
  }
};

template <class F, int... Dim, int Asked>
struct index_choice<transposed_kernel<F, dimensions<Dim...>>, Asked>
    : index_choice<F, sizeof...(Dim) - 1 - Asked> {};

/// The kernel for `reversed(range)`. The frames know only boxes whose last dimension is the fastest.
template <class Result, int Rank, class Kernel>
auto transposed(const Kernel& kernel) {
  return detail::build_around<Result>(kernel, []<class Side>(const Side& side) {
    return transposed_kernel<Side, dimensions_of<Rank>>{side};
  });
}

template <class Kernel, int... Dim>
auto result_for(dimensions<Dim...>)
    -> std::invoke_result_t<const host_half<Kernel>&, decltype(index_t{Dim})...>;

/// What a kernel returns for `Rank` indices.
template <class Kernel, int Rank>
using result_of_kernel = std::remove_cvref_t<decltype(detail::result_for<Kernel>(dimensions_of<Rank>{}))>;

}  // namespace heddle::detail

// Taking host arrays through a device's kernel and back.
#pragma once

#include <cstddef>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/config.hpp"
#include "heddle/copy.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/error.hpp"
#include "heddle/for_each.hpp"
#include "heddle/kernel.hpp"
#include "heddle/ops.hpp"
#include "heddle/queue.hpp"

namespace heddle {
namespace detail {

/// Elements [first, first + count) of each array, inputs and then outputs, where kernels on `lane` reach
/// them.
struct pipeline_piece {
  const queue& lane;
  index_t first;
  index_t count;
  void* const* arrays;
};

HEDDLE_API void run_pipeline(const queue& q, std::span<const region> arrays, std::size_t inputs,
                             void (*launch)(const void* self, const pipeline_piece& piece), const void* self,
                             source_location where);

template <class... T>
struct type_list {};

template <class Function, class Inputs, class Outputs>
struct piece_kernel;

template <class Function, class... In, class... Out>
struct piece_kernel<Function, type_list<In...>, type_list<Out...>> {
  Function function;
  index_t first;
  void* arrays[sizeof...(In) + sizeof...(Out)];

  HEDDLE_FUNCTION void operator()(index_t i) const {
    run(i, std::index_sequence_for<In...>{}, std::index_sequence_for<Out...>{});
  }

  template <std::size_t... I, std::size_t... O>
  HEDDLE_FUNCTION void run(index_t i, std::index_sequence<I...> /*inputs*/,
                           std::index_sequence<O...> /*outputs*/) const {
    const auto result = function(first + i, static_cast<const In*>(arrays[I])[i]...);
    if constexpr (sizeof...(Out) == 1) {
      ((static_cast<Out*>(arrays[sizeof...(In) + O])[i] = static_cast<Out>(result)), ...);
    } else {
      static_assert(std::tuple_size_v<decltype(result)> == sizeof...(Out),
                    "heddle: the kernel must return heddle::values with one value for each output");
      ((static_cast<Out*>(arrays[sizeof...(In) + O])[i] = static_cast<Out>(get<O>(result))), ...);
    }
  }
};

/// A tuple of arrays as it is, and a lone array as a tuple.
template <class S>
auto as_tuple(S& arrays) {
  if constexpr (storage<S>) {
    return std::tie(arrays);
  } else {
    return std::apply([](auto&... each) { return std::tie(each...); }, arrays);
  }
}

/// For a forwarding reference: what is written to it, or to each array in it, outlives the call.
template <class To>
inline constexpr bool outlives_call = not_a_temporary<To>;
template <class... Each>
inline constexpr bool outlives_call<std::tuple<Each...>> = (not_a_temporary<Each> && ...);

inline namespace HEDDLE_DETAIL_BUILD {

template <class... In, class... Out, class Kernel>
void pipe(const queue& q, std::tuple<In&...> from, std::tuple<Out&...> to, const Kernel& kernel,
          const launch_options& options, source_location where) {
  static_assert(sizeof...(Out) > 0 && (writable_storage<Out> && ...),
                "heddle: a pipeline needs outputs that it can write");
  static_assert(std::is_invocable_v<const host_half<Kernel>&, index_t, value_of<In>...>,
                "heddle: a pipeline's kernel takes the index, and then an element of each input");
  using result = std::invoke_result_t<const host_half<Kernel>&, index_t, value_of<In>...>;
  const auto launch = [&](const pipeline_piece& piece) {
    const auto build = [&]<class Function>(const Function& function) {
      piece_kernel<Function, type_list<value_of<In>...>, type_list<value_of<Out>...>> made{
          function, piece.first, {}};
      for (std::size_t k = 0; k < std::size(made.arrays); ++k) made.arrays[k] = piece.arrays[k];
      return made;
    };
    heddle::for_each(piece.lane, piece.count, detail::build_around<result>(kernel, build), options, where);
  };
  const auto call = [](const void* self, const pipeline_piece& piece) {
    (*static_cast<decltype(&launch)>(self))(piece);
  };
  const auto with_inputs = [&](const auto&... inputs) {
    const auto run = [&](const auto&... outputs) {
      const region arrays[] = {detail::region_of(inputs)..., detail::target_of(outputs, where)...};
      run_pipeline(q, arrays, sizeof...(In), call, &launch, where);
    };
    std::apply(run, to);
  };
  std::apply(with_inputs, from);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace detail

inline namespace HEDDLE_DETAIL_BUILD {

/// Sets `to[i] = kernel(i, from[i])` on `q`'s device, for host arrays of one length, and returns when that is
/// done. Pieces are uploaded, computed and downloaded at the same time, so the arrays may be larger than the
/// device's memory. For several inputs or outputs, pass `std::tie(a, b)`: the kernel then takes an element of
/// each input, or returns `values{x, y}`. An output may be an input too. `i` counts elements from zero,
/// whatever the bounds.
///
/// It takes at most 72 MiB each of pinned and device memory.
template <class From, class To, class Kernel>
void pipeline(const queue& q, const From& from, To&& to, const Kernel& kernel,
              const launch_options& options = {}, source_location where = source_location::current()) {
  static_assert(detail::outlives_call<To>, "heddle: a pipeline's output can't be a temporary. Use std::tie");
  detail::pipe(q, detail::as_tuple(from), detail::as_tuple(to), kernel, options, where);
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle

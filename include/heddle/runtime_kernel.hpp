// Kernels that are given as text, and compiled while the program runs. They need no GPU compiler at build
// time.
#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "heddle/config.hpp"
#include "heddle/detail/erased_argument.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/detail/team_launch.hpp"
#include "heddle/device.hpp"
#include "heddle/error.hpp"
#include "heddle/queue.hpp"
#include "heddle/tensor/compute.hpp"
#include "heddle/tensor/tensor.hpp"

namespace heddle {
namespace detail::texts {
class kernel;
struct argument_span;
}  // namespace detail::texts

/// One argument of a launch. It holds a number by value, and refers to anything else, which must last until
/// the launch returns.
///
/// A launch throws `invalid_argument` for a wrong count, or elements that have gaps or are misaligned,
/// `type_mismatch` for a wrong type or size, or read-only elements for a pointer to non-const,
/// `not_accessible` for memory out of the device's reach, and `shape_mismatch` for a view of another rank.
/// A view that the kernel may write can't repeat elements. Arguments that overlap, plain pointers and arrays
/// of pointers use a second, slower version of the kernel.
class argument {
 public:
  explicit argument(const detail::texts::erased_argument& erased) : erased_{erased} {}
  /// For a view or a pointer: an array, scalar, mirror, view, span or vector. A pointer needs elements that
  /// lie side by side.
  template <detail::storage S>
    requires detail::not_a_temporary<S>
  argument(S&& elements) {  // NOLINT(bugprone-forwarding-reference-overload)
    erased_.refer_to_storage(elements);
  }
  /// The same for a tensor. While a graph uses it, steps that read it aren't fused.
  argument(const tensors::tensor& elements)
      : erased_{.kind = detail::texts::erased_argument::role::tensor, .data = &elements} {}
  /// For a pointer: elements whose number Heddle can't check.
  template <class T>
  argument(T* elements) {
    erased_.refer_to(elements, detail::texts::erased_argument::unknown_size);
  }
  argument(std::nullptr_t) : argument{static_cast<void*>(nullptr)} {}
  /// A number or a struct, of exactly the parameter's type.
  /// A complex number or a `bfloat16` will also do for a struct of its size, such as CUDA's `double2`.
  template <class T>
    requires(!detail::storage<T> && !std::is_pointer_v<T>)
  argument(const T& value) {
    erased_.hold(value);
  }

  /// For a pipeline: host elements that the kernel sets without reading them, so that they aren't uploaded.
  template <detail::writable_storage S>
    requires detail::not_a_temporary<S>
  static argument out(S&& elements) {
    argument made{elements};
    made.erased_.kind = detail::texts::erased_argument::role::out;
    return made;
  }

 private:
  friend detail::texts::argument_span;
  detail::texts::erased_argument erased_;
};

/// Arguments in braces, or in a vector or span. It refers to them, so don't keep it.
struct argument_list : std::span<const argument> {
  argument_list() = default;
  argument_list(std::initializer_list<argument> listed) : span{listed.begin(), listed.size()} {}
  template <std::convertible_to<span> Range>
  argument_list(const Range& held) : span{held} {}
};

/// How a parameter was declared.
struct parameter {
  std::string name;
  std::string declaration;
  tensors::dtype dtype = tensors::dtype::none;  ///< Of the value or the elements. `none` for a struct.
  bool is_pointer = false;                      ///< False for a view.
  bool is_const = false;                        ///< Of the value or the elements.
  bool is_view = false;
  bool is_generic = false;  ///< It says `auto`, and takes its type from the argument.
};

/// What the two kinds of kernel from text share. Copies are the same kernel, and any thread may use one.
/// Launches and graphs may outlive it.
class HEDDLE_API text_kernel {
 public:
  const std::string& name() const noexcept;
  std::span<const parameter> parameters() const noexcept;
  /// Compiles for a device now, so that the first launch needn't. Throws `errc::compile_failed`, with the
  /// line.
  void compile(const device& on, source_location where = source_location::current()) const;

  // Moving copies, so that there is no empty state to check for.
  text_kernel(const text_kernel&) = default;
  text_kernel& operator=(const text_kernel&) = default;

 protected:
  explicit text_kernel(std::shared_ptr<const detail::texts::kernel> state) : state_{std::move(state)} {}
  ~text_kernel() = default;

  std::shared_ptr<const detail::texts::kernel> state_;
};

/// A loop whose body is C++20 text, for any device but SYCL's.
/// Compiled code stays loaded until the process ends. Loading it may make a GPU finish its queued work.
class HEDDLE_API runtime_kernel : public text_kernel {
 public:
  /// `name` is an identifier, and `parameters` is as in "float a, const float* x, float* y". `body` runs once
  /// for each index `i`, of `n`. `preamble` declares the types and functions that they use.
  /// A parameter is no reference or array, has no default, and hasn't the name of an index. One named `n`
  /// hides the count.
  runtime_kernel(std::string_view name, std::string_view parameters, std::string_view body,
                 std::string_view preamble = {}, source_location where = source_location::current());

  /// The same kernel, without the checks of its subscripts.
  runtime_kernel unchecked() const;

  /// Runs the body for each index of a count or a box, in `q`'s order. The indices are `i`, `j`, `k` and `l`.
  /// Iterations are independent, atomics aside.
  void launch(const queue& q, const any_box& range, argument_list arguments,
              source_location where = source_location::current()) const;

  /// Combines what the body returns for each index, in the order of `heddle::reduce`. The result has no
  /// dimensions. The values are converted to `type`, if it is given.
  /// Without it, every path must return the same type, integers are combined in 64 bits, and 16-bit floats
  /// in `float`. Complex numbers have only `sum` and `prod`. `argmin` and `argmax` give the position in the
  /// box's index order, or `i` in one dimension. They, `min` and `max` refuse an empty range.
  tensors::tensor reduce(const queue& q, const any_box& range, tensors::reduction how,
                         argument_list arguments, tensors::dtype type = tensors::dtype::none,
                         source_location where = source_location::current()) const;

  /// Runs the body once for each team, as `for_each_team` does. The body has `team`, and the team's indices.
  void launch_teams(const queue& q, const any_box& teams, argument_list arguments,
                    const team_options& options = {},
                    source_location where = source_location::current()) const;

  /// Runs the body once for each index, as `heddle::scatter_sum` does under REPRODUCIBLE. The last argument
  /// is the cells, whose parameter is declared as a view and is a `scatter_view` in the body.
  void scatter_sum(const queue& q, const any_box& range, argument_list arguments,
                   std::optional<double> largest_term = {},
                   source_location where = source_location::current()) const;

  /// `launch` for host arrays of `n` elements, of which index `i` uses only element `i`. Pieces are uploaded,
  /// computed and downloaded at the same time. It has finished on return.
  /// The arrays' parameters are pointers or `auto`. Using another element is `errc::out_of_bounds`.
  void pipeline(const queue& q, index_t n, argument_list arguments,
                source_location where = source_location::current()) const;

 private:
  using text_kernel::text_kernel;
};

/// The threads of a `cuda_kernel`: `{.blocks = {40, 30}, .threads = {16, 16}}`.
struct grid {
  struct extents {
    index_t x = 1;
    index_t y = 1;
    index_t z = 1;
  };

  extents blocks{};
  extents threads{};
  std::size_t shared_bytes = 0;  ///< Dynamic shared memory for each block.
};

/// A whole kernel in CUDA source, for CUDA and HIP devices.
class HEDDLE_API cuda_kernel : public text_kernel {
 public:
  /// `name` is as the source would call it, such as "scale" or "blas::scale<float>".
  cuda_kernel(std::string_view name, std::string_view source,
              source_location where = source_location::current());

  /// Runs the kernel in `q`'s order. A grid with no blocks does nothing.
  void launch(const queue& q, const grid& shape, argument_list arguments,
              source_location where = source_location::current()) const;
};

}  // namespace heddle

// What a kernel holds to reach memory.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/check.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/hint.hpp"
#include "heddle/kernel/view_checks.hpp"

#if defined(HEDDLE_DETAIL_RUN_TIME) && defined(HEDDLE_CHECKED)
#include "heddle/kernel/text/checks.hpp"
#endif

namespace heddle {

namespace detail {
/// What the compiler knows about a view's last stride.
enum class last_stride : uint8_t {
  unit,  ///< It is 1, so loops along the last dimension vectorise.
  any,
};

#ifdef HEDDLE_DETAIL_RUN_TIME
/// A text's views take any argument, and so must its functions. Where a stride is 1, inlining shows that.
inline constexpr last_stride usual_last_stride = last_stride::any;
#else
inline constexpr last_stride usual_last_stride = last_stride::unit;
#endif

/// Marks the constructor that trusts its arguments. Users get views from `in`, `out` and `inout`.
struct trusted {};

template <int Rank>
HEDDLE_FUNCTION HEDDLE_INLINE index_t checked_extent(const box<Rank>& bounds, int dim,
                                                     source_location where) {
  const bool exists = detail::check(dim >= 0 && dim < Rank, "extent() is given one of the dimensions", where);
  return exists ? bounds.extent(dim) : 0;
}
}  // namespace detail

inline namespace HEDDLE_DETAIL_CHECKING {

/// Elements that something else owns, indexed by the coordinates of `bounds()`. A view of `const T` comes
/// from `in`, and doesn't convert from a view of `T`.
template <class T, int Rank = 1, detail::last_stride Last = detail::usual_last_stride>
class view {
  static_assert(detail::is_same_on_every_device<T>());
#ifdef HEDDLE_DETAIL_RUN_TIME
  // A text's pointers are `__restrict__`, so the compiler chooses the path.
  static constexpr bool is_unchanging = false;
#else
  static constexpr bool is_unchanging = detail::meta::is_const<T>;
#endif
  static constexpr bool by_value =
      is_unchanging && detail::meta::is_scalar<T> && sizeof(T) <= sizeof(index_t);

 public:
  using element_type = T;
  using value_type = detail::meta::remove_const<T>;
  /// Read-only numbers come back by value.
  using reference = detail::meta::conditional<by_value, value_type, T&>;
  static constexpr int rank = Rank;

  view() = default;

  HEDDLE_FUNCTION view(detail::trusted /*tag*/, T* first, const box<Rank>& bounds,
                       const indices<Rank>& strides, const detail::view_checks& checks = {})
      : data_{first}, bounds_{bounds}, strides_{strides}, checks_{checks.marked<T, Rank>()} {
    origin_ = -distance(bounds.lower());
  }

  template <detail::last_stride From>
    requires(From == detail::last_stride::unit && Last == detail::last_stride::any)
  HEDDLE_FUNCTION view(const view<T, Rank, From>& other)
      : view{detail::trusted{}, other.data_, other.bounds_, other.strides_, other.checks_} {}

#ifdef HEDDLE_DETAIL_RUN_TIME
  /// A text's read-only views load as any other does, so nothing forbids this.
  template <detail::meta::same_as<value_type> Writable>
    requires detail::meta::is_const<T>
  HEDDLE_FUNCTION view(const view<Writable, Rank, Last>& other)
      : view{detail::trusted{}, other.data_, other.bounds_, other.strides_, other.checks_} {}
#endif

  HEDDLE_FUNCTION HEDDLE_INLINE reference operator[](detail::subscript i) const
    requires(Rank == 1)
  {
    return (*this)(i);
  }

  template <detail::meta::integral... I>
    requires(sizeof...(I) + 1 == Rank)
  HEDDLE_FUNCTION HEDDLE_INLINE reference operator()(detail::subscript first, I... rest) const {
    const indices<Rank> index{first.value, rest...};
#ifdef HEDDLE_DETAIL_GPU_PASS
    T* element = checks_.element(step_to(index), 0, index, bounds_, first);
    return *element;
#else
    return *checks_.element(data_, origin_ + distance(index), index, bounds_, first);
#endif
  }

  template <class Hint = detail::hint::give_one_index_for_each_dimension>
    requires(Rank != 1)
  HEDDLE_FUNCTION reference operator[](index_t) const = delete;
  template <class Hint = detail::hint::give_one_index_for_each_dimension, detail::meta::integral... I>
    requires(sizeof...(I) != Rank)
  HEDDLE_FUNCTION reference operator()(I...) const = delete;

  /// The first element: the value, in a view of a scalar.
  HEDDLE_FUNCTION HEDDLE_INLINE reference operator*() const
    requires(Rank == 1)
  {
    return (*this)(detail::unlocated(bounds_.lower(0)));
  }

  HEDDLE_FUNCTION T* operator->() const
    requires(Rank == 1 && detail::meta::is_class<T>)
  {
    return &**this;
  }

  /// The address of the element at the lower corner.
  HEDDLE_FUNCTION T* data() const { return data_; }
  HEDDLE_FUNCTION const box<Rank>& bounds() const { return bounds_; }
  HEDDLE_FUNCTION index_t extent(int dim, source_location where = source_location::current()) const {
    return detail::checked_extent(bounds_, dim, where);
  }
  HEDDLE_FUNCTION index_t size() const { return bounds_.size(); }
  HEDDLE_FUNCTION bool empty() const { return bounds_.empty(); }
  /// In elements.
  HEDDLE_FUNCTION HEDDLE_INLINE index_t stride(int dim) const {
    return Last == detail::last_stride::unit && dim == Rank - 1 ? 1 : strides_[dim];
  }

  /// The elements in `part`, which keep their coordinates.
  HEDDLE_FUNCTION view sub(const box<Rank>& part, source_location where = source_location::current()) const {
    indices<Rank> last = part.upper();
    bool negative = false;
    for (int d = 0; d < Rank; ++d) negative |= last[d]-- < part.lower(d);
    if (!detail::check(!negative, "sub() is given no negative extent", where)) return {};
    if (part.empty()) return {detail::trusted{}, data_, part, strides_, checks_};
    if (!holds(part.lower(), where) || !holds(last, where)) return {};
    return {detail::trusted{}, data_ + origin_ + distance(part.lower()), part, strides_, checks_};
  }

  /// The elements whose index in dimension `Dim` is `k`.
  template <int Dim>
    requires(Rank > 1 && Dim >= 0 && Dim < Rank)
  HEDDLE_FUNCTION auto slice(index_t k, source_location where = source_location::current()) const {
    // As the declared return type, this would make nvcc give `where` the line above.
    using result = view<T, Rank - 1, Dim == Rank - 1 ? detail::last_stride::any : Last>;
    indices<Rank> corner = bounds_.lower();
    corner[Dim] = k;
    if (k < bounds_.lower(Dim) || k >= bounds_.upper(Dim)) {
      detail::index_failed(checks_.name(), corner, bounds_, where);
      return result{};
    }
    indices<Rank - 1> lower;
    indices<Rank - 1> upper;
    indices<Rank - 1> strides;
    for (int d = 0; d < Rank - 1; ++d) {
      const int from = d < Dim ? d : d + 1;
      lower[d] = bounds_.lower(from);
      upper[d] = bounds_.upper(from);
      strides[d] = stride(from);
    }
    return result{detail::trusted{}, empty() ? data_ : data_ + origin_ + distance(corner),
                  box<Rank - 1>::between(lower, upper), strides, checks_};
  }

  /// Whether the elements lie in index order with no gaps.
  HEDDLE_FUNCTION bool contiguous() const {
    const indices<Rank> packed = detail::packed_strides(bounds_);
    for (int d = 0; d < Rank; ++d) {
      if (bounds_.extent(d) > 1 && stride(d) != packed[d]) return empty();
    }
    return true;
  }

  /// All elements of a contiguous view, indexed from zero.
  HEDDLE_FUNCTION view<T> flat(source_location where = source_location::current()) const {
    if (!detail::check(contiguous(), "flat() needs a contiguous view", where)) return {};
    return {detail::trusted{}, data_, size(), 1, checks_};
  }

 private:
  template <class, int, detail::last_stride>
  friend class view;

  /// Not a loop, which would keep the view in memory until too late for g++ to vectorise a deep stencil.
  template <int Dim = Rank - 1>
  HEDDLE_FUNCTION HEDDLE_INLINE index_t distance(const indices<Rank>& index) const {
    if constexpr (Dim == 0) {
      return index[0] * stride(0);
    } else {
      return distance<Dim - 1>(index) + index[Dim] * stride(Dim);
    }
  }

  /// The address of an element, one dimension at a time from the last. A GPU's compiler then finds a
  /// neighbour's address by adding a stride. Given one sum, or a loop here, it multiplies afresh for each.
  template <int Dim = 0>
  HEDDLE_FUNCTION HEDDLE_INLINE T* step_to(const indices<Rank>& index) const {
    if constexpr (Dim == Rank) {
#ifdef HEDDLE_DETAIL_GPU_PASS
      if constexpr (is_unchanging) return detail::gpu::read_only(data_ + origin_);
#endif
      return data_ + origin_;
    } else {
      return step_to<Dim + 1>(index) + index[Dim] * stride(Dim);
    }
  }

  HEDDLE_FUNCTION bool holds(const indices<Rank>& index, source_location where) const {
    if (bounds_.contains(index)) return true;
    detail::index_failed(checks_.name(), index, bounds_, where);
    return false;
  }

  // A real address, not that of index zero: the pool finds the blocks that a kernel uses by these words.
  // The core reads the rest too, in this order: see `view_mark`.
  T* data_ = nullptr;
  index_t origin_ = 0;
  box<Rank> bounds_;
  indices<Rank> strides_;
  detail::view_checks checks_;
};

/// A view whose last stride needn't be 1. Any view converts to one.
template <class T, int Rank = 1>
using strided_view = view<T, Rank, detail::last_stride::any>;

}  // namespace HEDDLE_DETAIL_CHECKING

namespace detail {
template <class Storage>
inline constexpr last_stride last_stride_of = last_stride::unit;
template <class T, int Rank, last_stride Last>
// NOLINTNEXTLINE(*-c-style-cast): it has none
inline constexpr last_stride last_stride_of<view<T, Rank, Last>> = Last;
}  // namespace detail

}  // namespace heddle

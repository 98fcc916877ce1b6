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
#ifdef HEDDLE_DETAIL_RUN_TIME
/// A text's views take any argument, and so must its functions. Where a stride is 1, inlining shows that.
inline constexpr arrangement usual_layout = arrangement::strided;
#else
inline constexpr arrangement usual_layout = arrangement::row_major;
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
/// from `in` or `as_const`. The layout is `row_major` or `column_major`.
template <class T, int Rank = 1, detail::arrangement Layout = detail::usual_layout>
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
  static constexpr bool is_strided = Layout == detail::arrangement::strided;
  static constexpr bool is_by_columns = Layout == column_major;
  static constexpr int fastest = is_by_columns ? 0 : Rank - 1;
  /// The dimension that is `K` places from the slowest.
  template <int K>
  static constexpr int slower = is_by_columns ? Rank - 1 - K : K;
  using bounds_type = detail::meta::conditional<is_by_columns, column_major_box<Rank>, const box<Rank>&>;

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

  template <detail::arrangement From>
    requires(is_strided && From != Layout)
  HEDDLE_FUNCTION view(const view<T, Rank, From>& other)
      : view{detail::trusted{}, other.data_, other.bounds_, other.strides_, other.checks_} {}

#ifdef HEDDLE_DETAIL_RUN_TIME
  /// A text's read-only views load as any other does, so nothing forbids this.
  template <detail::meta::same_as<value_type> Writable>
    requires detail::meta::is_const<T>
  HEDDLE_FUNCTION view(const view<Writable, Rank, Layout>& other)
      : view{detail::trusted{}, other.data_, other.bounds_, other.strides_, other.checks_} {}
#else
  template <detail::meta::same_as<value_type> Writable, detail::arrangement From,
            class Hint = detail::hint::call_as_const_for_a_read_only_view>
    requires(detail::meta::is_const<T> && (From == Layout || is_strided))
  HEDDLE_FUNCTION view(const view<Writable, Rank, From>&) = delete;
#endif

  template <detail::arrangement From,
            class Hint = detail::hint::take_a_strided_view_for_a_column_or_a_pointer_with_strides>
    requires(From == detail::arrangement::strided && !is_strided)
  HEDDLE_FUNCTION view(const view<T, Rank, From>&) = delete;

  /// The same elements, read-only. It sees what is written through this view, in a kernel too.
  HEDDLE_FUNCTION view<const T, Rank, Layout> as_const() const {
    if constexpr (!detail::meta::is_const<T>) detail::expect_reading_own_writes();
    return {detail::trusted{}, data_, bounds_, strides_, checks_};
  }

  /// The same elements with their indices in reverse order, which swaps `row_major` and `column_major`.
  HEDDLE_FUNCTION auto transposed() const {
    constexpr detail::arrangement other = is_strided || Rank == 1 ? Layout
                                          : is_by_columns         ? row_major
                                                                  : column_major;
    return view<T, Rank, other>{detail::trusted{}, data_, detail::reversed(bounds_),
                                detail::reversed(strides_), checks_};
  }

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
  HEDDLE_FUNCTION bounds_type bounds() const { return static_cast<bounds_type>(bounds_); }
  HEDDLE_FUNCTION index_t extent(int dim, source_location where = source_location::current()) const {
    return detail::checked_extent(bounds_, dim, where);
  }
  HEDDLE_FUNCTION index_t size() const { return bounds_.size(); }
  HEDDLE_FUNCTION bool empty() const { return bounds_.empty(); }
  /// In elements.
  HEDDLE_FUNCTION HEDDLE_INLINE index_t stride(int dim) const {
    return !is_strided && dim == fastest ? 1 : strides_[dim];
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
    using result = view<T, Rank - 1,
                        Dim == fastest || is_strided ? detail::arrangement::strided
                        : Rank == 2                  ? row_major
                                                     : Layout>;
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

  /// Whether the elements lie with no gaps, and with the last index the fastest unless it is `column_major`.
  HEDDLE_FUNCTION bool contiguous() const {
    const indices<Rank> packed = detail::packed_strides(bounds());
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
  template <class, int, detail::arrangement>
  friend class view;

  /// Not a loop, which would keep the view in memory until too late for g++ to vectorise a deep stencil.
  template <int K = Rank - 1>
  HEDDLE_FUNCTION HEDDLE_INLINE index_t distance(const indices<Rank>& index) const {
    if constexpr (K == 0) {
      return index[slower<0>] * stride(slower<0>);
    } else {
      return distance<K - 1>(index) + index[slower<K>] * stride(slower<K>);
    }
  }

  /// The address of an element, one dimension at a time from the fastest. A GPU's compiler then finds a
  /// neighbour's address by adding a stride. Given one sum, or a loop here, it multiplies afresh for each.
  template <int K = 0>
  HEDDLE_FUNCTION HEDDLE_INLINE T* step_to(const indices<Rank>& index) const {
    if constexpr (K == Rank) {
#ifdef HEDDLE_DETAIL_GPU_PASS
      if constexpr (is_unchanging) return detail::gpu::read_only(data_ + origin_);
#endif
      return data_ + origin_;
    } else {
      return step_to<K + 1>(index) + index[slower<K>] * stride(slower<K>);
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

/// A view with any strides. Any view converts to one.
template <class T, int Rank = 1>
using strided_view = view<T, Rank, detail::arrangement::strided>;

}  // namespace HEDDLE_DETAIL_CHECKING

}  // namespace heddle

// Ranges of indices in one to six dimensions.
#pragma once

#include "heddle/kernel/config.hpp"
#include "heddle/kernel/traits.hpp"

namespace heddle {

/// One integer for each dimension, written `{i, j}`.
template <int Rank>
class indices {
 public:
  indices() = default;

  template <detail::meta::integral... I>
    requires(sizeof...(I) == Rank)
  HEDDLE_FUNCTION constexpr indices(I... each) : each_{static_cast<index_t>(each)...} {}

  HEDDLE_FUNCTION constexpr index_t& operator[](int dim) { return each_[dim]; }
  HEDDLE_FUNCTION constexpr index_t operator[](int dim) const { return each_[dim]; }
  HEDDLE_FUNCTION constexpr const index_t* data() const { return each_; }

  friend bool operator==(const indices&, const indices&) = default;

 private:
  index_t each_[Rank]{};
};

/// The indices from `lower` up to, but not including, `upper`. The last dimension is the fastest.
template <int Rank>
class box {
  static_assert(Rank >= 1 && Rank <= max_rank, "heddle: a box has one to six dimensions");

 public:
  static constexpr int rank = Rank;

  box() = default;

  /// From zero to these extents. A negative extent is an error wherever the box is used.
  template <detail::meta::integral... I>
    requires(sizeof...(I) == Rank)
  HEDDLE_FUNCTION constexpr box(I... extents) : upper_{extents...} {}

  /// Empty if `upper` is below `lower` in any dimension.
  HEDDLE_FUNCTION static constexpr box between(indices<Rank> lower, indices<Rank> upper) {
    box result;
    result.lower_ = lower;
    for (int d = 0; d < Rank; ++d) result.upper_[d] = upper[d] < lower[d] ? lower[d] : upper[d];
    return result;
  }

  /// Wider by `k` on every side, or narrower if `k` is negative.
  HEDDLE_FUNCTION constexpr box grow(index_t k) const {
    box result = *this;
    for (int d = 0; d < Rank; ++d) {
      if (upper_[d] < lower_[d]) return *this;
      result.lower_[d] -= k;
      result.upper_[d] += k;
    }
    return between(result.lower_, result.upper_);
  }

  HEDDLE_FUNCTION constexpr const indices<Rank>& lower() const { return lower_; }
  HEDDLE_FUNCTION constexpr const indices<Rank>& upper() const { return upper_; }
  HEDDLE_FUNCTION constexpr index_t lower(int dim) const { return lower_[dim]; }
  HEDDLE_FUNCTION constexpr index_t upper(int dim) const { return upper_[dim]; }
  HEDDLE_FUNCTION constexpr index_t extent(int dim) const { return upper_[dim] - lower_[dim]; }

  HEDDLE_FUNCTION constexpr index_t size() const {
    if (empty()) return 0;
    index_t product = 1;
    for (int d = 0; d < Rank; ++d) product *= extent(d);
    return product;
  }

  HEDDLE_FUNCTION constexpr bool empty() const {
    for (int d = 0; d < Rank; ++d) {
      if (upper_[d] <= lower_[d]) return true;
    }
    return false;
  }

  HEDDLE_FUNCTION constexpr bool contains(const indices<Rank>& index) const {
    for (int d = 0; d < Rank; ++d) {
      if (index[d] < lower_[d] || index[d] >= upper_[d]) return false;
    }
    return true;
  }

  friend bool operator==(const box&, const box&) = default;

 private:
  indices<Rank> lower_;
  indices<Rank> upper_;
};

template <detail::meta::integral... I>
HEDDLE_DETAIL_GUIDE box(I...) -> box<sizeof...(I)>;

/// A box whose first dimension is the fastest, as in Fortran. A loop over one runs in that order, and memory
/// that is described by one is laid out in it.
template <int Rank>
class column_major_box : public box<Rank> {
 public:
  column_major_box() = default;
  HEDDLE_FUNCTION constexpr explicit column_major_box(const box<Rank>& range) : box<Rank>{range} {}

  template <detail::meta::integral... I>
    requires(sizeof...(I) == Rank)
  HEDDLE_FUNCTION constexpr column_major_box(I... extents) : box<Rank>{extents...} {}

  HEDDLE_FUNCTION static constexpr column_major_box between(indices<Rank> lower, indices<Rank> upper) {
    return column_major_box{box<Rank>::between(lower, upper)};
  }
  HEDDLE_FUNCTION constexpr column_major_box grow(index_t k) const {
    return column_major_box{box<Rank>::grow(k)};
  }
};

template <detail::meta::integral... I>
HEDDLE_DETAIL_GUIDE column_major_box(I...) -> column_major_box<sizeof...(I)>;

/// The indices from `first` up to, but not including, `last`. It is empty if `last` is the lower.
template <detail::meta::integral First, detail::meta::integral Last>
HEDDLE_FUNCTION constexpr box<1> between(First first, Last last) {
  return box<1>::between({first}, {last});
}

/// The indices that are in both boxes.
template <int Rank>
HEDDLE_FUNCTION constexpr box<Rank> intersection(const box<Rank>& a, const box<Rank>& b) {
  indices<Rank> lower;
  indices<Rank> upper;
  for (int d = 0; d < Rank; ++d) {
    lower[d] = a.lower(d) < b.lower(d) ? b.lower(d) : a.lower(d);
    upper[d] = a.upper(d) < b.upper(d) ? a.upper(d) : b.upper(d);
  }
  return box<Rank>::between(lower, upper);
}

template <int Rank>
HEDDLE_FUNCTION constexpr column_major_box<Rank> intersection(const column_major_box<Rank>& a,
                                                              const box<Rank>& b) {
  return column_major_box<Rank>{heddle::intersection(box<Rank>{a}, b)};
}

namespace detail {

/// Which of a view's strides the compiler knows to be 1, so that loops along that dimension vectorise.
enum class arrangement : uint8_t { row_major, column_major, strided };

template <int Rank>
HEDDLE_FUNCTION constexpr indices<Rank> reversed(const indices<Rank>& index) {
  indices<Rank> result;
  for (int d = 0; d < Rank; ++d) result[d] = index[Rank - 1 - d];
  return result;
}

/// For a box with no negative extent.
template <int Rank>
HEDDLE_FUNCTION constexpr box<Rank> reversed(const box<Rank>& range) {
  return box<Rank>::between(detail::reversed(range.lower()), detail::reversed(range.upper()));
}

/// The strides, in elements, of a box stored without gaps.
template <int Rank>
HEDDLE_FUNCTION constexpr indices<Rank> packed_strides(const box<Rank>& range) {
  indices<Rank> strides;
  strides[Rank - 1] = 1;
  for (int d = Rank - 1; d > 0; --d) strides[d - 1] = range.empty() ? 0 : strides[d] * range.extent(d);
  return strides;
}

template <int Rank>
HEDDLE_FUNCTION constexpr indices<Rank> packed_strides(const column_major_box<Rank>& range) {
  return detail::reversed(detail::packed_strides(detail::reversed(range)));
}

template <class R>
inline constexpr int range_rank = 1;
template <int Rank>
inline constexpr int range_rank<box<Rank>> = Rank;
template <int Rank>
inline constexpr int range_rank<column_major_box<Rank>> = Rank;

template <class R>
using box_for = box<range_rank<R>>;

/// In one dimension the two orders are the same.
template <class R>
inline constexpr bool is_column_major =
    range_rank<R> > 1 && meta::is_same<R, column_major_box<range_rank<R>>>;

template <class R>
inline constexpr arrangement layout_for =
    is_column_major<R> ? arrangement::column_major : arrangement::row_major;

template <int Rank, arrangement Layout>
using box_in = meta::conditional<Layout == arrangement::column_major, column_major_box<Rank>, box<Rank>>;

}  // namespace detail

/// The layouts of an array or a view: the last index is the fastest, or the first.
inline constexpr detail::arrangement row_major = detail::arrangement::row_major;
inline constexpr detail::arrangement column_major = detail::arrangement::column_major;

/// What a loop runs over: a count or a box.
template <class R>
concept index_range =
    detail::meta::integral<R> || detail::meta::is_one_of<R, box<R::rank>, column_major_box<R::rank>>;

}  // namespace heddle

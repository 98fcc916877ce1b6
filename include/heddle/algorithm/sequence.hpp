// An algorithm's argument as elements side by side, so that no algorithm is compiled for ranks or strides.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <type_traits>

#include "heddle/access.hpp"
#include "heddle/algorithm/algorithm_call.hpp"
#include "heddle/array.hpp"
#include "heddle/config.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/kernel/indexing.hpp"
#include "heddle/view.hpp"

namespace heddle::detail {

/// Storage that a forwarding reference may be written through.
template <class S>
concept output = writable_storage<S> && not_a_temporary<S>;

/// Whether each dimension steps over all that those with shorter strides span, so that no elements coincide.
template <class View>
bool strides_nest(const View& elements) {
  if (elements.empty()) return true;
  for (int d = 0; d < View::rank; ++d) {
    const index_t stride = std::abs(elements.stride(d));
    index_t span = 0;
    for (int other = 0; other < View::rank; ++other) {
      const index_t shorter = std::abs(elements.stride(other));
      if (other != d && shorter <= stride) span += shorter * (elements.extent(other) - 1);
    }
    if (elements.extent(d) > 1 && stride <= span) return false;
  }
  return true;
}

inline namespace HEDDLE_DETAIL_BUILD {

/// The same elements, in a view that counts them with the last index the fastest.
template <class T, int Rank, arrangement Layout>
view<T, Rank, Layout == column_major ? arrangement::strided : Layout> in_index_order(
    const view<T, Rank, Layout>& elements) {
  return elements;
}

/// A view whose index order is that of a loop over an `R`.
template <class R, class View>
auto by_rows_of(const View& elements) {
  if constexpr (is_column_major<R>) {
    return detail::in_index_order(elements.transposed());
  } else {
    return detail::in_index_order(elements);
  }
}

/// A view whose index order is that in which the elements count as a sequence.
template <class View>
auto in_own_order(const View& elements) {
  return detail::by_rows_of<std::remove_cvref_t<decltype(elements.bounds())>>(elements);
}

/// Copies a view's elements, in index order, to `packed` or back from it.
template <class View, bool Back>
struct repack {
  View elements;
  numbered_box<View::rank> order;
  typename View::value_type* packed;

  HEDDLE_FUNCTION void operator()(index_t position) const {
    const indices<View::rank> index = order[position];
    index_t offset = 0;
    for (int d = 0; d < View::rank; ++d)
      offset += (index[d] - elements.bounds().lower(d)) * elements.stride(d);
    if constexpr (Back) {
      elements.data()[offset] = packed[position];
    } else {
      packed[position] = elements.data()[offset];
    }
  }
};

template <class View>
void require_distinct_elements(const algorithm_call& call, const View& elements, const operand& described) {
  if (detail::strides_nest(elements)) return;
  refuse(call, described, "has strides that let its elements overlap, such as a stride of 0",
         "Give each index an element of its own.");
}

/// The view's own memory if it has no gaps, and otherwise a copy.
template <class View>
class sequence {
  static constexpr bool may_have_gaps = View::rank > 1 || layout_of<View> == arrangement::strided;
  static_assert(layout_of<View> != column_major);

 public:
  using element_type = typename View::element_type;

  sequence(const algorithm_call& call, const View& elements, const char* role, std::string_view name,
           counting_order order = counting_order::either)
      : call_{call}, elements_{elements}, described_{role, name, elements.size(), order} {
    call.watch.add_all_in(elements);
    if constexpr (may_have_gaps) {
      if (elements.contiguous()) return;
      if constexpr (!std::is_const_v<element_type>)
        detail::require_distinct_elements(call, elements, described_);
      take_copy();
    }
  }

  element_type* data() { return copy_.empty() ? elements_.data() : copy_.data(); }
  index_t size() const { return described_.size; }
  const operand& described() const { return described_; }

  template <class Other>
  bool overlaps(sequence<Other>& other) {
    const auto address = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
    return size() > 0 && other.size() > 0 && address(data()) < address(other.data() + other.size()) &&
           address(other.data()) < address(data() + size());
  }

  /// Makes sure that writing `other` leaves these elements as they are.
  template <class Other>
  void keep_apart_from(sequence<Other>& other) {
    if (overlaps(other)) take_copy();
  }

  /// To be called after the steps that write the elements.
  void write_back() {
    if constexpr (may_have_gaps) {
      if (!copy_.empty()) move_elements<true>();
    }
  }

 private:
  void take_copy() {
    copy_ = call_.temporary<typename View::value_type>(size());
    move_elements<false>();
  }

  template <bool Back>
  void move_elements() {
    detail::step(call_, size(),
                 repack<View, Back>{elements_, numbered_box<View::rank>{elements_.bounds()}, copy_.data()});
  }

  const algorithm_call& call_;
  View elements_;
  operand described_;
  array<typename View::value_type> copy_;
};

template <class View>
auto sequence_of(const algorithm_call& call, const View& elements, const char* role, std::string_view name) {
  int long_dimensions = 0;
  for (int d = 0; d < View::rank; ++d) long_dimensions += elements.extent(d) > 1 ? 1 : 0;
  constexpr counting_order own = is_column_major<std::remove_cvref_t<decltype(elements.bounds())>>
                                     ? counting_order::by_columns
                                     : counting_order::by_rows;
  return sequence{call, detail::in_own_order(elements), role, name,
                  long_dimensions > 1 ? own : counting_order::either};
}

template <storage S>
auto input_sequence(const algorithm_call& call, const S& source, const char* role) {
  return detail::sequence_of(call, heddle::in(call.q, source, call.where), role, detail::name_of(source));
}

template <storage S>
auto output_sequence(const algorithm_call& call, S& target, const char* role, access mode) {
  return detail::sequence_of(call, detail::view_storage<value_of<S>>(call.q, target, mode, call.where), role,
                             detail::name_of(target));
}

}  // namespace HEDDLE_DETAIL_BUILD
}  // namespace heddle::detail

// Shapes, strides and axes.

#include <algorithm>
#include <ostream>

#include "support/formatted.hpp"
#include "support/strides.hpp"
#include "tensor/rules.hpp"

namespace heddle::tensors {

dims::dims(std::span<const index_t> values) {
  for (const index_t value : values) push_back(value);
}

void dims::push_back(index_t value) {
  if (size_ == max_rank) {
    throw error{errc::invalid_argument, formatted("a tensor has at most {} dimensions", max_rank)};
  }
  values_[size_++] = value;
}

std::ostream& operator<<(std::ostream& out, const dims& values) {
  return out << detail::fusion::text_of(values);
}

}  // namespace heddle::tensors

namespace heddle::detail::fusion {

index_t count_of(const dims& shape) {
  // Zeros are left out of the test, so that strides and partial products can't wrap either.
  constexpr index_t most = index_t{1} << 59;
  index_t product = 1;
  bool empty = false;
  for (const index_t extent : shape) {
    if (extent < 0) {
      throw error{errc::invalid_argument, formatted("the shape {} has a negative extent", text_of(shape))};
    }
    empty |= extent == 0;
    if (__builtin_mul_overflow(product, std::max<index_t>(extent, 1), &product) || product > most) {
      throw error{errc::out_of_memory,
                  formatted("the shape {} has more elements than any machine holds", text_of(shape))};
    }
  }
  return empty ? 0 : product;
}

index_t count_of(const dims& shape, int first, int last) {
  return count_of(dims{std::span{shape.begin() + first, shape.begin() + last}});
}

dims repeated(index_t value, int count) {
  dims values;
  while (values.size() < count) values.push_back(value);
  return values;
}

dims packed_strides(const dims& shape) {
  dims strides = shape;
  index_t step = 1;
  for (int d = shape.size() - 1; d >= 0; --d) {
    strides[d] = step;
    step *= std::max<index_t>(shape[d], 1);
  }
  return strides;
}

bool is_packed(const dims& shape, const dims& strides) {
  return lie_side_by_side(shape.size(), shape, strides, 1);
}

dims broadcast_strides(const dims& shape, const dims& strides, const dims& to) {
  dims result = to;
  const int added = to.size() - shape.size();
  for (int d = 0; d < to.size(); ++d) result[d] = d < added || shape[d - added] == 1 ? 0 : strides[d - added];
  return result;
}

dims broadcast(const dims& a, const dims& b) {
  const dims& shorter = a.size() < b.size() ? a : b;
  dims result = a.size() < b.size() ? b : a;
  index_t* extent = result.end() - shorter.size();
  for (const index_t other : shorter) {
    if (*extent == 1) *extent = other;
    if (*extent++ != other && other != 1) {
      throw error{errc::shape_mismatch,
                  formatted("the shapes {} and {} don't broadcast together", text_of(a), text_of(b)),
                  "Counting from the last, each pair of extents must be equal or hold a 1."};
    }
  }
  return result;
}

bool broadcasts_to(const dims& shape, const dims& to) {
  return shape.size() <= to.size() &&
         std::equal(shape.begin(), shape.end(), to.end() - shape.size(),
                    [](index_t own, index_t wanted) { return own == wanted || own == 1; });
}

reach reach_of(const dims& shape, const dims& strides) {
  reach found;
  for (int d = 0; d < shape.size(); ++d) {
    (strides[d] < 0 ? found.least : found.greatest) += (shape[d] - 1) * strides[d];
  }
  return found;
}

int axis_of(index_t axis, int rank) {
  if (axis >= -rank && axis < rank) return static_cast<int>(axis < 0 ? axis + rank : axis);
  throw error{errc::out_of_bounds,
              formatted("there is no axis {} in {} dimension{}", axis, rank, rank == 1 ? "" : "s")};
}

unsigned axis_set(const tensors::axes& chosen, int rank) {
  if (!chosen) return (1U << static_cast<unsigned>(rank)) - 1;
  unsigned set = 0;
  for (const index_t each : *chosen) {
    const int axis = axis_of(each, rank);
    if (has_axis(set, axis)) {
      throw error{errc::invalid_argument, formatted("the axes {} repeat one", text_of(*chosen))};
    }
    set |= 1U << static_cast<unsigned>(axis);
  }
  return set;
}

std::string text_of(const dims& values) {
  std::string text;
  for (const index_t value : values) text += formatted("{}{}", text.empty() ? "" : ", ", value);
  return formatted("({}{})", text, values.size() == 1 ? "," : "");
}

}  // namespace heddle::detail::fusion

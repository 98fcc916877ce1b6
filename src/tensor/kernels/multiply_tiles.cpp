// The product of matrices where no library serves. A team makes one tile of the result, from panels of the
// operands that it copies to scratch memory. The order of additions is the same on every device.
#include <cstdint>

#include "heddle/kernel/indexing.hpp"
#include "heddle/team.hpp"
#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {
namespace {

constexpr bool on_host = native_policy == policy::none;
#ifdef __x86_64__
constexpr int vector_bytes = 32;
#else
constexpr int vector_bytes = 16;
#endif

/// What one instruction multiplies. Left to itself, g++ vectorises the wrong one of the loops below.
template <class T>
struct lanes_of {
#ifdef HEDDLE_DETAIL_NATIVE_HEADER
  using type = T;
#else
  using type __attribute__((vector_size(vector_bytes), aligned(sizeof(T)), may_alias)) = T;
#endif
};

template <class T>
struct tile_product {
  using team_size = fixed_team<default_block_size>;
  using lanes = typename lanes_of<T>::type;
  static_assert(alignof(lanes) == alignof(T), "a row may start at any element");

  static constexpr int side = on_host ? 96 : 64;
  /// The terms that are summed before they join the result.
  static constexpr int depth = 256 / sizeof(T);
  /// The part of a tile that one item of a phase keeps in registers.
  static constexpr int rows = 4;
  static constexpr int vectors = on_host ? 64 / vector_bytes : 4;
  static constexpr int columns = on_host ? 64 / sizeof(T) : vectors;
  /// A panel that is written down its columns then spreads over a GPU's banks.
  static constexpr int pitch = side + (on_host ? columns : 4);
  static constexpr std::size_t scratch_bytes = 2 * depth * pitch * sizeof(T);

  /// Both are indexed (batch, term, row or column of the result).
  strided_view<const T, 3> a;
  strided_view<const T, 3> b;
  T* c;
  index_t c_stride;

  HEDDLE_FUNCTION void operator()(team& members) const {
    const index_t batch = members.index(0);
    const index_t row = members.index(1) * side;
    const index_t column = members.index(2) * side;
    const index_t n = b.extent(2);
    const auto height = static_cast<int>(lesser(side, a.extent(2) - row));
    const auto width = static_cast<int>(lesser(side, n - column));
    T* const tile = c + batch * c_stride + row * n + column;
    T* const left = members.scratch<T>(index_t{depth * pitch}).data();
    T* const right = members.scratch<T>(index_t{depth * pitch}).data();

    for (index_t term = 0; term < a.extent(1); term += depth) {
      const auto terms = static_cast<int>(lesser(depth, a.extent(1) - term));
      load(members, a, {batch, term, row}, terms, height, left);
      load(members, b, {batch, term, column}, terms, width, right);
      members.for_each(box<2>{divide_up(height, rows), side / columns}, [=](index_t down, index_t across) {
        const auto i = static_cast<int>(down) * rows;
        const auto j = static_cast<int>(across) * columns;
        if (j < width)
          add_part(left + i, right + j, terms, term == 0, tile + i * n + j, n, height - i, width - j);
      });
    }
  }

  /// Copies a panel, reading along the axis whose elements lie closer, and pads it with zeros.
  HEDDLE_FUNCTION static void load(team& members, const strided_view<const T, 3>& whole,
                                   const indices<3>& corner, int terms, int extent, T* panel) {
    const index_t down = whole.stride(1);
    const index_t along = whole.stride(2);
    const T* from = whole.data() + corner[0] * whole.stride(0) + corner[1] * down + corner[2] * along;
    const index_t padded = divide_up(extent, columns) * columns;
    if (down == 1 || down == -1) {
      members.for_each(box<2>{padded, on_host ? terms : depth}, [=](index_t i, index_t t) {
        panel[t * pitch + i] = i < extent && t < terms ? from[t * down + i * along] : T{0};
      });
    } else {
      members.for_each(box<2>{terms, on_host ? padded : side}, [=](index_t t, index_t i) {
        panel[t * pitch + i] = i < extent ? from[t * down + i * along] : T{0};
      });
    }
  }

  HEDDLE_FUNCTION static void add_part(const T* left, const T* right, int terms, bool is_first, T* to,
                                       index_t n, int height, int width) {
    lanes sums[rows][vectors]{};
    for (int t = 0; t < terms; ++t, left += pitch, right += pitch) {
      HEDDLE_UNROLL
      for (int i = 0; i < rows; ++i) {
        HEDDLE_UNROLL
        for (int j = 0; j < vectors; ++j) sums[i][j] += left[i] * reinterpret_cast<const lanes*>(right)[j];
      }
    }
    HEDDLE_UNROLL
    for (int i = 0; i < rows; ++i, to += n) {
      if (i >= height) return;
      if (width >= columns) {
        auto* const whole = reinterpret_cast<lanes*>(to);
        HEDDLE_UNROLL
        for (int j = 0; j < vectors; ++j) whole[j] = is_first ? sums[i][j] : whole[j] + sums[i][j];
      } else {
        T part[columns];
        HEDDLE_UNROLL
        for (int j = 0; j < vectors; ++j) reinterpret_cast<lanes*>(part)[j] = sums[i][j];
        for (int j = 0; j < width; ++j) to[j] = is_first ? part[j] : to[j] + part[j];
      }
    }
  }
};

template <class T>
void multiply_as(const queue& q, const product_request& p) {
  using kernel = tile_product<T>;
  const kernel product{{trusted{},
                        static_cast<const T*>(p.a.data),
                        {p.count, p.k, p.m},
                        {p.a.batch_stride, p.a.column_stride, p.a.row_stride}},
                       {trusted{},
                        static_cast<const T*>(p.b.data),
                        {p.count, p.k, p.n},
                        {p.b.batch_stride, p.b.row_stride, p.b.column_stride}},
                       static_cast<T*>(p.c.data),
                       p.c.batch_stride};
  heddle::for_each_team(q, box<3>{p.count, divide_up(p.m, kernel::side), divide_up(p.n, kernel::side)},
                        product, {.name = "matmul", .scratch_bytes = kernel::scratch_bytes}, {});
}

}  // namespace

void multiply_tiles(const queue& q, const product_request& request) {
  if (request.type == tensors::dtype::float32) return multiply_as<float>(q, request);
  if (request.type == tensors::dtype::float64) return multiply_as<double>(q, request);
  // Signed integers wrap as unsigned ones do.
  (tensors::size_of(request.type) == 4 ? multiply_as<std::uint32_t> : multiply_as<std::uint64_t>)(q, request);
}

}  // namespace heddle::detail::fusion

// Every type is sorted as unsigned keys of 32 or 64 bits, each of which carries its element or its position.
// So the sorts themselves, which are slow to compile, exist only twice.
#include <cstdint>
#include <limits>

#include "heddle/sort.hpp"
#include "heddle/team.hpp"
#include "tensor/kernels/sort_keys.hpp"
#include "tensor/kernels/table.hpp"
#include "tensor/rules.hpp"

namespace heddle::detail::fusion {
namespace {

template <class Word>
using items = sort_items<Word, Word>;
using key_order = natural_order<false>;

template <class Word>
HEDDLE_FUNCTION items<Word> advanced(const items<Word>& from, index_t count) {
  return {from.keys + count, from.values + count};
}

template <class Word>
struct make_items {
  element_bits<Word> from;
  key_rule<Word> key_of;
  items<Word> to;
  bool carries_positions;
  index_t length;
  divider by_length;

  HEDDLE_FUNCTION void operator()(index_t i) const {
    const Word bits = from[i];
    to.keys[i] = key_of(bits);
    to.values[i] = carries_positions ? static_cast<Word>(i - by_length.divide(i) * length) : bits;
  }
};

/// For results that aren't as wide as the words that carried them.
template <class Word>
struct store_values {
  view<const Word> values;
  void* to;
  std::size_t width;

  HEDDLE_FUNCTION void operator()(index_t i) const {
    if (width == 8) {
      static_cast<std::uint64_t*>(to)[i] = values[i];
    } else if (width == 2) {
      static_cast<std::uint16_t*>(to)[i] = static_cast<std::uint16_t>(values[i]);
    } else {
      static_cast<std::uint8_t*>(to)[i] = static_cast<std::uint8_t>(values[i]);
    }
  }
};

/// Merges neighbouring runs of `width` items in each row. An index writes `piece` items of one row.
template <class Word>
struct merge_rows {
  items<Word> from;
  items<Word> to;
  index_t length;
  index_t width;
  index_t piece;

  HEDDLE_FUNCTION index_t pieces() const { return divide_up(length, piece); }

  HEDDLE_FUNCTION void operator()(index_t number) const {
    const index_t row = number / pieces();
    const merger<Word, Word, key_order> with{advanced(from, row * length), advanced(to, row * length), {}};
    merge_runs<Word, Word, key_order>{with, length, width, piece}(number - row * pieces());
  }
};

/// The items that a team takes at a time. It has two such tiles, and merges from one into the other.
template <class Word>
struct row_tile {
  static constexpr index_t size = 8192 / sizeof(Word);
  static constexpr std::size_t scratch_bytes = 4 * size * sizeof(Word);
  /// What one item of a phase merges. It is odd, so that neighbours write to different banks.
  static constexpr index_t piece = 9;

  HEDDLE_FUNCTION static items<Word> take(team& members) {
    return {members.scratch<Word>(index_t{size}).data(), members.scratch<Word>(index_t{size}).data()};
  }
};

/// A team sorts as many whole rows as fit its tile, or else one tile of a row.
template <class Word>
struct sort_row_tiles {
  using tile = row_tile<Word>;
  using team_size = fixed_team<default_block_size>;

  items<Word> from;
  items<Word> to;
  index_t rows;
  index_t length;
  index_t rows_in_tile;
  index_t piece;

  HEDDLE_FUNCTION void operator()(team& members) const {
    const sort_row_tiles self = *this;
    const index_t row = members.index(0) * rows_in_tile;
    const index_t column = members.index(1) * tile::size;
    const index_t height = lesser(rows_in_tile, rows - row);
    const index_t count = lesser(tile::size, length - column);
    const index_t first = row * length + column;
    items<Word> sorted = tile::take(members);
    items<Word> other = tile::take(members);

    members.for_each(height * count, [=](index_t i) { sorted.set(i, self.from, first + i); });
    members.for_each(box<2>{height, divide_up(count, first_run)}, [=](index_t i, index_t run) {
      const items<Word> own = advanced(sorted, i * count);
      sort_runs<Word, Word, key_order>{own, own, count, {}}(run);
    });
    for (index_t width = first_run; width < count; width *= 2) {
      const merge_rows<Word> pass{sorted, other, count, width, piece};
      members.for_each(height * pass.pieces(), pass);
      sorted = pass.to;
      other = pass.from;
    }
    members.for_each(height * count, [=](index_t i) { self.to.set(first + i, sorted, i); });
  }
};

template <class Word>
void sort_each_row(const algorithm_call& call, const items<Word>& home, index_t rows, index_t length) {
  using tile = row_tile<Word>;
  constexpr bool on_host = native_policy == policy::none;
  // Sorting by digits is about three times as fast as merging, but only a long row keeps a device busy.
  const index_t threads = on_host ? host_parts(call.q, rows * length, 1) : 0;
  const index_t long_row = !on_host ? index_t{1} << 19 : threads <= 2 ? tile::size : 6000 * threads;
  if (length >= long_row || (rows == 1 && length > tile::size)) {
    for (index_t row = 0; row < rows; ++row) {
      const items<Word> own = advanced(home, row * length);
      detail::sort_in_place(call, own.keys, own.values, length, key_order{});
    }
    return;
  }

  const index_t piece = on_host ? tile::size : tile::piece;
  const index_t rows_in_tile = length < tile::size ? tile::size / length : 1;
  const index_t spare_size = length > tile::size ? rows * length : 0;
  auto spare_keys = call.temporary<Word>(spare_size);
  auto spare_values = call.temporary<Word>(spare_size);
  const auto first_runs = [&](items<Word> to) {
    heddle::for_each_team(call.q, box<2>{divide_up(rows, rows_in_tile), divide_up(length, tile::size)},
                          sort_row_tiles<Word>{home, to, rows, length, rows_in_tile, piece},
                          {.name = call.name, .scratch_bytes = tile::scratch_bytes}, call.where);
  };
  const sort_job<Word, Word> job{home, {spare_keys.data(), spare_values.data()}, length};
  detail::merge_in_passes(job, tile::size, first_runs, [&](items<Word> from, items<Word> to, index_t width) {
    const merge_rows<Word> pass{from, to, length, width, piece};
    detail::step(call, rows * pass.pieces(), pass);
  });
}

template <class Word>
void sort_as(const algorithm_call& call, const sort_request& request) {
  const index_t size = request.rows * request.length;
  const std::size_t width = tensors::size_of(request.type);
  const std::size_t result_width = request.wants_positions ? sizeof(index_t) : width;
  auto keys = call.temporary<Word>(size);
  auto values = call.temporary<Word>(result_width == sizeof(Word) ? 0 : size);
  const items<Word> home{keys.data(), values.empty() ? static_cast<Word*>(request.to) : values.data()};

  const element_bits<Word> from{request.from, size, request.type};
  detail::step(call, size,
               make_items<Word>{from, key_rule<Word>{request.type, request.descending}, home,
                                request.wants_positions, request.length, divider{request.length}});
  fusion::sort_each_row(call, home, request.rows, request.length);
  if constexpr (sizeof(Word) == 4) {
    if (!values.empty())
      detail::step(call, size,
                   store_values<Word>{detail::reading(home.values, size), request.to, result_width});
  }
}

}  // namespace

void sort_rows(const queue& q, const sort_request& request) {
  const algorithm_call call{q, request.wants_positions ? "argsort" : "sort", {}};
  const bool wide = tensors::size_of(request.type) == 8 ||
                    (request.wants_positions && request.length > std::numeric_limits<std::uint32_t>::max());
  (wide ? sort_as<std::uint64_t> : sort_as<std::uint32_t>)(call, request);
}

}  // namespace heddle::detail::fusion

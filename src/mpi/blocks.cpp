// Blocks and their halos. Both are products of what happens along each dimension alone.

#include <algorithm>
#include <optional>
#include <sstream>
#include <tuple>
#include <utility>

#include "heddle/kernel/indexing.hpp"
#include "heddle/mpi/decomposition.hpp"
#include "heddle/mpi/halo_exchange.hpp"
#include "mpi/calls.hpp"
#include "support/formatted.hpp"

namespace heddle {
namespace {

template <int Rank>
std::string text_of(const box<Rank>& range) {
  return (std::ostringstream{} << range).str();
}

template <int Rank>
box<Rank> with_side(const box<Rank>& range, int dim, index_t from, index_t to) {
  indices<Rank> lower = range.lower();
  indices<Rank> upper = range.upper();
  lower[dim] = from;
  upper[dim] = to;
  return box<Rank>::between(lower, upper);
}

/// One dimension of a decomposition. The longer blocks come first.
struct axis {
  index_t lower;
  index_t extent;
  int blocks;

  template <int Rank>
  axis(const mpi::decomposition<Rank>& of, int dim)
      : lower{of.whole().lower(dim)}, extent{of.whole().extent(dim)}, blocks{of.grid()[dim]} {}

  index_t start(index_t k) const { return lower + k * (extent / blocks) + std::min(k, extent % blocks); }
  box<1> block(index_t k, index_t shift = 0) const {
    return box<1>::between(start(k) + shift, start(k + 1) + shift);
  }

  int block_at(index_t index) const {
    const index_t longer = extent % blocks;
    const index_t length = extent / blocks;
    return static_cast<int>(index < start(longer) ? (index - lower) / (length + 1)
                                                  : (index - lower - longer) / length);
  }
};

/// Tries every grid that has what the user chose, and keeps the one with the fewest idle ranks and then the
/// least cut. On a tie it cuts the slowest dimension, whose faces have no gaps.
template <int Rank>
struct grid_search {
  box<Rank> whole;
  std::array<int, Rank> chosen;
  std::optional<std::array<int, Rank>> best{};
  std::pair<double, double> least_cost{};

  void extend(std::array<int, Rank> grid, int dim, int ranks) {
    if (dim == Rank) return ranks == 1 ? judge(grid) : void();
    for (int blocks = ranks; blocks >= (dim == Rank - 1 ? ranks : 1); --blocks) {
      grid[dim] = blocks;
      if (ranks % blocks == 0 && (chosen[dim] == 0 || chosen[dim] == blocks))
        extend(grid, dim + 1, ranks / blocks);
    }
  }

  void judge(const std::array<int, Rank>& grid) {
    std::pair<double, double> cost{-1, 0};
    for (int d = 0; d < Rank && !whole.empty(); ++d) {
      const auto busy = static_cast<double>(std::min<index_t>(grid[d], whole.extent(d)));
      const index_t face = whole.size() / whole.extent(d);
      cost = {cost.first * busy, cost.second + (busy - 1) * static_cast<double>(face)};
    }
    if (best && cost >= least_cost) return;
    best = grid;
    least_cost = cost;
  }
};

/// Cells that pass between this rank and `rank`, in this rank's coordinates.
template <int Rank>
struct piece {
  int rank = 0;
  /// From the sender's coordinates to the receiver's. Both ends put their pieces in this order.
  std::array<index_t, Rank> shift{};
  box<Rank> cells;
  /// In how many dimensions it lies outside the receiver's block.
  int outside = 0;
};

template <int Rank>
std::vector<piece<Rank>> find_pieces(const mpi::decomposition<Rank>& blocks, const mpi::halo_options& options,
                                     bool sent) {
  std::vector<piece<Rank>> found(blocks.local().empty() ? 0 : 1);
  for (int d = 0; d < Rank && !found.empty(); ++d) {
    const axis along{blocks, d};
    const int own = along.block_at(blocks.local().lower(d));
    const index_t turns = blocks.periodic()[d] ? detail::divide_up(options.width, along.extent) : 0;
    std::vector<piece<Rank>> longer;
    for (int other = 0; other < std::min<index_t>(along.blocks, along.extent); ++other) {
      for (index_t shift = -turns * along.extent; shift <= turns * along.extent; shift += along.extent) {
        const box<1> side =
            sent ? intersection(along.block(own), along.block(other, -shift).grow(options.width))
                 : intersection(along.block(other, shift), along.block(own).grow(options.width));
        if (side.empty()) continue;
        for (piece<Rank> each : found) {
          each.rank = each.rank * along.blocks + other;
          each.shift[d] = shift;
          each.cells = with_side(each.cells, d, side.lower(0), side.upper(0));
          each.outside += other != own || shift != 0 ? 1 : 0;
          longer.push_back(each);
        }
      }
    }
    found = std::move(longer);
  }
  std::erase_if(found, [&](const piece<Rank>& each) {
    return each.outside == 0 || (each.outside > 1 && !options.corners);
  });
  std::sort(found.begin(), found.end(), [](const auto& a, const auto& b) {
    return std::tie(a.rank, a.shift) < std::tie(b.rank, b.shift);
  });
  return found;
}

/// Parts the pieces into those of this rank and those of others, and returns one parcel for each other rank.
template <int Rank>
std::vector<detail::parcel> sort_out(const std::vector<piece<Rank>>& pieces, int own_rank,
                                     std::vector<box<Rank>>& own, std::vector<box<Rank>>& others) {
  std::vector<detail::parcel> parcels;
  for (const piece<Rank>& each : pieces) {
    (each.rank == own_rank ? own : others).push_back(each.cells);
    if (each.rank == own_rank) continue;
    if (parcels.empty() || parcels.back().rank != each.rank) parcels.push_back({each.rank, 0});
    parcels.back().count += each.cells.size();
  }
  return parcels;
}

template <int Rank>
detail::region part_of(detail::region field, const box<Rank>& bounds, const box<Rank>& part) {
  for (int d = 0; d < Rank; ++d) {
    field.data = static_cast<std::byte*>(field.data) + (part.lower(d) - bounds.lower(d)) * field.strides[d];
    field.extents[d] = part.extent(d);
  }
  return field;
}

}  // namespace

namespace mpi {

template <int Rank>
decomposition<Rank>::decomposition(const communicator& comm, const box<Rank>& whole,
                                   const decomposition_options<Rank>& options, source_location where)
    : comm_{comm}, whole_{whole}, options_{options} {
  std::vector<index_t> given(13, Rank);  // As many for any number of dimensions.
  for (int d = 0; d < Rank; ++d) {
    const index_t along[] = {whole.lower(d), whole.upper(d), options.grid[d], options.periodic[d]};
    std::ranges::copy(along, given.begin() + 4 * d);
  }
  detail::require_agreement(comm, given, errc::invalid_argument, "boxes or options for a decomposition",
                            where);
  detail::checked_size(whole, where);
  grid_search<Rank> search{whole, options.grid};
  search.extend({}, 0, comm.size());
  if (!search.best) {
    std::string grid;
    for (const int blocks : options.grid) grid += formatted("{}{}", grid.empty() ? "" : " x ", blocks);
    throw error{errc::invalid_argument,
                formatted("a grid of {} blocks doesn't fit {} ranks", grid, comm.size()),
                "Make its product the number of ranks, or leave zeros for Heddle to fill in.",
                {.where = where}};
  }
  options_.grid = *search.best;
}

template <int Rank>
box<Rank> decomposition<Rank>::block_of(int rank, source_location where) const {
  detail::require_rank(comm_, rank, where);
  box<Rank> block;
  for (int d = Rank - 1; d >= 0; rank /= grid()[d--]) {
    const box<1> side = axis{*this, d}.block(rank % grid()[d]);
    block = with_side(block, d, side.lower(0), side.upper(0));
  }
  return block;
}

template <int Rank>
int decomposition<Rank>::owner_of(const indices<Rank>& index, source_location where) const {
  if (!whole_.contains(index))
    throw error{
        errc::out_of_bounds, "no rank owns an index outside " + text_of(whole_), "", {.where = where}};
  int rank = 0;
  for (int d = 0; d < Rank; ++d) rank = rank * grid()[d] + axis{*this, d}.block_at(index[d]);
  return rank;
}

template class decomposition<1>;
template class decomposition<2>;
template class decomposition<3>;

}  // namespace mpi

namespace detail {

template <int Rank>
halo_plan<Rank>::halo_plan(const queue& q, const mpi::decomposition<Rank>& blocks, std::size_t element_size,
                           const mpi::halo_options& options, source_location where) {
  const mpi::communicator& comm = blocks.comm();
  require_agreement(
      comm, std::array<index_t, 3>{options.width, options.corners, static_cast<index_t>(element_size)},
      errc::invalid_argument, "options or sizes of element for a halo", where);
  if (options.width < 0) raise(errc::invalid_argument, "a halo's width can't be negative", "", where);

  const box<Rank> block = blocks.local();
  needed = block.empty() ? block : block.grow(options.width);
  checked_size(needed, where);
  interior = block;
  for (int d = 0; d < Rank; ++d) {
    const auto depth = [&](bool at_edge) { return at_edge && !blocks.periodic()[d] ? 0 : options.width; };
    const index_t from =
        std::min(block.lower(d) + depth(block.lower(d) == blocks.whole().lower(d)), block.upper(d));
    const index_t to = std::max(block.upper(d) - depth(block.upper(d) == blocks.whole().upper(d)), from);
    for (const box<Rank>& side :
         {with_side(interior, d, block.lower(d), from), with_side(interior, d, to, block.upper(d))}) {
      if (!side.empty()) rim.push_back(side);
    }
    interior = with_side(interior, d, from, to);
  }

  auto outgoing = sort_out(find_pieces(blocks, options, true), comm.rank(), wrapped_from_, sent_);
  auto incoming = sort_out(find_pieces(blocks, options, false), comm.rank(), wrapped_to_, received_);
  channel_ = channel{q, comm, element_size, std::move(outgoing), std::move(incoming), where};
}

template <int Rank>
void halo_plan<Rank>::start(const region& field, const box<Rank>& bounds, source_location where) {
  const queue& q = channel_.require(false, where);
  if (!needed.empty() && intersection(bounds, needed) != needed) {
    throw error{errc::shape_mismatch,
                formatted("{} has the bounds {}, but this rank's block and halo are {}",
                          field.name.empty() ? "the field" : formatted("\"{}\"", field.name), text_of(bounds),
                          text_of(needed)),
                "Allocate it with the exchange's bounds().",
                {.where = where, .array = std::string{field.name}}};
  }
  std::byte* next = channel_.outbox();
  for (const box<Rank>& cells : sent_) {
    copy_soon(q, part_of(field, bounds, cells), flat_region(next, field.element_size, cells.size()), where);
    next += cells.size() * field.element_size;
  }
  channel_.start(where);
  field_ = field.data;
  field_bounds_ = bounds;
  for (std::size_t k = 0; k < wrapped_to_.size(); ++k)
    copy_soon(q, part_of(field, bounds, wrapped_from_[k]), part_of(field, bounds, wrapped_to_[k]), where);
}

template <int Rank>
void halo_plan<Rank>::finish(const region& field, const box<Rank>& bounds, source_location where) {
  const queue& q = channel_.require(true, where);
  if (field.data != field_ || bounds != field_bounds_) {
    raise(errc::invalid_argument, "this exchange was started on another field",
          "Give start and finish the same one.", where);
  }
  channel_.finish(where);
  const std::byte* next = channel_.inbox();
  for (const box<Rank>& cells : received_) {
    copy_soon(q, flat_region(next, field.element_size, cells.size()), part_of(field, bounds, cells), where);
    next += cells.size() * field.element_size;
  }
}

template class halo_plan<1>;
template class halo_plan<2>;
template class halo_plan<3>;

}  // namespace detail
}  // namespace heddle

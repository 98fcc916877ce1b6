#include "distributed/share.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "matrix/poisson.hpp"
#include "matrix/read_system.hpp"
#include "support/formatted.hpp"

namespace command {
namespace {

namespace hd = heddle;
namespace mpi = heddle::mpi;
using hd::index_t;

/// Far more than any machine can solve, and far less than 64 bits can count.
constexpr std::int64_t max_shared_side = 100'000;

/// Copies the rows of `block` from `visit_row(row, visit)`, and finds the ghosts and the interior.
template <class RowVisitor>
sparse_matrix take_rows(share& own, std::int64_t most_entries, const RowVisitor& visit_row) {
  const hd::box<1> block = own.blocks.local();
  const index_t first = block.lower(0);
  index_t run_start = 0;
  for (index_t row = 0; row < block.size(); ++row) {
    visit_row(first + row, [&](index_t column, double /*value*/) {
      if (block.contains(column)) return;
      own.ghosts.push_back(column);
      run_start = row + 1;
    });
    if (row + 1 - run_start > own.interior.size()) own.interior = hd::box<1>::between(run_start, row + 1);
  }
  std::ranges::sort(own.ghosts);
  own.ghosts.erase(std::ranges::unique(own.ghosts).begin(), own.ghosts.end());

  sparse_matrix a;
  a.row_starts.reserve(block.size() + 1);
  a.columns.reserve(most_entries);
  a.values.reserve(most_entries);
  for (index_t row = first; row < block.upper(0); ++row) {
    visit_row(row, [&](index_t column, double value) {
      const index_t place =
          block.contains(column)
              ? column - first
              : block.size() + (std::ranges::lower_bound(own.ghosts, column) - own.ghosts.begin());
      a.columns.push_back(static_cast<std::int32_t>(place));
      a.values.push_back(value);
    });
    a.row_starts.push_back(nonzeros(a));
  }
  return a;
}

/// Gives each rank the part of rank 0's `whole` that `part_of(rank)` names there. It has `own_size` elements.
template <class T, class Part>
std::vector<T> deal(const mpi::communicator& comm, const std::vector<T>& whole, index_t own_size,
                    const Part& part_of) {
  const hd::queue host{hd::device::select(hd::policy::sequential)};
  const auto part = [&](int rank) {
    const hd::box<1> range = part_of(rank);
    return std::span{whole}.subspan(range.lower(0), range.size());
  };
  std::vector<T> own(own_size);
  if (comm.rank() != 0) {
    mpi::receive(host, comm, own, 0);
    return own;
  }
  for (int rank = 1; rank < comm.size(); ++rank) mpi::send(host, comm, part(rank), rank);
  std::ranges::copy(part(0), own.begin());
  return own;
}

sparse_matrix deal_matrix(share& own, sparse_matrix whole) {
  const mpi::communicator& comm = own.blocks.comm();
  const hd::box<1> block = own.blocks.local();
  const auto starts = deal(comm, whole.row_starts, block.size() + 1, [&](int rank) {
    const hd::box<1> theirs = own.blocks.block_of(rank);
    return hd::box<1>::between(theirs.lower(), theirs.upper(0) + 1);
  });
  const auto entries_of = [&](int rank) {
    const hd::box<1> theirs = own.blocks.block_of(rank);
    return hd::box<1>::between(whole.row_starts[theirs.lower(0)], whole.row_starts[theirs.upper(0)]);
  };
  const index_t entries = starts.back() - starts.front();
  const auto columns = deal(comm, whole.columns, entries, entries_of);
  const auto values = deal(comm, whole.values, entries, entries_of);
  whole = {};
  return take_rows(own, entries, [&](index_t row, const auto& visit) {
    const index_t own_row = row - block.lower(0);
    for (index_t k = starts[own_row] - starts[0]; k < starts[own_row + 1] - starts[0]; ++k)
      visit(columns[k], values[k]);
  });
}

/// The ranks of a node fill its memory together, so one of them speaks for all.
void check_poisson_fits(const mpi::communicator& comm, const std::string& name, std::int64_t side) {
  const std::int64_t most_rows = (poisson_rows(side) + comm.size() - 1) / comm.size();
  if (comm.rank() == 0 && 7 * most_rows > size_limit) {
    throw input_error{
        name, 0,
        heddle::formatted("too large for {} ranks: each can hold {} rows. Use at least {}", comm.size(),
                          size_limit / 7, (poisson_rows(side) - 1) / (size_limit / 7) + 1)};
  }
  if (comm.node_rank() == 0 && 7 * most_rows <= size_limit)
    check_fits_in_memory(name, comm.node_size() * host_bytes(most_rows, 7 * most_rows));
}

}  // namespace

share load_share(const mpi::communicator& comm, const solve_request& request) {
  // Rank 0 looks at the input while the others wait, so a mistake in it is reported once.
  const bool is_first = comm.rank() == 0;
  const auto first_ranks = [&](std::int64_t value) {
    return mpi::all_reduce(comm, hd::op::max<std::int64_t>{}, value);
  };
  const std::int64_t side =
      first_ranks(is_first ? poisson_side(request.matrix, max_shared_side).value_or(0) : 0);
  if (side > 0) check_poisson_fits(comm, request.matrix, side);
  sparse_matrix file = is_first && side == 0 ? read_matrix(request.matrix) : sparse_matrix{};
  const problem_size whole = side > 0 ? problem_size{poisson_rows(side), poisson_nonzeros(side)}
                                      : problem_size{first_ranks(rows(file)), first_ranks(nonzeros(file))};
  const std::vector<double> whole_b =
      is_first && request.rhs ? read_vector(*request.rhs, whole.rows) : std::vector<double>{};

  share own{.blocks = {comm, whole.rows}, .whole = whole, .ghosts = {}, .interior = {}, .system = {}};
  const index_t own_rows = own.blocks.local().size();
  const auto poisson_row = [side](index_t row, const auto& visit) { visit_poisson_row(side, row, visit); };
  sparse_matrix a = side > 0 ? take_rows(own, 7 * own_rows, poisson_row) : deal_matrix(own, std::move(file));
  std::optional<std::vector<double>> b;
  if (request.rhs) b = deal(comm, whole_b, own_rows, [&](int rank) { return own.blocks.block_of(rank); });
  own.system = make_system(std::move(a), std::move(b),
                           [&](double value) { return mpi::all_reduce(comm, hd::op::max<double>{}, value); });

  const bool has_load = first_ranks(std::ranges::count(own.system.b, 0.0) < own_rows ? 1 : 0) != 0;
  if (is_first && !has_load && !request.rhs) throw zero_row_sums(request.matrix);
  return own;
}

}  // namespace command

// heddle::mpi, on every rank of a job. Each rank uses the device that HEDDLE_DEVICE gives it.
#include <omp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <heddle/mpi.hpp>
#include <heddle/scatter.hpp>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include "../conformance/support.hpp"

namespace mpi = heddle::mpi;
using hd::index_t;

namespace {

/// Ranks in reverse, so that whatever slips into using MPI_COMM_WORLD goes wrong.
mpi::communicator reversed_world() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm reversed = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  const mpi::communicator comm{reversed};
  MPI_Comm_free(&reversed);
  return comm;
}

class Ranks : public testing::Test {
 protected:
  const mpi::communicator comm = reversed_world();
  const hd::queue q{mpi::select_device(comm)};
  const int rank = comm.rank();
  const int size = comm.size();
  const int next = (rank + 1) % size;
  const int previous = (rank + size - 1) % size;

  /// The last step is queued, so a call that doesn't wait for the queue finds other values.
  template <class T>
  hd::array<T> array_of(const std::vector<T>& values, hd::memory kind = hd::memory::device) const {
    hd::array<T> first{q, values.size()};
    hd::copy(q, values, first);
    hd::array<T> second{q, values.size(), {.name = "values", .kind = kind}};
    hd::copy_async(q, first, second);
    return second;
  }
};

std::vector<index_t> counting(index_t count, index_t first) {
  std::vector<index_t> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

template <class Action>
void expect_error(hd::errc code, const std::string& text, const Action& action) {
  const hd::error thrown = error_from(action);
  EXPECT_EQ(thrown.code(), code) << thrown.what();
  EXPECT_NE(std::string{thrown.what()}.find(text), std::string::npos) << thrown.what();
  EXPECT_STREQ(thrown.where().file_name(), __FILE__);
}

TEST_F(Ranks, TakeTheirNodesDevicesInTurn) {
  EXPECT_EQ(comm.node_size(), size);
  EXPECT_EQ(mpi::select_device(comm, "sim").index(), rank % 3);
  EXPECT_EQ(mpi::select_device(comm, "sim:1").index(), 1);
  EXPECT_TRUE(mpi::is_direct(mpi::select_device(comm, "threads")));
  EXPECT_EQ(omp_get_max_threads(), std::max(omp_get_num_procs() / size, 1));
  EXPECT_FALSE(mpi::is_direct(hd::device::select("sim")));
  expect_error(hd::errc::invalid_argument, "MPI_COMM_NULL", [] { return mpi::communicator{MPI_COMM_NULL}; });
}

TEST_F(Ranks, PassEveryKindOfMemoryRoundARing) {
  for (const hd::memory kind :
       {hd::memory::device, hd::memory::pinned, hd::memory::unified, hd::memory::host}) {
    for (const index_t count : {0, 3, 40'000}) {
      hd::array<index_t> values = array_of(counting(count, rank), kind);
      EXPECT_EQ(mpi::send_receive(q, comm, values, next, values, previous), previous);
      EXPECT_EQ(hd::to_vector(q, values), counting(count, previous)) << kind;
    }
  }
  hd::array<index_t, 2> grid{q, hd::box{3, 2}};
  hd::copy(q, counting(6, 10 * rank), grid);
  mpi::send_receive(q, comm, hd::in(q, grid).slice<1>(0), next, hd::out(q, grid).slice<1>(1), previous);
  const index_t own = 10 * rank;
  const index_t got = 10 * previous;
  EXPECT_EQ(hd::to_vector(q, grid), (std::vector{own, got, own + 2, got + 2, own + 4, got + 4}));
}

TEST_F(Ranks, SendAndReceive) {
  hd::scalar<double> value{q, rank};
  std::vector<double> two(2);
  EXPECT_EQ(mpi::receive(q, comm, value, MPI_PROC_NULL), MPI_PROC_NULL);
  expect_error(hd::errc::invalid_argument, "no rank 9", [&] { mpi::send(q, comm, value, 9); });
  expect_error(hd::errc::invalid_argument, "itself", [&] { mpi::send(q, comm, value, rank); });
  expect_error(hd::errc::vendor, "tag", [&] { mpi::send_receive(q, comm, value, next, two, previous, -7); });
  expect_error(hd::errc::shape_mismatch, "sent 8 bytes",
               [&] { mpi::send_receive(q, comm, value, next, two, previous); });
  expect_error(hd::errc::capturing, "MPI",
               [&] { return hd::capture(q, [&] { mpi::broadcast(q, comm, value); }); });
  if (rank > 0) return mpi::send(q, comm, value, 0, 5);
  for (int others = 1; others < size; ++others) {
    const int sender = mpi::receive(q, comm, value, MPI_ANY_SOURCE, 5);
    EXPECT_EQ(value.get(q), sender);
  }
}

TEST_F(Ranks, DropAnUnwantedMessageOfMoreBytesThanAnIntCounts) {
  if (size != 2) GTEST_SKIP() << "it takes 2 GiB, so only the job of two ranks runs it";
  const hd::queue host{hd::device::select(hd::policy::sequential)};
  std::vector<int> word{7 * rank};
  if (rank == 1) {
    const hd::array<double> untouched{host, (index_t{1} << 28) + 1};
    mpi::send(host, comm, untouched, 0);
    return mpi::send(host, comm, word, 0);
  }
  expect_error(hd::errc::shape_mismatch, "sent 2147483656 bytes", [&] { mpi::receive(host, comm, word, 1); });
  mpi::receive(host, comm, word, 1);
  EXPECT_EQ(word[0], 7);
}

TEST_F(Ranks, ReduceWithAnyOperation) {
  hd::array<index_t> sums = array_of(counting(5000, rank));
  mpi::all_reduce(q, comm, hd::op::sum<index_t>{}, sums);
  std::vector<index_t> expected = counting(5000, 0);
  for (index_t& each : expected) each = each * size + size * (size - 1) / 2;
  EXPECT_EQ(hd::to_vector(q, sums), expected);

  hd::scalar<double> least{q, rank == size - 1 ? std::nan("") : 1.0};
  mpi::all_reduce(q, comm, hd::op::min<double>{}, least);
  EXPECT_TRUE(std::isnan(least.get(q)));
  const hd::indexed<int> peak = mpi::all_reduce(comm, hd::op::argmax<int>{}, {std::min(rank, 1), 100 - rank});
  EXPECT_EQ(peak.index, 101 - size);
  if (size == 1) return;
  std::vector<index_t> uneven(rank);
  expect_error(hd::errc::shape_mismatch, "one has 0",
               [&] { mpi::all_reduce(q, comm, hd::op::sum<index_t>{}, uneven); });
}

struct cancelling {
  HEDDLE_FUNCTION double operator()(index_t i) const { return i % 2 != 0 ? 0.1 : (i < 500 ? 1e300 : -1e300); }
};

TEST_F(Ranks, SumExactly) {
  constexpr hd::op::exact_sum<double> exactly;
  hd::scalar<hd::exact<double>> total{q};
  hd::reduce_into(q, mpi::decomposition<1>{comm, 1000}.local(), exactly, total, cancelling{});
  mpi::all_reduce(q, comm, exactly, total);
  EXPECT_EQ(total.get(q).value(), 500 * 0.1);  // A product is rounded once too.

  // Each of the small terms is lost if it is added to 1 alone.
  hd::array<double> terms = array_of(std::vector<double>(4100, rank == 0 ? 1 : 0x1.8p-54));
  mpi::all_reduce(q, comm, exactly, terms);
  EXPECT_EQ(hd::to_vector(q, terms), std::vector<double>(4100, size < 3 ? 1 : 1 + 0x1p-52));
}

struct deposit_cancelling {
  HEDDLE_FUNCTION void operator()(index_t i, hd::scatter_view<hd::fixed_sum> cells) const {
    cells[i % 2] += i / 2 % 3 == 0 ? 1.0 : i / 2 % 3 == 1 ? 0x1p-60 : -1.0;
  }
};

TEST_F(Ranks, AddScatterSumsWithNoRounding) {
  hd::array<hd::fixed_sum> cells{q, 3};
  hd::fill(q, cells, hd::fixed_sum{});
  hd::scatter_sum(q, mpi::decomposition<1>{comm, 600}.local(), cells, deposit_cancelling{},
                  {.largest_term = 1});
  mpi::all_reduce(q, comm, hd::op::sum<hd::fixed_sum>{}, cells);
  const std::vector<hd::fixed_sum> sums = hd::to_vector(q, cells);
  EXPECT_EQ((std::array{sums[0].value(), sums[1].value(), sums[2].value()}),
            (std::array{100 * 0x1p-60, 100 * 0x1p-60, 0.0}));
}

TEST_F(Ranks, GatherAndBroadcast) {
  const index_t total = size * (size - 1) / 2;
  hd::array<index_t> all{q, total};
  mpi::all_gather(q, comm, array_of(counting(rank, rank * (rank - 1) / 2)), all);
  EXPECT_EQ(hd::to_vector(q, all), counting(total, 0));
  EXPECT_EQ(mpi::all_gather(comm, index_t{rank}), counting(size, 0));
  EXPECT_TRUE(mpi::all_gather(comm, rank == size - 1).back());
  std::vector<index_t> room(rank == 0 ? size + 1 : size);
  expect_error(hd::errc::shape_mismatch, "rank 0 has room",
               [&] { mpi::all_gather(q, comm, counting(1, 0), room); });

  hd::array<index_t> values = array_of(counting(7, rank));
  mpi::broadcast(q, comm, values, size - 1);
  EXPECT_EQ(hd::to_vector(q, values), counting(7, size - 1));
  expect_error(hd::errc::invalid_argument, "no rank -1", [&] { mpi::broadcast(q, comm, values, -1); });
}

TEST_F(Ranks, ChooseTheGridThatCutsLeast) {
  const auto grid_of = [&](hd::box<2> whole, std::array<int, 2> grid = {}) {
    return mpi::decomposition{comm, whole, {.grid = grid}}.grid();
  };
  EXPECT_EQ(grid_of({100, 100}), (size == 4 ? std::array{2, 2} : std::array{size, 1}));
  EXPECT_EQ(grid_of({1, 100}), (std::array{1, size}));
  EXPECT_EQ(grid_of({100, 100}, {1, 0}), (std::array{1, size}));
  expect_error(hd::errc::invalid_argument, "grid of 5 x 0", [&] { grid_of({100, 100}, {5, 0}); });
  expect_error(hd::errc::invalid_argument, "negative", [&] { grid_of({-1, 100}); });
  if (size > 1) expect_error(hd::errc::invalid_argument, "different boxes", [&] { grid_of({9 + rank, 9}); });
}

template <int Rank>
std::vector<hd::indices<Rank>> cells_of(const hd::box<Rank>& range) {
  std::vector<hd::indices<Rank>> cells(range.size());
  for (index_t k = 0; k < range.size(); ++k) {
    index_t rest = k;
    for (int d = Rank - 1; d >= 0; rest /= range.extent(d--))
      cells[k][d] = range.lower(d) + rest % range.extent(d);
  }
  return cells;
}

/// A number for the cell that `cell` is, or is an image of. Negative beyond a wall.
template <int Rank>
index_t label_of(const mpi::decomposition<Rank>& blocks, const hd::indices<Rank>& cell) {
  index_t label = 0;
  for (int d = 0; d < Rank; ++d) {
    const index_t extent = blocks.whole().extent(d);
    const index_t offset = cell[d] - blocks.whole().lower(d);
    if (!blocks.periodic()[d] && (offset < 0 || offset >= extent)) return -1;
    label = 100 * label + (offset + 100 * extent) % extent;
  }
  return label;
}

template <int Rank>
void check_blocks(const mpi::decomposition<Rank>& blocks) {
  index_t covered = 0;
  for (int rank = 0; rank < blocks.comm().size(); ++rank) {
    const hd::box<Rank> block = blocks.block_of(rank);
    covered += block.size();
    for (const auto& cell : cells_of(block)) EXPECT_EQ(blocks.owner_of(cell), rank);
    for (int d = 0; d < Rank; ++d) EXPECT_LE(blocks.block_of(0).extent(d) - block.extent(d), 1);
  }
  EXPECT_EQ(covered, blocks.whole().size());
}

template <int Rank>
void check_random_halo(const hd::queue& q, const mpi::communicator& comm, std::mt19937& random) {
  hd::indices<Rank> lower;
  hd::indices<Rank> upper;
  mpi::decomposition_options<Rank> options;
  for (int d = 0; d < Rank; ++d) {
    lower[d] = static_cast<index_t>(random() % 7) - 3;
    upper[d] = lower[d] + static_cast<index_t>(random() % 9);
    options.periodic[d] = random() % 2 == 0;
  }
  if (random() % 3 == 0) options.grid[random() % Rank] = comm.size();
  const mpi::decomposition blocks{comm, hd::box<Rank>::between(lower, upper), options};
  const mpi::halo_options shape{.width = static_cast<int>(random() % 4), .corners = random() % 2 == 0};
  SCOPED_TRACE(testing::Message{} << blocks.local() << " of " << blocks.whole() << ", width " << shape.width);
  check_blocks(blocks);

  mpi::halo_exchange<index_t, Rank> halo{q, blocks, shape};
  const hd::box<Rank> block = blocks.local();
  hd::array<index_t, Rank> field{q, block.grow(shape.width + 1)};
  for (const index_t round : {1, 2}) {
    std::vector<index_t> before;
    std::vector<index_t> after;
    for (const auto& cell : cells_of(field.bounds())) {
      int outside = 0;
      for (int d = 0; d < Rank; ++d) outside += cell[d] < block.lower(d) || cell[d] >= block.upper(d) ? 1 : 0;
      const bool in_halo =
          !block.empty() && block.grow(shape.width).contains(cell) && (shape.corners || outside < 2);
      const index_t value = in_halo && label_of(blocks, cell) >= 0 ? round + label_of(blocks, cell) : -1;
      before.push_back(outside == 0 ? value : -1);
      after.push_back(value);
    }
    hd::copy(q, before, field);
    halo.start(field);
    halo.finish(field);
    EXPECT_EQ(hd::to_vector(q, field), after);
  }

  for (const auto& cell : cells_of(block)) {
    bool waits = false;
    for (int d = 0; d < Rank; ++d) {
      for (hd::indices<Rank> near = cell; const int step : {-3, -2, -1, 1, 2, 3}) {
        near[d] = cell[d] + step;
        waits |= std::abs(step) <= shape.width && !block.contains(near) && label_of(blocks, near) >= 0;
      }
    }
    EXPECT_EQ(halo.interior().contains(cell), !waits);
    EXPECT_EQ(std::ranges::count_if(halo.rim(), [&](const auto& side) { return side.contains(cell); }),
              waits ? 1 : 0);
  }
}

TEST_F(Ranks, FillHalosOfRandomShapes) {
  std::mt19937 random{9};  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 20; ++round) {
    check_random_halo<1>(q, comm, random);
    check_random_halo<2>(q, comm, random);
    check_random_halo<3>(q, comm, random);
  }
}

TEST_F(Ranks, RefuseAMisusedHalo) {
  const mpi::decomposition<1> blocks{comm, 40, {.periodic = {true}}};
  mpi::halo_exchange<float, 1> halo{q, blocks};
  hd::array<float> bare{q, blocks.local(), {.name = "bare"}};
  hd::array<float> field{q, halo.bounds()};
  hd::fill(q, field, 1.0F);
  expect_error(hd::errc::invalid_argument, "negative",
               [&] { return mpi::halo_exchange<float, 1>{q, blocks, {.width = -1}}; });
  expect_error(hd::errc::invalid_argument, "empty", [&] { mpi::halo_exchange<float, 1>{}.start(field); });
  expect_error(hd::errc::shape_mismatch, "\"bare\"", [&] { halo.start(bare); });
  expect_error(hd::errc::invalid_argument, "hasn't been started", [&] { halo.finish(field); });
  halo.start(field);
  expect_error(hd::errc::invalid_argument, "under way", [&] { halo.start(field); });
  expect_error(hd::errc::invalid_argument, "another field", [&] { halo.finish(bare); });
  halo.finish(field);
}

TEST_F(Ranks, GatherListedElements) {
  // Rank 1 owns nothing, and rank 2 wants nothing.
  const auto owned_by = [](int who) { return who == 1 ? 0 : 3000 + who; };
  index_t first = 0;
  index_t total = 0;
  for (int who = 0; who < size; total += owned_by(who++)) first += who < rank ? owned_by(who) : 0;
  std::mt19937 random(rank);
  std::vector<index_t> wanted(rank == 2 ? 0 : 5000);
  for (index_t& each : wanted) each = static_cast<index_t>(random()) % total;

  std::vector<mpi::gather_exchange<index_t>> exchanges(2);
  std::vector<hd::array<index_t>> fetched;
  for (auto& each : exchanges) {
    each = {q, comm, owned_by(rank), wanted};
    fetched.emplace_back(q, hd::box<1>::between(-4, std::ssize(wanted) - 4));
  }
  // The ranks start them in different orders.
  for (const int k : {rank % 2, 1 - rank % 2}) {
    hd::array<index_t> owned = array_of(counting(owned_by(rank), first + k));
    exchanges[k].start(owned);
    hd::fill(q, owned, -1);
  }
  for (const int k : {0, 1}) {
    exchanges[k].finish(fetched[k]);
    std::vector<index_t> expected = wanted;
    for (index_t& each : expected) each += k;
    EXPECT_EQ(hd::to_vector(q, fetched[k]), expected);
  }

  const hd::array<index_t> longer{q, owned_by(rank) + 1};
  expect_error(hd::errc::shape_mismatch, "this rank owns", [&] { exchanges[0].start(longer); });
  const std::vector<index_t> past_the_end(rank == 0 ? 1 : 0, size);
  expect_error(hd::errc::out_of_bounds, "rank 0 wants",
               [&] { return mpi::gather_exchange<index_t>{q, comm, 1, past_the_end}; });
}

/// The last rank fails as `how` says, with an exchange under way, while the others wait for it.
void fail(const std::string& how) {
  const mpi::communicator comm{MPI_COMM_WORLD};
  const hd::queue q{mpi::select_device(comm)};
  mpi::halo_exchange<double, 2> halo{q, mpi::decomposition{comm, hd::box{6, 5000}, {.grid = {0, 1}}}};
  hd::array<double, 2> field{q, halo.bounds(), {.name = "field"}};
  const bool fails = comm.rank() == comm.size() - 1;
  if (how == "direct") return mpi::broadcast(q, comm, field);
  if (fails) halo.start(field);
  if (fails && how == "host") throw std::runtime_error{"the disk is full"};
  hd::single(q, HEDDLE_KERNEL(() { HEDDLE_CHECK(!fails); }));
  hd::scalar<int> count{q, 1};
  mpi::all_reduce(q, comm, hd::op::sum<int>{}, count);
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const auto is_refused = [] {
    return error_from([] { return mpi::communicator{MPI_COMM_WORLD}; }).code() == hd::errc::invalid_argument;
  };
  if (!is_refused()) return 1;
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  const mpi::communicator outlives_mpi{MPI_COMM_WORLD};
  if (argc == 2) mpi::abort_on_error(MPI_COMM_WORLD, [&] { fail(argv[1]); }, 7);
  GTEST_FLAG_SET(catch_exceptions, false);
  const int status = mpi::abort_on_error(MPI_COMM_WORLD, [] { return RUN_ALL_TESTS(); });
  MPI_Finalize();
  return is_refused() ? status : 1;
}

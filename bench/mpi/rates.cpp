// mpirun -n 2 heddle_bench_mpi DEVICE: MPI's rates in docs/performance.md, as rank 0 sees them.
// Ranks that share a card wait for their turns on it, so with one card give rank 1 a CPU device.
//
// That page's model of 1,000 devices follows from these rates. Each of 10 x 10 x 10 devices holds n^3
// doubles. An iteration of conjugate gradients exchanges six faces, B = 48 n^2 bytes, and makes two
// all-reduces.
//
//   Pack and unpack  69 us + 2 B / (51 GB/s)     measured, with 4.6 us for each of ten further launches
//   Network          2 us + B / (25 GB/s)        assumed: a 200 Gbit/s port a device, with no contention
//   All-reduces      2 x 10 rounds x (3 + 2) us  two ranks' time and the assumed latency, log2(1,000) times
//   Compute          45 ps x n^3                 a cell of `heat_mpi 4000 --steps 1` on an H200
//
// The share spent computing leaves the network out, since that is shorter than the interior's stencil, which
// is about half of the compute. This needs an MPI that moves messages while the host is elsewhere. Otherwise
// they move during `finish`, which still overlaps a GPU's kernel but not a CPU's. A GPU-aware MPI would pack
// at the speed of the card's memory. There is no term for jitter, which makes every all-reduce wait for the
// slowest rank.
#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <heddle/mpi.hpp>
#include <stdexcept>
#include <vector>

namespace hd = heddle;
namespace mpi = heddle::mpi;
using hd::index_t;

namespace {

/// Prints the median time of `step`, and the rate at which that moves `bytes`.
void report(const mpi::communicator& comm, const std::string& what, index_t bytes,
            const std::function<void()>& step) {
  std::vector<double> times(41);
  for (double& seconds : times) {
    const double start = MPI_Wtime();
    step();
    seconds = MPI_Wtime() - start;
  }
  std::ranges::sort(times);
  const double median = times[times.size() / 2];
  if (comm.rank() == 0)
    fmt::print("{:<44}{:>10} B{:>10.1f} us{:>9.2f} GB/s\n", what, bytes, median * 1e6,
               static_cast<double>(bytes) / median / 1e9);
}

/// What an exchange does with each face of a block: one copy between the field and a pinned buffer.
void time_packing(const hd::queue& q, const mpi::communicator& comm, index_t side) {
  hd::array<double, 3> field{q, hd::box{side, side, side}.grow(1)};
  hd::array<double> buffer{q, side * side, {.kind = hd::memory::pinned}};
  hd::fill(q, field, 1.0);
  for (int d = 0; d < 3; ++d) {
    hd::indices<3> upper{side, side, side};
    upper[d] = 1;
    const auto face = hd::inout(q, field).sub(hd::box<3>::between({}, upper));
    const std::string which = fmt::format("a face of {}^3 across dimension {}", side, d);
    report(comm, "pack " + which, 8 * buffer.size(), [&] { hd::copy(q, face, buffer); });
    report(comm, "unpack " + which, 8 * buffer.size(), [&] { hd::copy(q, buffer, face); });
  }
}

void time_exchange(const hd::queue& q, const mpi::communicator& comm, index_t side) {
  const mpi::decomposition blocks{
      comm, hd::box{2 * side, side, side}, {.periodic = {true, false, false}, .grid = {2, 1, 1}}};
  mpi::halo_exchange<double, 3> halo{q, blocks};
  hd::array<double, 3> field{q, halo.bounds()};
  hd::fill(q, field, comm.rank());
  report(comm, fmt::format("exchange two faces of {}^3", side), 16 * side * side, [&] {
    halo.start(field);
    halo.finish(field);
    q.wait();
  });
  const auto beyond = hd::in(q, field).slice<0>(blocks.local().upper(0)).sub({side, side});
  if (hd::to_vector(q, beyond) != std::vector<double>(side * side, 1 - comm.rank()))
    throw std::runtime_error{"the halo is wrong"};
}

void run(int argc, char** argv) {
  const mpi::communicator comm{MPI_COMM_WORLD};
  if (argc != 2 || comm.size() != 2)
    throw std::invalid_argument{"Usage: mpirun -n 2 heddle_bench_mpi DEVICE"};
  const hd::queue q{mpi::select_device(comm, argv[1])};
  const int other = 1 - comm.rank();
  for (const index_t side : {4, 512}) {
    if (comm.rank() == 0) time_packing(q, comm, side);
    hd::array<double> sent{q, side * side, {.kind = hd::memory::pinned}};
    hd::array<double> received{q, side * side, {.kind = hd::memory::pinned}};
    std::ranges::fill(sent.span(), 1.0);
    report(comm, "swap pinned buffers", 8 * sent.size(),
           [&] { mpi::send_receive(q, comm, sent, other, received, other); });
    time_exchange(q, comm, side);
  }
  const hd::exact<double> term{0.1};
  report(comm, "all_reduce of an exact sum", sizeof term, [&] {
    if (mpi::all_reduce(comm, hd::op::exact_sum<double>{}, term).value() != 0.2)
      throw std::runtime_error{"the sum is wrong"};
  });
}

}  // namespace

int main(int argc, char** argv) {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  mpi::abort_on_error(MPI_COMM_WORLD, [&] { run(argc, argv); });
  MPI_Finalize();
}

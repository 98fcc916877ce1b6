// Messages, halos and exact sums, on any number of ranks.
#include <heddle/heddle.hpp>
#include <heddle/mpi.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace hd = heddle;
using hd::index_t;

namespace {

void expect(bool holds, hd::source_location where = hd::source_location::current()) {
  if (!holds) throw std::runtime_error{"wrong result at line " + std::to_string(where.line())};
}

void job() {
  const hd::mpi::communicator comm{MPI_COMM_WORLD};
  const hd::queue q{hd::mpi::select_device(comm)};
  const hd::mpi::decomposition<1> blocks{comm, 100, {.periodic = {true}}};
  const hd::box<1> own = blocks.local();

  hd::mpi::halo_exchange<double, 1> halo{q, blocks, {.width = 1}};
  hd::array<double> u{q, halo.bounds()};
  const auto us = hd::inout(q, u);
  hd::for_each(q, own, HEDDLE_KERNEL((index_t i) { us[i] = static_cast<double>(i); }));
  halo.start(u);
  halo.finish(u);
  const hd::op::exact_sum<double> exactly;
  const auto jump = HEDDLE_KERNEL((index_t i) { return (us[i + 1] - us[i]) * (us[i + 1] - us[i]); });
  expect(hd::mpi::all_reduce(comm, exactly, hd::reduce(q, own, exactly, jump).get()).value() == 99 + 99 * 99);

  const std::vector<index_t> wanted{99, 0};
  hd::mpi::gather_exchange<double> gather{q, comm, own.size(), wanted};
  hd::array<double> fetched{q, 2};
  gather.start(us.sub(own));
  gather.finish(fetched);
  expect(hd::to_vector(q, fetched) == std::vector{99.0, 0.0});

  const int before = (comm.rank() + comm.size() - 1) % comm.size();
  hd::scalar<int> token{q, comm.rank()};
  hd::mpi::send_receive(q, comm, token, (comm.rank() + 1) % comm.size(), token, before);
  expect(token.get(q) == before && hd::mpi::all_gather(comm, comm.rank()).back() == comm.size() - 1);
  hd::mpi::broadcast(q, comm, token);
  expect(token.get(q) == comm.size() - 1);
}

}  // namespace

int main(int argc, char** argv) {
  int level = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  hd::mpi::abort_on_error(MPI_COMM_WORLD, job);
  MPI_Finalize();
}

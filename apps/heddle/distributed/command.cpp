// `heddle solve --distributed`, on one rank.
#include <strings.h>

#include <algorithm>
#include <functional>
#include <span>
#include <stdexcept>

#include "distributed/share.hpp"
#include "matrix/write_vector.hpp"
#include "support/formatted.hpp"

namespace command {
namespace {

namespace hd = heddle;
namespace mpi = heddle::mpi;

/// mpirun can give each rank its own command line, and ranks that stop at different times would hang.
void check_same_request(const mpi::communicator& comm, const solve_request& request) {
  const std::string text = heddle::formatted("{}\n{}\n{}\n{}\n{}", request.matrix, request.rhs.value_or(""),
                                             request.output.value_or(""), request.options.tolerance,
                                             request.options.max_iterations.value_or(-1));
  const std::vector<std::size_t> all = mpi::all_gather(comm, std::hash<std::string>{}(text));
  const auto odd = std::ranges::adjacent_find(all, std::not_equal_to{});
  if (odd - all.begin() + 1 == comm.rank())
    throw std::runtime_error{"this rank's arguments differ from rank 0's. Only --device may differ"};
}

/// The kinds of device in the job, as in "cuda+threads".
std::string device_kinds(const mpi::communicator& comm, const hd::device& own) {
  std::vector<hd::policy> all = mpi::all_gather(comm, own.policy());
  std::string names;
  for (auto kind = all.begin(); kind != all.end(); ++kind) {
    if (std::find(all.begin(), kind, *kind) == kind)
      names += heddle::formatted("{}{}", names.empty() ? "" : "+", to_string(*kind));
  }
  return names;
}

/// The hash goes round the ranks, so that x needn't. Rank 0 gets the result.
std::uint64_t hash_of_all(const hd::queue& host, const mpi::communicator& comm, std::span<const double> x) {
  std::uint64_t hash[] = {solution_hash({})};
  if (comm.rank() > 0) mpi::receive(host, comm, hash, comm.rank() - 1);
  hash[0] = solution_hash(x, hash[0]);
  if (comm.size() > 1) mpi::send(host, comm, hash, (comm.rank() + 1) % comm.size());
  if (comm.size() > 1 && comm.rank() == 0) mpi::receive(host, comm, hash, comm.size() - 1);
  return hash[0];
}

/// Rank 0 holds one rank's rows at a time.
void write_all(const hd::queue& host, const share& own, const solution& result, const std::string& path) {
  const mpi::communicator& comm = own.blocks.comm();
  if (comm.rank() > 0) {
    if (!result.x.empty()) mpi::send(host, comm, result.x, 0);
    return;
  }
  std::vector<double> part;
  int rank = -1;
  const auto next_part = [&]() -> std::span<const double> {
    if (++rank == 0) return result.x;
    part.resize(own.blocks.block_of(rank).size());
    mpi::receive(host, comm, part, rank);
    return part;
  };
  write_vector(path, own.whole.rows, next_part, "heddle solve: " + verdict(result));
}

exit_status run_rank(const solve_request& request) {
  const mpi::communicator comm{MPI_COMM_WORLD};
  const bool reports = comm.rank() == 0;
  check_same_request(comm, request);
  if (::strcasecmp(request.device.c_str(), "all") == 0)
    throw std::runtime_error{"--device all can't go with --distributed, where each rank has one device"};
  const hd::queue q{select_device(comm, request.device)};
  const std::string devices = device_kinds(comm, q.device());
  if (reports && request.output) check_output(request, *request.output);

  const share own = load_share(comm, request);
  const solution result = solve_share(q, own, request.options);
  if (is_failure(result.status)) {
    if (reports) complain(input_error{request.matrix, 0, verdict(result)}.what());
    return exit_status::refused;
  }

  const hd::queue host{hd::device::select(hd::policy::sequential)};
  const std::uint64_t hash = hash_of_all(host, comm, result.x);
  if (reports && request.json) {
    print_json_row(devices, own.whole, result, hash, comm.size());
  } else if (reports) {
    print_heading(request.matrix, own.whole);
    print_row(heddle::formatted("{} x {}", comm.size(), devices), result, hash);
  }
  if (reports && result.status != outcome::converged) complain(verdict(result));
  if (request.output) write_all(host, own, result, *request.output);
  return result.status == outcome::converged ? exit_status::success : exit_status::not_converged;
}

}  // namespace

exit_status run_distributed(const solve_request& request, char** /*argv*/) {
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level);
  const exit_status status = mpi::abort_on_error(
      MPI_COMM_WORLD, [&] { return run_rank(request); }, static_cast<int>(exit_status::refused));
  // The launcher may end the job when one rank fails, so none leaves before rank 0 has written everything.
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
  return status;
}

}  // namespace command

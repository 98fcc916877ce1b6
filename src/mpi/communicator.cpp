#include "heddle/mpi/communicator.hpp"

#include <omp.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>
#include <vector>

#include "mpi/calls.hpp"
#include "os/libraries.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"

namespace heddle {
namespace {

/// Open MPI and MPICH have these queries in some releases, and no standard one.
bool library_says(const char* query) {
  const auto ask = reinterpret_cast<int (*)()>(os::loaded_symbol(query));
  return ask != nullptr && ask() != 0;
}

std::string current_message() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return "out of host memory";
  } catch (const std::exception& failure) {
    constexpr std::string_view prefix = "heddle: ";
    const std::string_view text = failure.what();
    return std::string{text.substr(text.starts_with(prefix) ? prefix.size() : 0)};
  } catch (...) {
    return "an exception of an unknown type";
  }
}

}  // namespace

void detail::abort_job(MPI_Comm comm, int status) {
  const bool running = mpi_is_running();
  if (comm == MPI_COMM_NULL) comm = MPI_COMM_WORLD;
  int rank = 0;
  if (running) MPI_Comm_rank(comm, &rank);
  const std::string who = running ? formatted("rank {}: ", rank) : "";
  // In one write, so that the ranks' messages don't mix.
  std::fputs(formatted("heddle: {}{}\n", who, current_message()).c_str(), stderr);
  std::fflush(nullptr);
  if (running) MPI_Abort(comm, status);
  std::_Exit(status);
}

namespace mpi {

communicator::communicator(MPI_Comm comm, source_location where) {
  detail::require_mpi_running(where);
  int joins_two_groups = 0;
  if (comm != MPI_COMM_NULL) MPI_Comm_test_inter(comm, &joins_two_groups);
  if (comm == MPI_COMM_NULL || joins_two_groups != 0) {
    detail::raise(errc::invalid_argument, "this is MPI_COMM_NULL or an intercommunicator",
                  "Give an intracommunicator that this rank belongs to.", where);
  }
  comm_ = detail::duplicate(comm, where);
  MPI_Comm_rank(native(), &rank_);
  MPI_Comm_size(native(), &size_);

  const char* const action = "find the ranks on this node";
  MPI_Comm node = MPI_COMM_NULL;
  detail::check_mpi(MPI_Comm_split_type(native(), MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &node), action,
                    where);
  MPI_Comm_rank(node, &node_rank_);
  MPI_Comm_size(node, &node_size_);
  os::core_set cores = os::allowed_cores();
  // OMP_PROC_BIND has narrowed this thread to one of OpenMP's places.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) cores.set(static_cast<std::size_t>(id));
  }
  detail::check_mpi(MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof cores, MPI_BYTE, MPI_BOR, node), action,
                    where);
  node_cores_ = static_cast<int>(cores.count());
  MPI_Comm_free(&node);
}

device select_device(const communicator& comm, std::string_view name, detail::caller from) {
  const device first = device::select(name, from);
  if (first.policy() == policy::threads && os::environment("OMP_NUM_THREADS").empty()) {
    omp_set_num_threads(std::clamp(comm.node_cores() / comm.node_size(), 1, omp_get_max_threads()));
  }
  const bool is_automatic = name.find_first_not_of(" \t\r\n") == std::string_view::npos ||
                            ::strcasestr(std::string{name}.c_str(), "auto") != nullptr;
  if ((is_automatic ? os::environment("HEDDLE_DEVICE") : name).find(':') != std::string_view::npos)
    return first;
  std::vector<device> all = devices(first.policy());
  if (first.policy() == policy::sycl) {
    // SYCL lists CPUs beside GPUs.
    std::erase_if(all, [&](const device& each) { return each.info().name != first.info().name; });
  }
  return all.at(comm.node_rank() % all.size());
}

bool is_direct(const device& on, source_location where) {
  if (detail::is_cpu(on)) return true;
  const std::string_view forced = os::environment("HEDDLE_MPI_GPU_AWARE");
  if (forced == "0" || forced == "1") return forced == "1";
  if (!forced.empty())
    detail::raise(errc::invalid_argument, "HEDDLE_MPI_GPU_AWARE has an unknown value", "Use 0 or 1.", where);
  detail::require_mpi_running(where);
  if (on.policy() == policy::cuda) {
    static const bool aware = library_says("MPIX_Query_cuda_support");
    return aware;
  }
  if (on.policy() == policy::hip) {
    static const bool aware =
        library_says("MPIX_Query_rocm_support") || library_says("MPIX_Query_hip_support");
    return aware;
  }
  return false;
}

}  // namespace mpi
}  // namespace heddle

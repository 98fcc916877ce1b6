// The ranks of a job: who they are, which device each uses, and how they all end when one fails.
#pragma once

#include <mpi.h>

#include <concepts>
#include <memory>
#include <string_view>

#include "heddle/config.hpp"
#include "heddle/device.hpp"
#include "heddle/error.hpp"

namespace heddle {
namespace detail {
/// Prints the exception that is being handled, and aborts the job.
[[noreturn]] HEDDLE_API void abort_job(MPI_Comm comm, int status);
}  // namespace detail

namespace mpi {

/// A private duplicate of the caller's communicator, so that Heddle's messages never meet the caller's.
/// Copies are the same communicator. It may outlive `MPI_Finalize`.
class HEDDLE_API communicator {
 public:
  /// Collective. The caller has initialised MPI, and may free `comm` afterwards.
  explicit communicator(MPI_Comm comm, source_location where = source_location::current());

  // Moving copies, so that there is no empty state to check for.
  communicator(const communicator&) = default;
  communicator& operator=(const communicator&) = default;
  ~communicator() = default;

  int rank() const noexcept { return rank_; }
  int size() const noexcept { return size_; }
  /// The same among the ranks on this node.
  int node_rank() const noexcept { return node_rank_; }
  int node_size() const noexcept { return node_size_; }
  /// The hardware threads that those ranks may run on, between them.
  int node_cores() const noexcept { return node_cores_; }

  /// The duplicate. Calls on it return their errors.
  MPI_Comm native() const noexcept { return *comm_; }

 private:
  std::shared_ptr<const MPI_Comm> comm_;
  int rank_ = 0;
  int size_ = 0;
  int node_rank_ = 0;
  int node_size_ = 0;
  int node_cores_ = 0;
};

/// As `device::select`, but where the name has no number, a node's ranks take that back end's devices in
/// turn. For `threads`, it limits the calling thread to this rank's share of the cores, unless
/// OMP_NUM_THREADS is set.
HEDDLE_API device select_device(const communicator& comm, std::string_view name = {},
                                detail::caller from = {detail::native_policy, source_location::current()});

/// Whether the device's own memory goes straight to MPI. Otherwise it goes through pinned buffers. The MPI
/// library decides for a GPU, through `MPIX_Query_cuda_support` or its twins for HIP, unless
/// HEDDLE_MPI_GPU_AWARE is 0 or 1.
HEDDLE_API bool is_direct(const device& on, source_location where = source_location::current());

/// Returns `body()`. If that throws, prints this rank's number and the message, and ends the whole job with
/// `status`. The other ranks would otherwise wait for this one for ever.
template <std::invocable Body>
decltype(auto) abort_on_error(MPI_Comm comm, Body body, int status = 1) {
  try {
    return body();
  } catch (...) {
    detail::abort_job(comm, status);
  }
}

}  // namespace mpi
}  // namespace heddle

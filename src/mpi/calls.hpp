// What every call to MPI needs: errors, counts, and memory that MPI can use.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "heddle/detail/buffer.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/mpi/communicator.hpp"
#include "heddle/queue.hpp"

namespace heddle::detail {

/// Throws `errc::vendor` unless MPI managed to do `action`.
void check_mpi(int status, const char* action, source_location where);

/// False before `MPI_Init` and after `MPI_Finalize`.
bool mpi_is_running() noexcept;
void require_mpi_running(source_location where);

/// A communicator with the same ranks, which returns its errors and frees itself. Collective.
std::shared_ptr<const MPI_Comm> duplicate(MPI_Comm comm, source_location where);

/// Throws `code` on every rank unless all give the same values. `what` they describe is plural.
void require_agreement(const mpi::communicator& comm, std::span<const index_t> values, errc code,
                       std::string_view what, source_location where);
void require_rank(const mpi::communicator& comm, int rank, source_location where);

/// `count` as MPI takes it.
int message_count(index_t count, source_location where);

/// Elements of some size, so that the limit on a message is in elements and not in bytes.
class element_type {
 public:
  element_type(std::size_t size, source_location where);
  element_type(const element_type&) = delete;
  element_type& operator=(const element_type&) = delete;
  ~element_type();

  operator MPI_Datatype() const { return type_; }

 private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

bool is_cpu(const device& which);
index_t elements_in(const region& elements);
/// `count` elements without gaps at `data`.
region flat_region(const void* data, std::size_t element_size, index_t count);
/// Copies in the queue's order, and waits only if the host might otherwise see it unfinished.
void copy_soon(const queue& q, const region& from, const region& to, source_location where);

/// A region as MPI sees it: in place if MPI can use that, and otherwise in a buffer.
class staged {
 public:
  enum class need { any_memory, host_memory, a_copy };

  /// Fills the buffer if `is_read`, and waits for the queue.
  staged(const queue& q, const region& elements, bool is_read, need wanted, source_location where);

  void* data() const { return buffer_.data() != nullptr ? buffer_.data() : elements_.data; }
  /// Puts what MPI wrote where it belongs, in the queue's order.
  void deliver() const;

 private:
  const queue& queue_;
  region elements_;
  source_location where_;
  buffer buffer_;
};

}  // namespace heddle::detail

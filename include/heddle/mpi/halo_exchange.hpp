// Filling the cells around each rank's block from the ranks that own them.
#pragma once

#include <concepts>
#include <cstddef>
#include <vector>

#include "heddle/box.hpp"
#include "heddle/config.hpp"
#include "heddle/copy.hpp"
#include "heddle/detail/storage.hpp"
#include "heddle/error.hpp"
#include "heddle/mpi/channel.hpp"
#include "heddle/mpi/decomposition.hpp"
#include "heddle/queue.hpp"

namespace heddle {
namespace mpi {

struct halo_options {
  int width = 1;
  /// Without, only the cells that face the block are filled, which is all that a star stencil reads.
  bool corners = true;
};

}  // namespace mpi

namespace detail {

template <class S, class T, int Rank>
concept field_of = bounded<S> && writable_storage<S> && not_a_temporary<S> && std::same_as<value_of<S>, T> &&
                   rank_of<S> == Rank;

/// A `halo_exchange` with its element type erased.
template <int Rank>
class HEDDLE_API halo_plan {
 public:
  halo_plan() = default;
  halo_plan(const queue& q, const mpi::decomposition<Rank>& blocks, std::size_t element_size,
            const mpi::halo_options& options, source_location where);

  void start(const region& field, const box<Rank>& bounds, source_location where);
  void finish(const region& field, const box<Rank>& bounds, source_location where);

  box<Rank> needed;
  box<Rank> interior;
  std::vector<box<Rank>> rim;

 private:
  channel channel_;
  std::vector<box<Rank>> sent_;
  std::vector<box<Rank>> received_;
  /// What a periodic block gives to its own halo.
  std::vector<box<Rank>> wrapped_from_;
  std::vector<box<Rank>> wrapped_to_;
  const void* field_ = nullptr;
  box<Rank> field_bounds_;
};

}  // namespace detail

namespace mpi {

/// Serves any number of fields, one at a time. A field is an array or view, in the coordinates of the whole,
/// that covers `bounds()`. A halo may be wider than its neighbours' blocks. Past an edge of the whole that
/// isn't periodic, it is left alone. Move-only, and destroying one never blocks.
template <class T, int Rank>
class halo_exchange {
 public:
  halo_exchange() = default;
  /// Collective. Every rank gives the same options.
  halo_exchange(const queue& q, const decomposition<Rank>& blocks, const halo_options& options = {},
                source_location where = source_location::current())
      : plan_{q, blocks, sizeof(T), options, where} {}

  /// This rank's block with its halo, or an empty box if the block is.
  const box<Rank>& bounds() const noexcept { return plan_.needed; }
  /// The cells that have no exchanged cell within the halo's width, and so needn't wait for `finish`.
  const box<Rank>& interior() const noexcept { return plan_.interior; }
  /// The rest of the block, as disjoint boxes.
  const std::vector<box<Rank>>& rim() const noexcept { return plan_.rim; }

  /// Waits for the queue, and sends the block's edges as they then are. Leave the halo alone until `finish`.
  template <detail::field_of<T, Rank> S>
  void start(S&& field, source_location where = source_location::current()) {
    plan_.start(detail::target_of(field, where), field.bounds(), where);
  }

  /// Waits for the messages, but not for the queue. The queue's later work sees the halo filled.
  template <detail::field_of<T, Rank> S>
  void finish(S&& field, source_location where = source_location::current()) {
    plan_.finish(detail::target_of(field, where), field.bounds(), where);
  }

 private:
  detail::halo_plan<Rank> plan_;
};

}  // namespace mpi
}  // namespace heddle

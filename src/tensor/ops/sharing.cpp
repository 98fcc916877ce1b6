// Tensors over memory that other code uses too.

#include <cstdint>
#include <utility>

#include "core/base/internals.hpp"
#include "core/memory/place.hpp"
#include "core/memory/pool.hpp"
#include "core/queue/graph_state.hpp"
#include "core/queue/queue_state.hpp"
#include "support/formatted.hpp"
#include "tensor/fusion/evaluate.hpp"
#include "tensor/fusion/waiting.hpp"
#include "tensor/ops/sharing.hpp"

namespace heddle::detail::fusion {
namespace {

/// Gives adopted memory back once the queue has finished with it.
class keeper {
 public:
  keeper(std::weak_ptr<queue_state> user, block_hold held, std::function<void()> deleter)
      : user_{std::move(user)}, held_{std::move(held)}, deleter_{std::move(deleter)} {}
  keeper(const keeper&) = delete;
  keeper& operator=(const keeper&) = delete;

  ~keeper() {
    if (!deleter_) return;
    try {
      if (const auto q = user_.lock()) {
        // A capturing queue can't be waited for, though its earlier work may still be running.
        if (const auto held = q->lock(); q->recording() != nullptr) {
          q->recording()->keep_alive(std::make_shared<keeper>(user_, std::move(held_), std::move(deleter_)));
          return;
        }
        q->drain({});
      }
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): a device that fails runs nothing more
    }
    deleter_();
  }

 private:
  std::weak_ptr<queue_state> user_;
  block_hold held_;
  std::function<void()> deleter_;
};

}  // namespace

std::byte* memory_of(const node& stored) {
  graph_state* recording = state_of(stored.owner).recording();
  if (recording != nullptr && stored.store->keeper) recording->keep_alive(stored.store->keeper);
  return stored.data;
}

layout elements_of(const tensor& x) {
  const auto held = lock(x.queue());
  node& own = *node_of(x);
  evaluate(own);
  return {memory_of(own), own.type, own.shape, own.strides, own.read_only};
}

layout checked(layout given) {
  const std::size_t size = size_of(type_or(given.dtype, dtype::none));
  const index_t count = count_of(given.shape);
  if (given.strides.empty() || count == 0) given.strides = packed_strides(given.shape);
  if (given.strides.size() != given.shape.size()) {
    throw error{errc::invalid_argument, formatted("the strides {} don't match the shape {}",
                                                  text_of(given.strides), text_of(given.shape))};
  }
  if (given.data == nullptr && count > 0) {
    raise(errc::invalid_argument, "the address of a tensor's elements is null", "", {});
  }
  double bytes = 0;
  for (int d = 0; d < given.shape.size(); ++d) {
    if (given.shape[d] == 1) given.strides[d] = 0;  // Other libraries put anything there.
    bytes += std::abs(static_cast<double>(given.strides[d])) * static_cast<double>(given.shape[d]) *
             static_cast<double>(size);
  }
  if (bytes > static_cast<double>(largest_allocation)) {
    throw error{errc::invalid_argument,
                formatted("the strides {} reach past any memory", text_of(given.strides))};
  }
  return given;
}

bool is_aligned(const layout& elements) {
  return reinterpret_cast<std::uintptr_t>(elements.data) % size_of(part_type(elements.dtype)) == 0;
}

}  // namespace heddle::detail::fusion

namespace heddle::tensors {

using namespace detail::fusion;  // NOLINT(google-build-using-namespace)

tensor adopt(const queue& q, const layout& elements, std::function<void()> deleter) {
  const layout given = checked(elements);
  auto made = std::make_shared<node>(q, given.dtype, given.shape);
  detail::place found{.kind = memory::device};
  if (made->size > 0) {
    if (!is_aligned(given)) {
      throw error{errc::invalid_argument,
                  formatted("can't share {} elements that start at {}: they aren't aligned",
                            to_string(given.dtype), given.data),
                  "Copy them."};
    }
    found = detail::locate(given.data, &detail::state_of(q).device);
    detail::require_reachable(found, detail::state_of(q).device, {}, {"share", {}});
  }
  made->store = std::make_shared<storage>();
  made->store->kind = found.kind;
  made->store->loans = 1;
  made->data = static_cast<std::byte*>(given.data);
  made->strides = given.strides;
  made->read_only = given.read_only;
  made->store->keeper = std::make_shared<keeper>(
      detail::internals::state(q), found.held != nullptr ? found.held->owner.hold(*found.held) : nullptr,
      std::move(deleter));
  return handles::wrap(std::move(made));
}

loan lend(const tensor& x) {
  const auto held = lock(x.queue());
  const layout elements = elements_of(x);
  const node& own = *node_of(x);
  waiting_steps::of(own.owner).evaluate_readers(*own.store);
  ++own.store->loans;
  const auto end = [store = own.store](void* /*data*/) { --store->loans; };
  return {.elements = elements, .kind = own.store->kind, .hold = {own.data, end}};
}

}  // namespace heddle::tensors

void heddle::detail::fusion::require_array(const layout& elements, dtype type, int rank,
                                           source_location where) {
  const auto refuse = [&](errc code, const std::string& problem, std::string_view remedy) {
    throw error{code, "an array can't view this tensor: " + problem, remedy, {.where = where}};
  };
  if (elements.dtype != type) {
    refuse(errc::type_mismatch, formatted("it holds {}, not {}", to_string(elements.dtype), to_string(type)),
           "");
  }
  if (elements.shape.size() != rank) {
    refuse(errc::shape_mismatch,
           formatted("its shape is {}, and the array's rank is {}", text_of(elements.shape), rank), "");
  }
  if (elements.read_only || !is_packed(elements.shape, elements.strides)) {
    refuse(errc::invalid_argument,
           elements.read_only ? "it is read-only" : "its elements aren't side by side in index order",
           "Lend a clone of it.");
  }
}

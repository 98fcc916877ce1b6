// A loop from text, over host arrays that pass through a device in pieces.
#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "core/internals.hpp"
#include "core/queue_state.hpp"
#include "core/transfers.hpp"
#include "heddle/pipeline.hpp"
#include "jit/arguments.hpp"

namespace heddle {
namespace detail::jit {
namespace {

using role = erased_argument::role;

/// The arrays that a pipeline moves: inputs, and then outputs. One that is read and written is both.
class plan {
 public:
  plan(const kernel& loop, const call& made, const compiled_kernel& code, index_t n, source_location where)
      : loop_{loop}, given_{made.arguments()}, code_{code}, n_{n}, where_{where} {
    std::vector<region> outputs;
    for (std::size_t k = 0; k < given_.size(); ++k) {
      if (code.parameters[k].is_pointer == 0) continue;
      const region whole = checked_array(made, k);
      const bool is_written = code.parameters[k].is_const == 0;
      if (!is_written || given_[k].kind != role::out) add_once(arrays_, whole);
      if (is_written) add_once(outputs, whole);
    }
    inputs_ = arrays_.size();
    arrays_.insert(arrays_.end(), outputs.begin(), outputs.end());
    if (outputs.empty())
      throw loop.failure(errc::invalid_argument, "has no array for a pipeline to write", {}, where);
  }

  void run(const queue& q) const {
    const auto launch = [](const void* self, const pipeline_piece& piece) {
      static_cast<const plan*>(self)->start(piece);
    };
    run_pipeline(q, arrays_, inputs_, launch, this, where_);
  }

 private:
  static bool same(const region& a, const region& b) {
    return a.data == b.data && a.element_size == b.element_size;
  }

  static void add_once(std::vector<region>& arrays, const region& added) {
    if (std::ranges::none_of(arrays, [&](const region& each) { return same(each, added); }))
      arrays.push_back(added);
  }

  region array_of(std::size_t k) const {
    const std::size_t size = code_.parameters[k].size;
    return {.data = const_cast<void*>(given_[k].data),
            .element_size = size,
            .rank = 1,
            .extents = {n_},
            .strides = {static_cast<index_t>(size)},
            .name = loop_.parameters[k].name};
  }

  region checked_array(const call& made, std::size_t k) const {
    const std::size_t size = code_.parameters[k].size;
    if (size == 0) made.refuse(errc::type_mismatch, k, "a pipeline must know the size of its elements");
    const std::size_t bytes = given_[k].data != nullptr ? given_[k].bytes : 0;
    if (bytes != erased_argument::unknown_size && bytes / size != static_cast<std::size_t>(n_)) {
      made.refuse(errc::shape_mismatch, k,
                  fmt::format("it has {} elements, and the pipeline has {}", bytes / size, n_));
    }
    return array_of(k);
  }

  /// The kernel works in an array's output buffer, so one that is also an input is copied there first.
  void start(const pipeline_piece& piece) const {
    for (std::size_t out = inputs_; out < arrays_.size(); ++out) {
      for (std::size_t in = 0; in < inputs_; ++in) {
        if (!same(arrays_[in], arrays_[out]) || piece.arrays[in] == piece.arrays[out]) continue;
        const transfer what =
            packed_copy(piece.arrays[in], piece.arrays[out], piece.count, arrays_[in].element_size);
        state_of(piece.lane).copy(what, where_);
      }
    }
    std::vector<argument> arguments(given_.begin(), given_.end());
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      if (code_.parameters[k].is_pointer == 0) continue;
      const region own = array_of(k);
      std::size_t last = arrays_.size() - 1;
      while (!same(arrays_[last], own)) --last;
      erased_argument part = given_[k];
      part.data = piece.arrays[last];
      part.bytes = static_cast<std::size_t>(piece.count) * own.element_size;
      arguments[k] = argument{part};
    }
    submit_loop(piece.lane, loop_, code_, {piece.first, piece.count, n_}, {arguments}, where_);
  }

  const kernel& loop_;
  argument_span given_;
  const compiled_kernel& code_;
  index_t n_;
  source_location where_;
  std::vector<region> arrays_;
  std::size_t inputs_ = 0;
};

}  // namespace
}  // namespace detail::jit

void runtime_kernel::pipeline(const queue& q, index_t n, argument_list arguments,
                              source_location where) const {
  namespace jit = detail::jit;
  jit::require_count(*state_, n, where);
  const jit::call made{*state_, q, arguments, where};
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    if (made.arguments()[k].kind == jit::role::tensor) {
      made.refuse(errc::invalid_argument, k, "a pipeline takes host arrays, and not tensors",
                  "Launch the kernel instead.");
    }
  }
  jit::plan{*state_, made, made.checked_code(), n, where}.run(q);
}

}  // namespace heddle

// A loop from text, over host arrays that pass through a device in pieces.

#include <algorithm>
#include <vector>

#include "core/base/internals.hpp"
#include "core/memory/transfers.hpp"
#include "core/queue/queue_state.hpp"
#include "core/transfer/typed_pipeline.hpp"
#include "support/formatted.hpp"
#include "text/arguments.hpp"
#include "text/launch.hpp"

namespace heddle {
namespace detail::texts {
namespace {

using role = erased_argument::role;

/// The arrays that a pipeline moves: inputs, and then outputs. One that is read and written is both.
class plan {
 public:
  plan(const kernel& loop, const call& made, index_t n, source_location where)
      : loop_{loop}, given_{made.arguments()}, code_{made.checked_code(form_, n)}, n_{n}, where_{where} {
    std::vector<region> outputs;
    std::vector<tensors::dtype> output_types;
    for (std::size_t k = 0; k < given_.size(); ++k) {
      if (code_.parameters[k].is_array == 0) continue;
      const region whole = checked_array(made, k);
      const bool is_written = code_.parameters[k].is_const == 0;
      const tensors::dtype type = type_of(code_.parameters[k]);
      if ((!is_written || given_[k].kind != role::out) && add_once(arrays_, whole)) types_.push_back(type);
      if (is_written && add_once(outputs, whole)) output_types.push_back(type);
    }
    inputs_ = arrays_.size();
    arrays_.insert(arrays_.end(), outputs.begin(), outputs.end());
    types_.insert(types_.end(), output_types.begin(), output_types.end());
    if (outputs.empty())
      throw loop.failure(errc::invalid_argument, "has no array for a pipeline to write", {}, where);
  }

  void run(const queue& q) const {
    const auto begin = [](const void* self, const pipeline_piece& piece) {
      static_cast<const plan*>(self)->start(piece);
    };
    run_pipeline(q, arrays_, types_, inputs_, begin, this, where_);
  }

 private:
  static bool same(const region& a, const region& b) {
    return a.data == b.data && a.element_size == b.element_size;
  }

  /// Gives whether it was new.
  static bool add_once(std::vector<region>& arrays, const region& added) {
    if (std::ranges::any_of(arrays, [&](const region& each) { return same(each, added); })) return false;
    arrays.push_back(added);
    return true;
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
    if (code_.parameters[k].rank > 0)
      made.refuse(errc::type_mismatch, k, "a pipeline takes pointers, and not views");
    if (size == 0) made.refuse(errc::type_mismatch, k, "a pipeline must know the size of its elements");
    const std::size_t bytes = given_[k].data != nullptr ? given_[k].bytes : 0;
    if (bytes != erased_argument::unknown_size && bytes / size != static_cast<std::size_t>(n_)) {
      made.refuse(errc::shape_mismatch, k,
                  formatted("it has {} elements, and the pipeline has {}", bytes / size, n_));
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
      if (code_.parameters[k].is_array == 0) continue;
      const region own = array_of(k);
      std::size_t last = arrays_.size() - 1;
      while (!same(arrays_[last], own)) --last;
      erased_argument part = given_[k];
      part.data = piece.arrays[last];
      part.bytes = static_cast<std::size_t>(piece.count) * own.element_size;
      arguments[k] = argument{part};
    }
    launch{piece.lane, loop_, form_, code_, {arguments}, where_}.loop(
        box<1>::between({piece.first}, {piece.first + piece.count}), n_);
  }

  const kernel& loop_;
  form form_{.frame = frame::pipeline};
  argument_span given_;
  const compiled_kernel& code_;
  index_t n_;
  source_location where_;
  std::vector<region> arrays_;
  std::vector<tensors::dtype> types_;
  std::size_t inputs_ = 0;
};

}  // namespace
}  // namespace detail::texts

void runtime_kernel::pipeline(const queue& q, index_t n, argument_list arguments,
                              source_location where) const {
  namespace texts = detail::texts;
  texts::require_count(*state_, n, where);
  const texts::call made{*state_, q, arguments, where};
  for (std::size_t k = 0; k < arguments.size(); ++k) {
    if (made.arguments()[k].kind == texts::role::tensor) {
      made.refuse(errc::invalid_argument, k, "a pipeline takes host arrays, and not tensors",
                  "Launch the kernel instead.");
    }
  }
  texts::plan{*state_, made, n, where}.run(q);
}

}  // namespace heddle

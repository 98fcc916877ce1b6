// Giving waiting nodes memory of their own.
#include "tensor/fusion/evaluate.hpp"

#include <algorithm>
#include <forward_list>
#include <optional>
#include <string>
#include <utility>

#include "tensor/fusion/inspection.hpp"
#include "tensor/fusion/keeping.hpp"
#include "tensor/fusion/launch.hpp"
#include "tensor/fusion/lowering.hpp"
#include "tensor/fusion/waiting.hpp"
#include "tensor/fusion/writes.hpp"

namespace heddle::detail::fusion {
namespace {

/// Each try at sharing a kernel takes about as long as a launch.
constexpr std::size_t most_tries = 16;

/// Makes a waiting node refer to the elements that were computed for it.
void settle(node& x, node& result) {
  x.does = action::load;
  x.set_inputs({});
  x.store = std::move(result.store);
  x.data = result.data;
  x.strides = result.strides;
  x.weight = 1;
  x.urgent = x.failed = x.unchecked = false;
}

/// An input that only `step` needs, and that could hold `result`.
node_ptr spare_input(const node& step, const node& result) {
  if ((step.does != action::compute && step.does != action::convert) || is_complex(step.type)) return nullptr;
  for (const node_ptr& input : step.inputs) {
    if (!input || input->tensor_count > 0 || input.use_count() != std::ranges::count(step.inputs, input))
      continue;
    if (!input->is_stored()) {
      if (node_ptr deeper = spare_input(*input, result)) return deeper;
    } else if (input->store.use_count() == 1 && !is_complex(input->type) &&
               input->store->own_bytes == result.size * size_of(result.type) &&
               input->shape == result.shape && input->strides == packed_strides(result.shape)) {
      return input;
    }
  }
  return nullptr;
}

/// Memory for the elements of `x`. When there is none left, they replace an input that nothing else needs.
node_ptr room_for(node& x) {
  try {
    return make_stored(x.owner, x.type, x.shape);
  } catch (const error& failure) {
    const node_ptr spare = failure.code() == errc::out_of_memory ? spare_input(x, x) : nullptr;
    if (!spare) throw;
    node_ptr made = make_result(x.owner, x.type, x.shape);
    made->store = spare->store;
    made->data = spare->data;
    made->strides = spare->strides;
    return made;
  }
}

struct request {
  node& root;
  std::span<const node_ptr> company;
  /// It and all its company are cuts of another kernel, so whatever one of them needs first may join too.
  bool is_cut;
  bool is_split;
  /// Once memory has run short: the root's. The kernel then stores nothing else.
  node_ptr room;
};

/// One kernel, for a root and whatever else it pays to store.
class plan {
 public:
  plan(request& asked, const domain& space) : asked_{asked}, kernel_{asked.root.owner, space} {
    add_result(asked.root, nullptr, kernel_.add(asked.root, nullptr, asked.root.shape));
  }

  bool is_sound() { return kernel_.space().axes == 0 || kernel_.folds() || !kernel_.cuts().empty(); }

  /// Runs it, or gives the nodes that must be evaluated first.
  std::vector<node_ptr> run() {
    if (kernel_.cuts().empty() && !asked_.room) add_company();
    if (!kernel_.cuts().empty()) return std::move(kernel_.cuts());
    note_regrets(kernel_);
    allocate();
    arrange(owner(), kernel_);
    if (node_ptr copy = terms_in_order()) return {copy};
    const std::string name =
        kernel_.folds() && asked_.root.size < kernel_.draft().size ? "tensor reduce" : name_for(asked_.root);
    {
      const inspection watch{owner(), name, {}};
      for (const result& each : results_) add_inputs(watch, *each.of);
      for (const result& each : results_) add_output(watch, *each.memory);
      launch(owner(), kernel_, name);
    }
    settle_all();
    return {};
  }

 private:
  struct result {
    node* of;
    node_ptr keeper;  ///< Settling one result may let go of another.
    int output;
    node_ptr memory;
  };

  const queue& owner() const { return asked_.root.owner; }

  bool add_result(node& x, const node_ptr& keeper, step_pair values) {
    const int output = kernel_.add_output(values, x.type, x.shape);
    if (output >= 0) results_.push_back({&x, keeper, output, nullptr});
    return output >= 0;
  }

  std::vector<const node*> roots() const {
    std::vector<const node*> all;
    all.reserve(results_.size());
    for (const result& each : results_) all.push_back(each.of);
    return all;
  }

  /// Adds another root, if it shares some work and needs nothing first. Returns what it does need.
  std::vector<node_ptr> try_to_add(const node_ptr& other) {
    const domain& space = kernel_.space();
    if (other->is_stored() || other->failed || other->does == action::view ||
        std::ranges::count(results_, other.get(), &result::of) > 0 ||
        !(space.has_elements_of(other->shape) || space.has_rows_of(other->shape)))
      return {};
    const lowering::checkpoint before = kernel_.save();
    const int shared = kernel_.shared();
    const step_pair values = kernel_.add(*other, &tried_.emplace_front(other), other->shape);
    std::vector<node_ptr> needed = kernel_.is_full() ? std::vector<node_ptr>{} : kernel_.cuts();
    std::erase(needed, other);
    // Only a fold itself can be left in chunks.
    const bool fits = !space.leaves_chunks() || space.has_elements_of(other->shape) ||
                      (other->does == action::fold && kernel_.draft().steps[values[0]].does == action::fold);
    if (kernel_.is_full() || !kernel_.cuts().empty() || !fits || kernel_.shared() == shared ||
        !add_result(*other, other, values))
      kernel_.undo(before);
    return needed;
  }

  void add_company() {
    std::vector<node_ptr> company{
        asked_.company.begin(),
        asked_.company.begin() + static_cast<std::ptrdiff_t>(std::min(asked_.company.size(), most_tries))};
    for (std::size_t k = 0; k < company.size(); ++k) {
      if (kernel_.latest_visit(*company[k]) >= 0 && !asked_.is_cut) continue;
      for (node_ptr& needed : try_to_add(node_ptr{company[k]})) {
        if (asked_.is_cut && company.size() < 2 * most_tries) company.push_back(std::move(needed));
      }
    }
    std::vector<wanted_node> wanted = wanted_in(kernel_, roots());
    if (std::ranges::any_of(wanted, &wanted_node::has_reader)) {
      // The reader may lead to a finished tensor, which is better computed now than from a stored term.
      for (const node_ptr& other : waiting_steps::of(owner()).finished(asked_.root.size, most_tries))
        try_to_add(other);
      wanted = wanted_in(kernel_, roots());
    }
    for (const wanted_node& each : wanted) {
      const keeping how = how_to_keep(each, kernel_, asked_.is_split);
      if (how == keeping::no || keep(*each.found)) continue;
      if (how == keeping::always) return kernel_.cuts().push_back(*each.found->holder);
    }
  }

  bool keep(const lowering::visit& found) {
    step_pair values{-1, is_complex(found.of->type) ? -1 : 0};
    for (const lowering::visit& each : kernel_.visits()) {
      if (each.of == found.of && each.of->does != action::view && kernel_.lines_up(each))
        values[each.part] = each.value;
    }
    return values[0] >= 0 && values[1] >= 0 && add_result(*found.of, *found.holder, values);
  }

  bool leaves_chunks(const result& each) {
    return kernel_.space().leaves_chunks() && kernel_.draft().outputs[each.output].per_row;
  }

  void allocate() {
    for (result& each : results_) {
      const node& x = *each.of;
      if (!leaves_chunks(each)) {
        each.memory = asked_.room ? asked_.room : make_stored(owner(), x.type, x.shape);
        kernel_.bind_output(each.output, *each.memory);
        continue;
      }
      dims shape{kernel_.space().order.chunks};
      for (const index_t extent : long_axes(x.shape, 0, false)) shape.push_back(extent);
      each.memory = make_stored(owner(), x.type, shape);
      kernel_.bind_output(each.output, *make_view(*each.memory, 0, x.shape, packed_strides(x.shape)));
    }
  }

  /// Copying in tiles and then folding is quicker than reading against the grain.
  node_ptr terms_in_order() {
    if (asked_.room || !folds_against_the_grain(kernel_.draft())) return nullptr;
    for (const lowering::visit& each : kernel_.visits()) {
      if (each.of->does != action::fold || each.of->inputs[0]->size != kernel_.draft().size) continue;
      node_ptr terms = each.of->inputs[0];
      if (!terms->is_stored() && terms->does != action::view) return terms;
      if (terms->is_stored() && is_flat(*terms)) continue;
      node_ptr copy = make_copy(terms, terms->type);
      each.of->set_inputs({&copy, 1});
      return copy;
    }
    return nullptr;
  }

  /// A fold that is left with its chunks to combine goes on waiting.
  void settle_all() {
    for (result& each : results_) {
      if (!leaves_chunks(each)) {
        settle(*each.of, *each.memory);
        continue;
      }
      each.of->set_inputs({&each.memory, 1});
      each.of->axes = 1;
      each.of->weight = 2;
      each.of->inlined = false;
    }
  }

  request& asked_;
  lowering kernel_;
  std::vector<result> results_;
  /// The kernel's visits point at these.
  std::forward_list<node_ptr> tried_;
};

/// A plan is large, so none is on the stack while the nodes that it needs are evaluated.
[[gnu::noinline]] std::vector<node_ptr> try_to_run(request& asked) {
  const node& x = asked.root;
  std::optional<plan> made{std::in_place, asked, domain::around(x, x.shape, true)};
  if (!made->is_sound()) made.emplace(asked, domain{x.shape, 0});
  return made->run();
}

void carry_out(request asked) {
  node& x = asked.root;
  if (x.does == action::view) {
    const node_ptr base = x.inputs[0];
    x.failed = true;
    carry_out({*base, {}, false, asked.is_split, nullptr});
    x.failed = false;
    if (!x.is_stored()) settle_view(x);
  }
  if (x.is_stored()) return;
  x.failed = true;
  if (x.size == 0 || packed_source(x) != nullptr) {
    const node_ptr result = room_for(x);
    if (x.is_stored()) return;
    if (x.size > 0) copy_whole(*packed_source(x), *result);
    return settle(x, *result);
  }
  waiting_steps& waiting = waiting_steps::of(x.owner);
  waiting.shed(x.size * size_of(x.type), false);
  while (!x.is_stored()) {
    try {
      std::vector<node_ptr> first = try_to_run(asked);
      if (first.empty() && asked.is_cut) break;
      evaluate_cuts(std::move(first));
    } catch (const error& failure) {
      if (failure.code() != errc::out_of_memory || asked.room) throw;
      asked.room = room_for(x);
    }
  }
  waiting.drop_checked();
}

}  // namespace

void evaluate(node& x) { evaluate(x, {}); }
void evaluate(node& x, std::span<const node_ptr> company) {
  if (!x.is_stored()) carry_out({x, company, false, false, nullptr});
}
void evaluate_with_others(node& x) {
  if (!x.is_stored()) evaluate(x, waiting_steps::of(x.owner).finished(x.size, most_tries));
}
void evaluate_to_split(node& x) { carry_out({x, {}, false, true, nullptr}); }

void evaluate_cuts(std::vector<node_ptr> nodes) {
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    carry_out({*nodes[k], std::span{nodes}.subspan(k + 1), true, false, nullptr});
    nodes[k] = nullptr;
  }
}

}  // namespace heddle::detail::fusion

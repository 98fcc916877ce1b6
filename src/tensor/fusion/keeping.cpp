#include "tensor/fusion/keeping.hpp"

#include <algorithm>
#include <functional>
#include <string_view>
#include <utility>

#include "tensor/fusion/waiting.hpp"

namespace heddle::detail::fusion {

std::vector<wanted_node> wanted_in(const lowering& kernel, std::span<const node* const> roots) {
  std::vector<wanted_node> found;
  const auto& visits = kernel.visits();
  // Nearly all have one reader and nothing else.
  const auto is_plain = [](const lowering::visit& each) {
    return each.holder == nullptr || !each.of->inputs[0] ||
           (each.of->reader_count == 1 && each.of->tensor_count == 0);
  };
  if (std::ranges::all_of(visits, is_plain)) return found;

  struct use {
    int reads = 0;
    const node* reader = nullptr;
  };
  std::vector<use> uses(visits.size());
  for (const lowering::visit& each : visits) {
    for (const node_ptr& input : each.of->inputs) {
      const int latest = input && each.earlier < 0 ? kernel.latest_visit(*input) : -1;
      if (latest >= 0) uses[latest] = {uses[latest].reads + 1, each.of};
    }
  }
  for (int k = static_cast<int>(visits.size()) - 1; k >= 0; --k) {
    const lowering::visit* each = &visits[k];
    if (each->of->visit != k || is_plain(*each) || std::ranges::count(roots, each->of) > 0) continue;
    const auto [reads, reader] = uses[k];
    const int tensors = each->of->tensor_count;
    const bool has_reader = each->of->reader_count > reads;
    // Where a garbage collector ends them, all of a formula's temporaries still have tensors.
    const bool may_be_temporary =
        reads == 1 && reader->tensor_count > 0 && std::ranges::count(roots, reader) == 0;
    if (has_reader || (tensors > 0 && !may_be_temporary))
      found.push_back({each, has_reader, reads == 1 && reader->does == action::fold});
  }
  return found;
}

namespace {

constexpr std::size_t most_regrets = 4096;

/// It is the same in each round of a loop, and never zero.
std::size_t place_of(const lowering::visit& found, const lowering& kernel) {
  const auto steps = kernel.draft().all_steps();
  const std::string_view bytes{reinterpret_cast<const char*>(steps.data()), steps.size_bytes()};
  return (std::hash<std::string_view>{}(bytes) + found.value) << 1U | 1U;
}

}  // namespace

void note_regrets(const lowering& kernel) {
  for (const lowering::visit& each : kernel.visits()) {
    if (each.of->left_out_of == 0 || !each.of->inlined) continue;
    auto& regrets = waiting_steps::of(each.of->owner).regrets();
    if (regrets.size() == most_regrets) regrets.clear();
    regrets.insert(std::exchange(each.of->left_out_of, 0));
  }
}

keeping how_to_keep(const wanted_node& wanted, const lowering& kernel, bool is_split) {
  node& x = *wanted.found->of;
  const prices price{x.owner};
  const cost own{x};
  // Keeping it takes a write now and a read later.
  const double passes = own.again(price) / price.memory;
  if (own.repeats && passes > 1.5) return x.inlined ? keeping::always : keeping::if_free;
  const bool is_small_result = own.folds && x.size < kernel.space().size;
  const bool will_be_used = wanted.has_reader || is_split;
  // In `x = x + dx`, the new x replaces the old.
  const bool is_next_state = own.holds_orphan && !wanted.is_only_folded;
  if (is_small_result || (will_be_used && passes > 2.5) || (is_next_state && passes > 2))
    return keeping::if_free;
  if (x.inlined || x.tensor_count == 0 || passes <= 1.5) return keeping::no;
  x.left_out_of = place_of(*wanted.found, kernel);
  return waiting_steps::of(x.owner).regrets().contains(x.left_out_of) ? keeping::if_free : keeping::no;
}

}  // namespace heddle::detail::fusion

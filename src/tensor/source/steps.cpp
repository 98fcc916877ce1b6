#include "tensor/source/steps.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "heddle/kernel/math/names.hpp"
#include "jit/library.hpp"
#include "support/formatted.hpp"
#include "tensor/operations.hpp"
#include "tensor/rules.hpp"

namespace heddle::detail::fusion {
namespace {

constexpr jit::header embedded[] = {
#include "tensor/source/embedded.inc"
};

/// The table's rows, as text.
constexpr std::pair<tensors::op, std::string_view> operations[] = {
#define HEDDLE_ROW(name, number, operands, rule, summary, ...) \
  {tensors::op::name, "X(" #name ", 0, " #operands ", " #rule ", 0, " #__VA_ARGS__ ")"},
    HEDDLE_DETAIL_TENSOR_OPS(HEDDLE_ROW)
#undef HEDDLE_ROW
};

/// Whether a step of this operation calls that function of `heddle::math`.
bool calls(tensors::op operation, std::string_view function) {
  if (operation == tensors::op::logaddexp) return function == "exp" || function == "log1p";
  return describe(operation).name == function;
}

}  // namespace

std::string_view embedded_text(std::string_view name) {
  return std::ranges::find_if(
             embedded, [&](const jit::header& each) { return std::string_view{each.name}.ends_with(name); })
      ->text;
}

std::string prelude_for(const program& work, bool is_for_host) {
  // Each header and operation that is left out spares the compiler time.
  constexpr std::pair<std::string_view, std::string_view> headers[] = {
#define HEDDLE_ROW(name, arity, header) {#name, #header},
      HEDDLE_DETAIL_PORTABLE_FUNCTIONS(HEDDLE_ROW)
#undef HEDDLE_ROW
  };
  std::string text;
  for (const auto& [function, header] : headers) {
    const auto needs_it = [function = function](const step& each) {
      return each.does == action::compute && calls(each.operation(), function);
    };
    if (std::ranges::none_of(work.all_steps(), needs_it)) continue;
    text += formatted("#include \"heddle/kernel/math/{}.hpp\"\n", header);
    if (is_for_host && header == "trigonometric") text += "#include \"heddle/kernel/host/huge_angles.hpp\"\n";
  }
  text += R"(#include "heddle/kernel/config.hpp"
#ifdef HEDDLE_DETAIL_FUSES_NEIGHBOURS
#define UNFUSED __builtin_assoc_barrier
#else
#define UNFUSED
#endif
#define HEDDLE_DETAIL_TENSOR_OPS(X))";
  for (const auto& [operation, row] : operations) {
    const auto has_it = [operation = operation](const step& each) {
      return (each.does == action::compute || each.does == action::fold) && each.operation() == operation;
    };
    if (std::ranges::any_of(work.all_steps(), has_it)) text.append(" ").append(row);
  }
  return text.append("\n").append(embedded_text("element.hpp"));
}

std::string_view spelling_of(tensors::dtype type) {
  return jit::spelling_of(type == tensors::dtype::boolean ? tensors::dtype::uint8 : type);
}

std::string expression_for(const step& each, const std::function<std::string(int)>& name_of) {
  const std::string first = name_of(each.inputs[0]);
  if (each.does == action::compute) {
    const bool may_fuse = each.operation() == tensors::op::multiply && is_float(each.type);
    return formatted("{}({}_step::on({}, {}, {}))", may_fuse ? "UNFUSED" : "",
                     describe(each.operation()).name, first, name_of(each.inputs[1]),
                     name_of(each.inputs[2]));
  }
  if (each.does == action::convert && each.type == tensors::dtype::boolean)
    return formatted("truth({})", first);
  return formatted("{}<{}>({})", each.does == action::convert ? "convert" : "reinterpret",
                   spelling_of(each.type), first);
}

std::string key_for_steps(const program& work) {
  static_assert(
      std::has_unique_object_representations_v<step> && std::has_unique_object_representations_v<output>,
      "padding would spoil the key");
  std::string key{static_cast<char>(work.step_count), static_cast<char>(work.output_count),
                  static_cast<char>(work.scatters), static_cast<char>(work.offset)};
  key.append(reinterpret_cast<const char*>(work.steps), work.all_steps().size_bytes());
  return key.append(reinterpret_cast<const char*>(work.outputs), work.all_outputs().size_bytes());
}

}  // namespace heddle::detail::fusion

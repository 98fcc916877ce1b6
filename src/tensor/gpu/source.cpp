#include "tensor/gpu/source.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <type_traits>

#include "jit/library.hpp"
#include "support/formatted.hpp"
#include "tensor/operations.hpp"

namespace heddle::detail::fusion {
namespace {

/// The table of operations, element.hpp and addressing.cuh.
constexpr jit::header embedded[] = {
#include "tensor/gpu/embedded.inc"
};

std::string_view name_of(tensors::dtype type) {
  return jit::spelling_of(type == tensors::dtype::boolean ? tensors::dtype::uint8 : type);
}

bool is_loaded(const step& each) { return each.does == action::load || each.does == action::position; }

std::string expression(const step& each, int number) {
  const auto [a, b, c] = each.inputs;
  const std::string_view type = name_of(each.type);
  switch (each.does) {
    case action::gather:
      return formatted("given.data<{}>({})[s{}]", type, each.slot, a);
    case action::constant:
      return formatted("reinterpret<{}>(given.constants[{}])", type, each.slot);
    case action::convert:
      if (each.type == tensors::dtype::boolean) return formatted("truth(s{})", a);
      return formatted("convert<{}>(s{})", type, a);
    case action::reinterpret:
      return formatted("reinterpret<{}>(s{})", type, a);
    case action::compute:
      return formatted("{}_step::on(s{}, s{}, s{})", to_string(static_cast<tensors::op>(each.slot)), a, b, c);
    default:
      return formatted("inputs.s{}", number);
  }
}

}  // namespace

static_assert(std::has_unique_object_representations_v<kernel_form>, "padding would spoil the key");

kernel_form::kernel_form(const program& work)
    : rank{static_cast<std::int8_t>(work.rank)},
      split{static_cast<std::int8_t>(work.split)},
      access_count{static_cast<std::int8_t>(work.access_count)},
      constant_count{static_cast<std::int8_t>(work.constant_count)},
      step_count{static_cast<std::int8_t>(work.step_count)},
      value{static_cast<std::int8_t>(work.value)},
      offset{static_cast<std::int8_t>(work.offset)},
      lanes{static_cast<std::int16_t>(work.order.lanes)},
      combine{work.order.combine} {
  std::copy_n(work.steps, work.step_count, steps);
  // Half the range leaves room for the positions of a block that is partly idle.
  constexpr index_t narrow_limit = index_t{1} << 30;
  narrow = work.size < narrow_limit;
  for (int a = 0; a < work.access_count; ++a) {
    const index_t* strides = work.accesses[a].strides;
    index_t reach = 0;
    for (int d = 0; d < work.rank; ++d) reach += std::abs(strides[d]) * (work.extents[d] - 1);
    narrow &= reach < narrow_limit;
    const index_t last = strides[work.rank - 1];
    last_strides[a] = static_cast<std::int8_t>(last == 0 || last == 1 ? last : -1);
  }

  // Enough loads to fill the memory's pipeline, but not so many steps that registers or the compiler suffer.
  std::size_t loaded_bytes = 0;
  for (int s = 0; s < work.step_count; ++s) loaded_bytes += is_loaded(steps[s]) ? size_of(steps[s].type) : 0;
  const std::size_t least_for_four = lanes > 0 ? 9 : 4;
  batch = loaded_bytes < least_for_four ? 8 : 4;
  while (batch > 1 && (batch * loaded_bytes > 96 || batch * work.step_count > 128)) batch /= 2;
}

std::string_view kernel_form::key() const {
  return {reinterpret_cast<const char*>(this), offsetof(kernel_form, steps) + step_count * sizeof(step)};
}

std::string kernel_form::source() const {
  const auto offset_of = [&](int slot) {
    return formatted("given.offset_of<{}, {}>(at)", slot, last_strides[slot]);
  };
  std::string fields;
  std::string loads;
  std::string computed;
  std::string_view maths;
  for (int s = 0; s < step_count; ++s) {
    const step& each = steps[s];
    const std::string_view type = name_of(each.type);
    computed += formatted("    const {} s{} = {};\n", type, s, expression(each, s));
    if (each.does == action::compute && is_costly(static_cast<tensors::op>(each.slot)))
      maths = "#include \"heddle/kernel/math.hpp\"\n";
    if (!is_loaded(each)) continue;
    fields += formatted("{} s{}; ", type, s);
    loads += each.does == action::position
                 ? offset_of(each.slot)
                 : formatted("given.data<{}>({})[{}]", type, each.slot, offset_of(each.slot));
    loads += ", ";
  }

  std::string members;
  if (lanes > 0) {
    members = formatted(
        "  static HEDDLE_ELEMENT result combine(result a, result b) {{ return {}_step::on(a, b, a); }}\n"
        "  static HEDDLE_ELEMENT result value(const arguments& given, const loaded& inputs) {{\n"
        "{}    return s{};\n  }}\n",
        to_string(combine), computed, value);
  } else {
    members = formatted(
        "  static HEDDLE_ELEMENT void store(const arguments& given, const place& at, const loaded& inputs) "
        "{{\n"
        "{}    {}given.data<result>(0)[{}] = s{};\n  }}\n",
        computed, offset < 0 ? "" : formatted("if (s{} != {}LL - 1) ", offset, nowhere + 1),
        offset < 0 ? offset_of(0) : formatted("s{}", offset), value);
  }

  return formatted(
      R"(#include "heddle/kernel/gpu/tree.hpp"
#include "heddle/kernel/indexing.hpp"
{}{}{}
namespace heddle::detail::element {{
constexpr int rank = {}, split = {}, access_count = {}, constant_count = {}, lanes = {}, batch = {};
using offset = {};
using result = {};
{}
struct body {{
  struct loaded {{ {}}};
  static HEDDLE_ELEMENT loaded load(const arguments& given, const place& at) {{ return {{{}}}; }}
{}}};

}}

using namespace heddle::detail::element;
extern "C" __global__ void __launch_bounds__(block_size)
{}(const arguments given, result* partials, unsigned* ticket, i64 first_block) {{
  const auto block = static_cast<offset>(first_block + blockIdx.x);
  {};
}}
)",
      maths, embedded[0].text, embedded[1].text, rank, split, access_count, constant_count,
      std::max<int>(lanes, 1), batch, narrow ? "int32_t" : "int64_t", name_of(steps[value].type),
      embedded[2].text, fields, loads, members, entry_name,
      lanes > 0 ? "reduce_positions<body>(given, block, partials, ticket)"
                : "for_each_position<body>(given, block)");
}

}  // namespace heddle::detail::fusion

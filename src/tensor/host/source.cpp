#include "tensor/host/source.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>
#include <vector>

#include "support/formatted.hpp"
#include "tensor/operations.hpp"
#include "tensor/source/steps.hpp"

namespace heddle::detail::fusion {
namespace {

using nest = host_form::nest;

static_assert(std::has_unique_object_representations_v<host_form>, "padding would spoil the key");

/// Writes a function's body. In it, `r` is a row, `k` a column and `l` a lane.
class body_writer {
 public:
  body_writer(const program& work, const host_form& form) : work_{work}, form_{form} { plan_passes(); }

  std::string write() {
    declare();
    if (form_.loops == nest::unrolled) text_ += "  INDEPENDENT\n";
    if (!is_across()) text_ += "  for (i64 r = 0; r < rows; ++r) {\n";
    add_row_steps(0);
    for (int number = 0; number < std::ssize(passes_); ++number) {
      add_pass(number);
      if (!form_.combines_chunks) add_row_steps(number + 1);
    }
    std::string stores;
    for (const output& each : work_.all_outputs()) {
      if (each.per_row && !form_.combines_chunks)
        stores +=
            formatted("    at{}[{}] = {};\n", each.slot, offset_of(each.slot, true), name_of(each.value));
    }
    for_each_row(stores);
    return is_across() ? text_ : text_ + "  }\n";
  }

 private:
  bool is_across() const { return form_.loops == nest::across; }

  /// Decides which values a later pass takes from an earlier one. They need room, as each fold does.
  void plan_passes() {
    std::bitset<most_steps> is_dear;
    for (int s = 0; s < work_.step_count; ++s) {
      const step& each = work_.steps[s];
      if (each.per_row) continue;
      is_dear[s] = each.does == action::gather ||
                   (each.does == action::compute && is_costly(each.operation())) ||
                   (each.does == action::load && is_across() && form_.row_strides[each.slot] != 1);
      for (const int input : each.inputs) is_dear[s] = is_dear[s] || (each.has_inputs() && is_dear[input]);
    }
    const auto folds = std::ranges::count(work_.all_steps(), action::fold, &step::does);
    std::bitset<most_steps> known;
    for (int number = 0; number < pass_count(work_); ++number) {
      pass own = pass_of(work_, number, known);
      if (!form_.keeps_values ||
          std::cmp_greater((kept_ | (own.needs & known)).count() + folds, most_folds)) {
        own = pass_of(work_, number);
        known.reset();
      }
      passes_.push_back({own, own.needs & known});
      kept_ |= own.needs & known;
      known |= own.needs & is_dear;
    }
  }

  void declare() {
    text_ = formatted("  const i64 rows = call.rows, begin = {}, end = {};\n",
                      form_.loops == nest::unrolled ? "0" : "call.begin",
                      form_.loops == nest::unrolled ? std::to_string(form_.length) : "call.end");
    std::bitset<most_accesses> declared;
    const auto add_access = [&](int a, tensors::dtype type) {
      if (declared[a]) return;
      declared.set(a);
      const auto stride = [&](int known, const char* name) {
        return known >= 0 ? std::to_string(known) : formatted("call.{}[{}]", name, a);
      };
      text_ += formatted(
          "  {0}* const at{1} = static_cast<{0}*>(call.data[{1}]);\n  const i64 first{1} = "
          "call.offsets[{1}], down{1} = {2}, on{1} = {3};\n",
          spelling_of(type), a, stride(form_.row_strides[a], "row_strides"),
          stride(form_.column_strides[a], "column_strides"));
    };
    int rooms = 0;
    for (int s = 0; s < work_.step_count; ++s) {
      const step& each = work_.steps[s];
      const std::string_view type = spelling_of(each.type);
      if (each.is_addressed() || each.does == action::gather) add_access(each.slot, each.type);
      if (each.does == action::constant) {
        text_ += formatted("  const {0} s{1} = reinterpret<{0}>(call.constants[{2}]);\n", type, s, each.slot);
      } else if (each.per_row && is_across()) {
        text_ += formatted("  {} s{}[{}];\n", type, s, tile_size);
      }
      if (kept_[s] || (each.does == action::fold && is_across()))
        text_ += formatted("  {0}* const room{1} = reinterpret_cast<{0}*>(call.room + {2});\n", type, s,
                           rooms++ * room_bytes);
    }
    for (const output& each : work_.all_outputs()) add_access(each.slot, work_.steps[each.value].type);
    for (int k = 0; work_.scatters != scattering::none && k <= work_.output_count; ++k) {
      text_ +=
          formatted("  {0}* const result{1} = static_cast<{0}*>(call.results[{1}]);\n",
                    spelling_of(work_.steps[k == 0 ? work_.offset : work_.outputs[k - 1].value].type), k);
    }
  }

  std::string name_of(int s) const {
    const step& each = work_.steps[s];
    return formatted("s{}{}", s, each.per_row && each.does != action::constant && is_across() ? "[r]" : "");
  }

  static std::string offset_of(int a, bool per_row) {
    return per_row ? formatted("first{0} + r * down{0}", a)
                   : formatted("first{0} + r * down{0} + k * on{0}", a);
  }

  std::string value_of(const step& each) const {
    if (each.does == action::position) return offset_of(each.slot, each.per_row);
    if (each.does == action::load)
      return formatted("at{}[{}]", each.slot, offset_of(each.slot, each.per_row));
    if (each.does == action::gather) return formatted("at{}[{}]", each.slot, name_of(each.inputs[0]));
    return expression_for(each, [&](int s) { return name_of(s); });
  }

  /// The start of a statement that gives a step its value.
  std::string defined(int s) const {
    const step& each = work_.steps[s];
    return each.per_row && is_across() ? formatted("    s{}[r]", s)
                                       : formatted("    const {} s{}", spelling_of(each.type), s);
  }

  void for_each_row(const std::string& lines) {
    if (lines.empty()) return;
    text_ += is_across() ? formatted("#pragma omp simd\n  for (i64 r = 0; r < rows; ++r) {{\n{}  }}\n", lines)
                         : lines;
  }

  void add_row_steps(int stage) {
    std::string lines;
    for (int s = 0; s < work_.step_count; ++s) {
      const step& each = work_.steps[s];
      if (each.per_row && each.stage == stage && each.does != action::fold && each.does != action::constant)
        lines += formatted("{} = {};\n", defined(s), value_of(each));
    }
    for_each_row(lines);
  }

  /// What a pass does at one position, but for its folds.
  std::string steps_of(int number) const {
    const auto& [own, taken] = passes_[number];
    const std::string_view place = is_across() ? "k * rows + r" : "k";
    std::string lines;
    for (int s = 0; s < work_.step_count; ++s) {
      if (!own.needs[s] || work_.steps[s].per_row) continue;
      lines += formatted("{} = {};\n", defined(s),
                         taken[s] ? formatted("room{}[{}]", s, place) : value_of(work_.steps[s]));
      if (kept_[s] && !taken[s]) lines += formatted("    room{0}[{1}] = s{0};\n", s, place);
    }
    const bool scatters = work_.scatters != scattering::none;
    if (scatters) lines += formatted("    result0[k - begin] = {};\n", name_of(work_.offset));
    for (int k = 0; own.stores && k < work_.output_count; ++k) {
      const output& each = work_.outputs[k];
      if (each.per_row) continue;
      lines += scatters ? formatted("    result{}[k - begin]", k + 1)
                        : formatted("    at{}[{}]", each.slot, offset_of(each.slot, false));
      lines += formatted(" = {};\n", name_of(each.value));
    }
    return lines;
  }

  void add_pass(int number) {
    std::string lines = steps_of(number);
    std::string halved;
    std::string finished;
    const std::string_view width = is_across() ? "rows" : "1";
    for (int s = 0, folds = 0; s < work_.step_count; ++s) {
      const step& each = work_.steps[s];
      if (each.does != action::fold || each.stage != number + 1) continue;
      const std::string_view name = describe(each.operation()).name;
      const std::string_view type = spelling_of(each.type);
      if (!is_across()) text_ += formatted("  {} room{}[lanes];\n", type, s);
      text_ +=
          formatted("  for (i64 l = 0; l < lanes * {}; ++l) room{}[l] = s{};\n", width, s, each.inputs[1]);
      const std::string lane = formatted("room{}[{}]", s,
                                         is_across()        ? "l * rows + r"
                                         : form_.lanes == 1 ? "0"
                                                            : "l");
      lines += formatted("    {0} = {1}_step::on({0}, {2}, {0});\n", lane, name, name_of(each.inputs[0]));
      halved += formatted("  halve<{}_step, lanes>(room{}, {});\n", name, s, width);
      finished += form_.combines_chunks
                      ? formatted("    *static_cast<{}*>(call.results[{}]) = room{}[0];\n", type, folds++, s)
                      : formatted("{} = room{}[{}];\n", defined(s), s, is_across() ? "r" : "0");
    }
    if (is_across()) {
      text_ += "  for (i64 k = begin; k < end; ++k) {\n  const i64 l = k & (lanes - 1);\n";
      for_each_row(lines);
      text_ += "  }\n";
    } else if (!finished.empty() && form_.lanes > 1) {
      text_ += formatted(
          "  for (i64 run = begin; run < end; run += lanes) {{\n  const i64 count = end - run < lanes ? end "
          "- run : lanes;\n"
          "#pragma omp simd\n  for (i64 l = 0; l < count; ++l) {{\n    const i64 k = run + l;\n{}  }}\n  "
          "}}\n",
          lines);
    } else {
      text_ += formatted("#pragma {}\n  for (i64 k = begin; k < end; ++k) {{\n{}  }}\n",
                         form_.loops == nest::unrolled ? "GCC unroll 4" : "omp simd", lines);
    }
    text_ += halved;
    for_each_row(finished);
  }

  struct planned_pass {
    pass own;
    /// The steps whose values an earlier pass has kept.
    std::bitset<most_steps> taken;
  };

  const program& work_;
  const host_form& form_;
  std::vector<planned_pass> passes_;
  std::bitset<most_steps> kept_;
  std::string text_;
};

}  // namespace

std::optional<host_form> host_form::of(const program& work) {
  const reduction_order& order = work.order;
  const bool scatters = work.scatters != scattering::none;
  if (work.rank - work.split > 1 || std::ranges::count(work.all_steps(), action::locate, &step::does) > 0)
    return {};
  const bool is_short = work.folds() ? order.lanes == 1 : order.length < 8 && work.split > 0;
  const bool is_across = work.walks == traversal::across || is_short;
  if ((is_across && work.extents[work.split - 1] < 8) || (scatters && order.length < 64)) return {};

  host_form form{};
  form.lanes = static_cast<std::int16_t>(std::max(order.lanes, 1));
  form.loops = !is_across ? nest::along : order.length <= 4 && is_short ? nest::unrolled : nest::across;
  form.length = static_cast<std::int8_t>(form.loops == nest::unrolled ? order.length : 0);
  form.keeps_values = form.loops != nest::unrolled && pass_count(work) > 1 &&
                      order.length * (is_across ? tile_size : 1) <= most_lanes;
  form.combines_chunks = order.combines_chunks();
  for (int a = 0; a < work.access_count; ++a) {
    const auto if_small = [&](index_t stride) {
      return static_cast<std::int8_t>(stride >= 0 && stride <= 4 ? stride : -1);
    };
    const index_t* strides = work.accesses[a].strides;
    form.row_strides[a] = is_across ? if_small(strides[work.split - 1]) : std::int8_t{-1};
    form.column_strides[a] = if_small(strides[work.split]);
  }
  return form;
}

std::string host_form::key(const program& work) const {
  return key_for_steps(work).append(reinterpret_cast<const char*>(this), sizeof *this);
}

std::string host_source(const program& work, const host_form& form) {
  return formatted(
      R"code(#define memcpy __builtin_memcpy
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif
{0}
namespace heddle::detail::element {{
constexpr i64 lanes = {1};

struct compiled_call {{
  void* data[{2}];
  i64 offsets[{2}], row_strides[{2}], column_strides[{2}];
  const u64* constants;
  i64 rows, begin, end;
  void* results[{3}];
  char* room;
}};

template <class Step, int Lanes, class T>
HEDDLE_ELEMENT void halve(T* own, i64 width) {{
  if constexpr (Lanes > 1) {{
#pragma omp simd
    for (i64 l = 0; l < Lanes / 2 * width; ++l) own[l] = Step::on(own[l], own[l + Lanes / 2 * width], own[l]);
    halve<Step, Lanes / 2>(own, width);
  }}
}}

extern "C" [[gnu::visibility("default"), gnu::flatten]] void {4}(const compiled_call& call) {{
{5}}}
}}
)code",
      prelude_for(work, true), form.lanes, most_accesses, most_folds, host_entry_name,
      body_writer{work, form}.write());
}

}  // namespace heddle::detail::fusion

#include "tensor/gpu/source.hpp"

#include <algorithm>

#include "support/formatted.hpp"
#include "tensor/operations.hpp"
#include "tensor/source/steps.hpp"

namespace heddle::detail::fusion {
namespace {

constexpr std::string_view checked_index = R"(
HEDDLE_ELEMENT i64 checked(i64 index, i64 length, bool counts, const kernel_context& context) {
  const i64 found = located(index, length);
  if (found < 0 && counts) {
    const kernel_context own = context;
    const bad_index bad = outside(index, length);
    gpu::report_failure(&own, HEDDLE_INDEXED_AXIS, &bad, {});
  }
  return found;
}
)";

/// Whether the assembler gives it a branch to a slow path, which the compiler before it doesn't know of.
bool hides_branch(const step& each) {
  using tensors::op;
  if (each.does != action::compute) return false;
  const op which = each.operation();
  return describe(which).kind == element::rule::quotient || which == op::sqrt || which == op::floor_divide ||
         which == op::remainder;
}

/// The gathers, and the steps that their offsets come from.
std::bitset<most_steps> gathering_steps(const program& work) {
  std::bitset<most_steps> found;
  for (int s = work.step_count - 1; s >= 0; --s) {
    const step& each = work.steps[s];
    if (each.does == action::gather) found.set(s);
    if (!found[s] || !each.has_inputs()) continue;
    for (const int input : each.inputs) found.set(input);
  }
  return found;
}

/// Writes a kernel's body. A step that is `per_row` is a variable, and any other an array with an element for
/// each position `r` of the thread's batch.
class body_writer {
 public:
  body_writer(const program& work, const kernel_form& form) : work_{work}, form_{form} {}

  std::string write() {
    constexpr std::string_view frames[]{"flat", "segment", "tiled", "row"};
    text_ = formatted("  {}_frame frame{{given, block}};\n", frames[static_cast<int>(form_.frame)]);
    for (int s = 0; s < work_.step_count; ++s) {
      if (!work_.steps[s].per_row)
        text_ += formatted("  {} s{}[batch];\n", spelling_of(work_.steps[s].type), s);
    }
    if (work_.accumulates()) start_cells();
    add_row_steps(0);
    for (int number = 0; number < pass_count(work_); ++number) {
      add_pass(number);
      add_row_steps(number + 1);
    }
    for (int k = 0; k < work_.output_count; ++k) {
      const output& each = work_.outputs[k];
      if (form_.own_cells > 0) text_ += formatted("  cells{}.finish();\n", k);
      if (!each.per_row) continue;
      text_ += formatted("  if (frame.leads()) {}[{} + frame.results_ahead()] = {};\n", data_of(each),
                         offset_of(each.slot, "frame.row"), name_of(each.value));
    }
    return text_;
  }

 private:
  std::string name_of(int s) const { return formatted("s{}{}", s, work_.steps[s].per_row ? "" : "[r]"); }

  std::string offset_of(int slot, std::string_view at) const {
    const reaching how = form_.reaches[slot];
    const int last = how == reaching::repeated                                ? 0
                     : how == reaching::strided || how == reaching::crosswise ? -1
                                                                              : 1;
    return formatted("given.offset_of<{}, {}>({})", slot, last, at);
  }

  std::string data_of(const output& each) const {
    return formatted("given.data<{}>({})", spelling_of(work_.steps[each.value].type), each.slot);
  }

  bool is_reached(const step& each, reaching how) const {
    return each.does == action::load && form_.reaches[each.slot] == how;
  }

  /// A load that isn't done in the loop over the batch, or not only there. Otherwise nothing.
  std::string whole_load(int s) const {
    const step& each = work_.steps[s];
    const std::string data = formatted("given.data<{}>({})", spelling_of(each.type), each.slot);
    if (is_reached(each, reaching::crosswise)) return formatted("  frame.turn(s{});\n", s);
    if (is_reached(each, reaching::packed))
      return formatted("  packed_rows<{}>{{{}, given, block}}.load(s{});\n", spelling_of(each.type), data, s);
    if (!is_reached(each, reaching::aligned)) return {};
    return formatted("  load_aligned(s{}, {} + {});\n", s, data, offset_of(each.slot, "frame.row"));
  }

  std::string value_of(const step& each) const {
    const std::string_view type = spelling_of(each.type);
    const std::string_view at = each.per_row                            ? "frame.row"
                                : is_reached(each, reaching::crosswise) ? "frame.crosswise(r)"
                                                                        : "at";
    switch (each.does) {
      case action::load:
        return formatted("given.data<{}>({})[{}]", type, each.slot, offset_of(each.slot, at));
      case action::position:
        return offset_of(each.slot, at);
      case action::constant:
        return formatted("reinterpret<{}>(given.constants[{}])", type, each.slot);
      case action::gather:
        return formatted("given.data<{}>({})[{}]", type, each.slot, name_of(each.inputs[0]));
      case action::locate:
        return formatted("checked({}, {}, {}, context)", name_of(each.inputs[0]), name_of(each.inputs[1]),
                         each.per_row ? "true" : "frame.has(r)");
      default:
        return expression_for(each, [&](int s) { return name_of(s); });
    }
  }

  void add_row_steps(int stage) {
    for (int s = 0; s < work_.step_count; ++s) {
      const step& each = work_.steps[s];
      if (each.per_row && each.stage == stage && each.does != action::fold)
        text_ += formatted("  const {} s{} = {};\n", spelling_of(each.type), s, value_of(each));
    }
  }

  void add_batch(const std::string& lines) {
    if (lines.empty()) return;
    text_ += formatted("#pragma unroll\n  for (int r = 0; r < batch; ++r) {{\n{}  }}\n", lines);
  }

  void start_cells() {
    for (int k = 0; k < work_.output_count; ++k) {
      const std::string_view type = spelling_of(work_.steps[work_.outputs[k].value].type);
      text_ += formatted(
          "  __shared__ {0} own{1}[own_cells + 1];\n"
          "  const scattered<{0}, {2}> cells{1}{{{3}, own{1}, static_cast<offset>(given.cells)}};\n",
          type, k, work_.scatters == scattering::add, data_of(work_.outputs[k]));
      if (form_.own_cells > 0) text_ += formatted("  cells{}.start();\n", k);
    }
  }

  void add_stores() {
    std::string packed;
    const bool scatters = work_.scatters != scattering::none;
    std::string lines = scatters
                            ? formatted("    if (!frame.has(r) || {} < 0) continue;\n", name_of(work_.offset))
                            : "    if (!frame.has(r)) continue;\n    const place at = frame[r];\n";
    for (int k = 0; k < work_.output_count; ++k) {
      const output& each = work_.outputs[k];
      if (each.per_row) continue;
      if (form_.reaches[each.slot] == reaching::packed) {
        packed += formatted("  packed_rows<{}>{{{}, given, block}}.store(s{});\n",
                            spelling_of(work_.steps[each.value].type), data_of(each), each.value);
        continue;
      }
      const std::string where = scatters ? name_of(work_.offset) : offset_of(each.slot, "at");
      lines += work_.accumulates()
                   ? formatted("    cells{}.take({}, {});\n", k, where, name_of(each.value))
                   : formatted("    {}[{}] = {};\n", data_of(each), where, name_of(each.value));
    }
    add_batch(lines);
    text_ += packed;
  }

  void add_pass(int number) {
    const pass own = pass_of(work_, number);
    std::string loads;
    std::string whole_loads;
    std::string gathers;
    std::string computed;
    std::string finished;
    std::string combined;
    bool branches = false;
    for (int s = 0; s < work_.step_count; ++s) {
      const step& each = work_.steps[s];
      if (each.does == action::fold && each.stage == number + 1) {
        const std::string_view type = spelling_of(each.type);
        text_ += formatted("  folder<{}_step, {}> fold{}{{s{}}};\n", describe(each.operation()).name, type, s,
                           each.inputs[1]);
        computed += formatted("    fold{}.take(frame, r, {});\n", s, name_of(each.inputs[0]));
        finished += formatted("  {0} s{1} = fold{1}.finish(frame);\n", type, s);
        if (!work_.order.combines_chunks()) continue;
        const std::string partials = formatted("(partials + {} * given.chunks)", folds_++);
        finished += formatted("  if (frame.leads()) {}[frame.chunk] = reinterpret<u64>(s{});\n", partials, s);
        combined += formatted("  s{0} = fold{0}.finish(frame, {1});\n", s, partials);
      } else if (own.needs[s] && !each.per_row && !kept_[s]) {
        whole_loads += whole_load(s);
        std::string& lines = each.is_addressed() ? loads : gathering_[s] ? gathers : computed;
        if (!is_reached(each, reaching::packed) && !is_reached(each, reaching::aligned))
          lines += formatted("    s{}[r] = {};\n", s, value_of(each));
        branches |= hides_branch(each);
        kept_[s] = form_.keeps_row;
      }
    }
    const bool repeats = work_.folds() ? !form_.keeps_row : form_.own_cells > 0;
    if (work_.folds()) text_ += "  frame.start();\n";
    if (repeats) text_ += "#pragma unroll 1\n  do {\n";
    if (!loads.empty()) add_batch("    const place at = frame[r];\n" + loads);
    text_ += whole_loads;
    add_batch(gathers);
    // The compiler would move each load down to its use, and past a branch it can't start early. Without
    // branches, the assembler's own order is the best.
    if (branches) text_ += "  asm volatile(\"\" : : : \"memory\");\n";
    add_batch(computed);
    if (own.stores) add_stores();
    if (repeats) text_ += "  } while (frame.advance());\n";
    text_ += finished;
    if (!combined.empty()) text_ += "  if (!gpu::arrives_last(ticket, given.chunks)) return;\n" + combined;
  }

  const program& work_;
  const kernel_form& form_;
  std::string text_;
  std::bitset<most_steps> gathering_ = gathering_steps(work_);
  std::bitset<most_steps> kept_;
  int folds_ = 0;
};

}  // namespace

std::string gpu_source(const program& work, const kernel_form& form) {
  const bool checks = std::ranges::count(work.all_steps(), action::locate, &step::does) > 0;
  std::string frames{embedded_text("arguments.cuh")};
  frames += embedded_text(work.folds() ? "/rows.cuh" : "elements.cuh");
  if (std::ranges::any_of(form.reaches,
                          [](reaching how) { return how == reaching::packed || how == reaching::aligned; }))
    frames += embedded_text("short_rows.cuh");
  if (work.accumulates()) frames += embedded_text("cells.cuh");
  if (checks) frames += checked_index;
  return formatted(
      R"(#include "heddle/kernel/gpu/{}.hpp"
#include "heddle/kernel/indexing.hpp"
{}{}
namespace heddle::detail::element {{
constexpr int rank = {}, split = {}, access_count = {}, constant_count = {}, batch = {}, sure = {};
constexpr int lanes = {}, threads = {}, own_cells = {}, widest = {};
constexpr bool across = {}, has_chunks = {};
using offset = {};
{}
HEDDLE_ELEMENT void run(const arguments& given, offset block, u64* partials, unsigned* ticket,
                        const kernel_context& context) {{
{}}}
}}

using namespace heddle::detail::element;
extern "C" __global__ void __launch_bounds__(block_size)
{}(const arguments given, u64* partials, unsigned* ticket, const heddle::detail::kernel_context context,
   i64 first_block) {{
  run(given, static_cast<offset>(first_block + blockIdx.x), partials, ticket, context);
}}
)",
      work.folds() ? "tree" : "intrinsics", prelude_for(work, false),
      checks ? embedded_text("locate.hpp") : "", form.rank, form.split, form.access_count,
      form.constant_count, form.batch, form.sure, form.lanes, form.threads, form.own_cells, form.widest,
      form.across, form.has_chunks, form.narrow ? "int32_t" : "int64_t", frames,
      body_writer{work, form}.write(), entry_name);
}

}  // namespace heddle::detail::fusion

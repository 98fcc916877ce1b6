#include "text/entry.hpp"
#include "core/base/internals.hpp"
#include "core/device/device_state.hpp"
#include "support/formatted.hpp"

namespace heddle::detail::texts {
namespace {

std::string operation_for(const form& wanted) {
  const std::string_view total = wanted.result == tensors::dtype::none ? "total_of" : "number_of";
  switch (wanted.how) {
    case tensors::reduction::sum:
      return formatted("op::sum<{}<value>>", total);
    case tensors::reduction::prod:
      return formatted("op::product<{}<value>>", total);
    case tensors::reduction::any:
      return "op::bit_or<bool>";
    case tensors::reduction::all:
      return "op::bit_and<bool>";
    case tensors::reduction::min:
      return "op::min<number_of<value>>";
    case tensors::reduction::max:
      return "op::max<number_of<value>>";
    default:
      return formatted("op::arg{}<number_of<value>>",
                       wanted.how == tensors::reduction::argmin ? "min" : "max");
  }
}

std::string frame_type(const form& wanted, target on) {
  if (wanted.frame == frame::reduction) return formatted("reduction_frame<{}>", wanted.rank);
  if (wanted.frame == frame::teams) return formatted("team_shape<{}>", wanted.rank);
  if (wanted.frame == frame::scatter) return formatted("scatter_frame<{}>", wanted.rank);
  if (wanted.frame == frame::tiled)
    return formatted("tiled_shape<{}, pace({})>", wanted.rank, static_cast<int>(wanted.pace));
  return formatted("{}<{}>",
                   on != target::gpu ? "numbered_box"
                   : wanted.batched  ? "batched_shape"
                                     : "simple_shape",
                   wanted.rank);
}

std::string gpu_step(const form& wanted) {
  if (wanted.frame == frame::reduction)
    return "native::reduce_chunk(frame.job<chosen_op>(), frame.range, kernel, block, context);";
  if (wanted.frame == frame::teams)
    return formatted("native::run_team<team, {}>(frame.teams, frame.layout, kernel, block);",
                     wanted.team_units * smallest_team);
  if (wanted.frame == frame::scatter) {
    return formatted("native::run_team<team, 0>(frame.shape.teams, frame.shape.layout, {}, block);",
                     wanted.has_near_copies ? "scatter_through_scratch<job_type>{job, frame.plan}"
                                            : "scatter_directly<job_type>{job, frame.plan, frame.share}");
  }
  return "native::run_block(frame, kernel, block);";
}

std::string host_step(const form& wanted) {
  const frame which = wanted.frame;
  if (which == frame::scatter)
    return formatted("host::run_scatter<{}>(job, frame.plan.has_rows(), true, first, last);",
                     !wanted.has_near_copies);
  if (which == frame::teams)
    return "host::run_teams<team>(frame.teams, frame.layout.scratch_bytes, kernel, first, last, "
           "context.chooses_order() ? &context : nullptr);";
  if (which != frame::reduction) return "host::run_loop(frame, kernel, first, last);";
  return "host::reduce_chunks(frame.job<chosen_op>(), first, last, context, [&](auto* lanes, "
         "index_t from, index_t to) {\n"
         "    host::add_rows(chosen_op{}, kernel, frame.range, lanes, from, to);\n  });";
}

/// The pieces of source that list the arguments.
class argument_lists {
 public:
  argument_lists(const definition& kernel, const form& wanted, bool has_checks) {
    for (std::size_t k = 0; k < kernel.parameters.size(); ++k) {
      const parameter_form& given = wanted.each[k];
      const std::string_view name = kernel.shown_name(k);
      add_parameter(formatted("text::heddle_{}::raw", k), formatted("text::heddle_{}::stored", k),
                    formatted("raw{}", k));
      const bool is_windowed = wanted.frame == frame::pipeline && given.is_checked;
      std::string extras = is_windowed ? ", i" : "";
      if (given.rank > 0) {
        const std::string shape = formatted("array_shape<{}>", given.rank);
        add_parameter(shape, shape, formatted("shape{}", k));
        extras = formatted(", shape{}", k);
      }
      if (wanted.frame == frame::scatter && k + 1 == kernel.parameters.size()) {
        made += ", cells";
        scatter_job = formatted(
            "  using cells_type = text::heddle_{0}::type;\n"
            "  using job_type = scatter_job<cells_type::value_type, cells_type::rank, {1}, "
            "decltype(kernel)>;\n"
            "  const job_type job{{{{shape{0}.bounds, \"{2}\", frame.state.scale}}, kernel, frame.range, "
            "frame.state.sums}};\n",
            k, wanted.rank, name);
        continue;
      }
      if (has_checks && !extras.empty())
        extras += formatted(", view_checks{{\"{}\", {}, {}, {}}}", name, k, !given.is_checked,
                            is_windowed ? "nullptr" : "&found");
      if (given.is_checked && !is_windowed)
        reports += formatted("  found.report({0}, \"{1}\", shape{0}.bounds);\n", k, name);
      made += formatted(", text::heddle_{0}::make(raw{0}{1})", k, extras);
      types += formatted(", meta::declval<text::heddle_{}::type>()", k);
    }
  }

  std::string parameters;
  std::string unpacked;
  std::string made;
  std::string types;
  std::string reports;
  std::string scatter_job;

 private:
  void add_parameter(const std::string& type, const std::string& stored, const std::string& name) {
    parameters += formatted(", {} {}", type, name);
    unpacked += formatted(", *static_cast<{}*>(addresses[{}])", stored, addresses_++);
  }

  int addresses_ = 2;
};

/// Defines `kernel`, which is what a frame calls.
std::string kernel_lambda(const form& wanted, const argument_lists& lists) {
  std::string parameters;
  std::string indices;
  for (int d = 0; d < wanted.rank; ++d) {
    parameters += formatted("{}index_t {}", d > 0 ? ", " : "", index_names.at(d));
    indices +=
        wanted.frame == frame::teams ? formatted("own.index({}), ", d) : formatted("{}, ", index_names.at(d));
  }
  if (wanted.frame == frame::scatter) parameters += ", auto cells";
  const bool is_team = wanted.frame == frame::teams;
  return formatted(
      "  const auto kernel = [&]({}) __attribute__((always_inline)) {{ return text::heddle_body({}n{}{}); "
      "}};\n{}",
      is_team ? "team& own" : parameters, indices, is_team ? ", own" : "", lists.made, lists.scatter_job);
}

std::string result_types(const form& wanted, const argument_lists& lists) {
  if (wanted.frame != frame::reduction) return "using heddle_result = int;\n";
  std::string zeros = "0";
  for (int d = 0; d < wanted.rank; ++d) zeros += ", 0";
  const bool takes_complex = wanted.how == tensors::reduction::sum || wanted.how == tensors::reduction::prod;
  return formatted(
      "using value = meta::remove_cvref<decltype(text::heddle_body({}{}))>;\n"
      "constexpr family value_family = row_of(tensors::dtype_of<value>).family;\n"
      "static_assert(meta::is_arithmetic<value> || value_family != family::none, \"a reduction's body must "
      "return a number\");\n"
      "static_assert({} || value_family != family::complex, \"a reduction of complex numbers is a sum or a "
      "product\");\n"
      "using chosen_op = {};\nusing heddle_result = chosen_op::value_type;\n",
      zeros, lists.types, takes_complex, operation_for(wanted));
}

}  // namespace

bool takes_batches(const definition& kernel, const device& on, index_t count) {
  return count >= large_loop && kernel.body_tokens < 200 && !state_of(on, {}).runs_host_code();
}

std::string_view frame_header(frame which, target on) {
  const bool on_gpu = on == target::gpu;
  if (which == frame::reduction) return on_gpu ? "gpu/reduce" : "host/reduce";
  return on_gpu ? "gpu/loop" : "host/loop";
}

std::string entry_for(const definition& kernel, const form& wanted, target on, bool has_checks) {
  const argument_lists lists{kernel, wanted, has_checks};
  const std::string start = formatted("namespace heddle::detail::texts {{\n{}using frame_type = {};\n",
                                      result_types(wanted, lists), frame_type(wanted, on));
  const std::string lambda = (has_checks ? "  fault found;\n" : "") + kernel_lambda(wanted, lists);
  constexpr std::string_view end =
      "}\nusing heddle::detail::texts::heddle_result;\nusing heddle::detail::texts::heddle_entry;\n";
  if (on == target::gpu) {
    return formatted(
        "{}extern \"C\" __global__ void {}\n"
        "heddle_entry(const frame_type frame, const index_t n, const index_t first_block, const "
        "native_context context{}) {{\n"
        "  gpu::enter_kernel(context.kernel);\n  const index_t block = first_block + blockIdx.x;\n{}  "
        "{}\n{}}}\n{}",
        start,
        wanted.frame == frame::teams || wanted.frame == frame::scatter
            ? ""
            : "__launch_bounds__(default_block_size)",
        lists.parameters, lambda, gpu_step(wanted), lists.reports, end);
  }
  // Inlining `run` would lose what its parameters promise about overlap.
  return formatted(
      "{}static __attribute__((noinline, flatten)) void\n"
      "run(const frame_type frame, const index_t n, index_t first, index_t last, const host_context& "
      "context{}) {{\n{}  {}\n}}\n"
      "static void unpack(void* const* addresses, index_t first, index_t last, const host_context& context) "
      "{{\n"
      "  run(*static_cast<frame_type*>(addresses[0]), *static_cast<index_t*>(addresses[1]), first, last, "
      "context{});\n}}\n"
      "static void finish(const void* frame, const host_context& context) {{ {} }}\n"
      "extern \"C\" {{ HEDDLE_API compiled_functions heddle_entry{{unpack, finish, &core}}; }}\n{}",
      start, lists.parameters, lambda, host_step(wanted), lists.unpacked,
      wanted.frame == frame::reduction
          ? "host::combine_chunks(static_cast<const frame_type*>(frame)->job<chosen_op>(), context);"
          : "",
      end);
}

}  // namespace heddle::detail::texts

#include "heddle/runtime_kernel.hpp"

#include <utility>

#include "core/base/internals.hpp"
#include "core/device/device_state.hpp"
#include "core/queue/queue_state.hpp"
#include "heddle/tensor.hpp"
#include "jit/shipped.hpp"
#include "support/formatted.hpp"
#include "text/arguments.hpp"
#include "text/entry.hpp"
#include "text/launch.hpp"
#include "text/scatter.hpp"

namespace heddle {
namespace detail::texts {
namespace {

grid checked_grid(const kernel& whole, const heddle::grid& asked, const device_state& device,
                  const loaded_function& function, source_location where) {
  const auto refuse = [&](const std::string& wish, const std::string& limit) {
    throw whole.failure(errc::invalid_argument,
                        formatted("asks for {}, and {} allows {}", wish, device.name, limit), {}, where);
  };
  const index_t blocks[] = {asked.blocks.x, asked.blocks.y, asked.blocks.z};
  const index_t threads[] = {asked.threads.x, asked.threads.y, asked.threads.z};
  const index_t* most = device.properties.max_grid_size;
  grid shape{{}, {}, asked.shared_bytes};
  index_t block_size = 1;
  for (int d = 0; d < 3; ++d) {
    if (blocks[d] < 0 || blocks[d] > most[d]) {
      refuse(formatted("{} blocks along {}", blocks[d], "xyz"[d]), formatted("0 to {}", most[d]));
    }
    if (threads[d] < 1 || threads[d] > function.max_block_size / block_size) {
      refuse(formatted("blocks of {} x {} x {} threads", threads[0], threads[1], threads[2]),
             formatted("it 1 to {} in all", function.max_block_size));
    }
    block_size *= threads[d];
    shape.blocks[d] = static_cast<unsigned>(blocks[d]);
    shape.threads[d] = static_cast<unsigned>(threads[d]);
  }
  constexpr index_t deepest_nvidia_block = 64;
  if (threads[2] > deepest_nvidia_block &&
      std::string_view{device.properties.architecture}.starts_with("sm_")) {
    refuse(formatted("{} threads along z", threads[2]), formatted("1 to {}", deepest_nvidia_block));
  }
  const std::size_t shared = device.properties.max_shared_memory_per_block;
  if (asked.shared_bytes > shared - function.static_shared_bytes) {
    refuse(formatted("{} bytes of dynamic shared memory beside {} of static", asked.shared_bytes,
                     function.static_shared_bytes),
           formatted("{} in all", shared));
  }
  return shape;
}

/// Checks what all launches share, and then calls `submit(launch)`. Before that, `refine(form, arguments)`
/// sees each tensor as its memory.
template <class Submit, class Refine = void (*)(form&, argument_span)>
void run_checked(
    const kernel& called, const queue& q, form wanted, const any_box& range, argument_span arguments,
    source_location where, const Submit& submit, const Refine& refine = [](form&, argument_span) {}) {
  call made{called, q, arguments, where};
  made.borrow_tensors();
  refine(wanted, made.arguments());
  const compiled_kernel* code = &made.checked_code(wanted, range);
  if (wanted.frame == frame::tiled) {
    const auto at_pace = [&](pace tried) {
      wanted.pace = tried;
      return &called.on(q.device(), wanted, where);
    };
    code = at_pace(
        choose_pace(range.rank, [&](pace tried) { return at_pace(tried)->on_gpu->loaded.registers; }));
  }
  made.bind_arrays(*code);
  made.follow_tensors();
  submit(launch{q, called, wanted, *code, made.arguments(), where});
  made.lead_tensors();
}

form form_over(const definition& text, frame which, const any_box& range, source_location where) {
  if (range.rank < 1 || range.rank > max_text_rank)
    throw text.failure(errc::invalid_argument, formatted("can't run a range of {} dimensions", range.rank),
                       "A range has one to four.", where);
  if (range.rank == 1 && range.lower[0] == 0) require_count(text, range.upper[0], where);
  checked_size(range.rank, range.lower, range.upper, where);
  for (const parameter& each : text.parameters) {
    const auto* const indices_end = index_names.begin() + range.rank;
    if (std::find(index_names.begin(), indices_end, each.name) == indices_end &&
        (which != frame::teams || each.name != "team"))
      continue;
    throw text.failure(
        errc::invalid_argument,
        formatted("can't have a parameter named `{}` in this launch, whose body needs that name", each.name),
        "Choose another name.", where);
  }
  return {.frame = which, .rank = static_cast<std::uint8_t>(range.rank)};
}

/// That of an ordinary launch in one dimension, whose subscripts are in bounds.
form usual_form(const definition& text, const device& on, source_location where) {
  form usual{.frame = text.is_loop ? frame::loop : frame::whole};
  for (std::size_t k = 0; text.is_loop && k < text.parameters.size(); ++k) {
    const parameter& each = text.parameters[k];
    if (each.is_generic)
      throw text.failure(
          errc::invalid_argument,
          formatted("can't be compiled ahead: the type of `{}` comes from its argument", each.name),
          "Launch it.", where);
    if (!each.is_pointer && !each.is_view) continue;
    const bool is_checked = text.checks && (on.policy() == policy::sim || !text.uses[0].all_listed[k]);
    usual.each[k].rank = is_checked || each.is_view ? 1 : 0;
    usual.each[k].is_checked = is_checked;
    usual.each[k].is_array = true;
  }
  return usual;
}

void admit_teams(const launch& teams, const team_options& options) {
  const device_state& device = state_of(teams.q).device;
  const std::size_t own = teams.code.on_gpu != nullptr ? teams.code.on_gpu->loaded.static_shared_bytes : 0;
  const std::size_t room = device.properties.max_shared_memory_per_block - own;
  if (options.scratch_bytes > room)
    throw teams.text.failure(errc::invalid_argument,
                             formatted("asks for {} bytes of scratch memory for each team, and {} allows {}",
                                       options.scratch_bytes, device.name, room),
                             "Use smaller tiles, or keep the data in an array.", teams.where);
  if (options.block_size < 0 || options.block_size > device.properties.max_block_size)
    throw teams.text.failure(errc::invalid_argument,
                             formatted("asks for blocks of {} threads, and {} allows 1 to {}",
                                       options.block_size, device.name, device.properties.max_block_size),
                             "Leave block_size at 0 to let Heddle choose.", teams.where);
}

/// Those that the same launch may need in another run. The number of threads and the size of a cache decide
/// on a scatter sum's copies. A struct's end pointer, or its padding, may happen to point into an array.
void save_other_forms(const definition& text, const device& on, form other, const compiled_kernel& code,
                      source_location where) {
  const bool has_struct = std::ranges::any_of(code.parameters, [](const type_facts& each) {
    return each.is_array == 0 && type_of(each) == tensors::dtype::none;
  });
  for (const bool overlapping : {false, true}) {
    for (const bool has_near_copies : {false, true}) {
      if (has_struct) other.overlapping = overlapping;
      if (other.frame == frame::scatter) other.has_near_copies = has_near_copies;
      compile_kernel(text, on, other, where);
    }
  }
}

}  // namespace

kernel::~kernel() {
  for (const version* each = versions_; each != nullptr;) delete std::exchange(each, each->next);
}

const compiled_kernel& kernel::on(const device& where_to, const form& wanted, source_location where) const {
  const std::string_view key = wanted.key(parameters.size());
  for (const version* each = versions_.load(std::memory_order_acquire); each != nullptr; each = each->next) {
    if (each->place == where_to && each->key == key) return each->code;
  }
  const compiled_kernel& code = compile_kernel(*this, where_to, wanted, where);
  if (is_loop && jit::saves_kernels()) save_other_forms(*this, where_to, wanted, code, where);
  auto* added = new version{where_to, std::string{key}, code, versions_};
  while (!versions_.compare_exchange_weak(added->next, added)) {
  }
  return code;
}

void require_count(const definition& loop, index_t n, source_location where) {
  if (n < 0) throw loop.failure(errc::invalid_argument, formatted("can't run {} indices", n), {}, where);
}

}  // namespace detail::texts

namespace texts = detail::texts;

const std::string& text_kernel::name() const noexcept { return state_->name; }

std::span<const parameter> text_kernel::parameters() const noexcept { return state_->parameters; }

void text_kernel::compile(const device& on, source_location where) const {
  texts::form usual = texts::usual_form(*state_, on, where);
  state_->on(on, usual, where);
  usual.batched = state_->is_loop && takes_batches(*state_, on, detail::large_loop);
  state_->on(on, usual, where);
}

runtime_kernel::runtime_kernel(std::string_view name, std::string_view parameters, std::string_view body,
                               std::string_view preamble, source_location where)
    : text_kernel{
          std::make_shared<texts::kernel>(texts::define_loop(name, parameters, body, preamble, where))} {}

runtime_kernel runtime_kernel::unchecked() const {
  texts::definition copy = *state_;
  copy.checks = false;
  return runtime_kernel{std::make_shared<texts::kernel>(std::move(copy))};
}

void runtime_kernel::launch(const queue& q, const any_box& range, argument_list arguments,
                            source_location where) const {
  texts::form wanted = texts::form_over(*state_, texts::frame::loop, range, where);
  if (range.rank > 1 && !detail::state_of(q).device.runs_host_code() && range.size() >= detail::large_loop &&
      texts::suits_tiles(range)) {
    wanted.frame = texts::frame::tiled;
  } else {
    wanted.batched = takes_batches(*state_, q.device(), range.size());
  }
  texts::run_checked(*state_, q, wanted, range, arguments, where,
                     [&](const texts::launch& checked) { checked.loop(range, range.size()); });
}

tensors::tensor runtime_kernel::reduce(const queue& q, const any_box& range, tensors::reduction how,
                                       argument_list arguments, tensors::dtype type,
                                       source_location where) const {
  using tensors::reduction;
  if (how == reduction::mean || how == reduction::var || how == reduction::std)
    throw state_->failure(errc::invalid_argument, "can't take a mean or a variance in one pass",
                          "Take a sum, and divide it.", where);
  texts::form wanted = texts::form_over(*state_, texts::frame::reduction, range, where);
  const bool is_indexed = how == reduction::argmin || how == reduction::argmax;
  if (range.size() == 0 && (is_indexed || how == reduction::min || how == reduction::max))
    throw state_->failure(errc::invalid_argument, "has no least or greatest value over an empty range", {},
                          where);
  wanted.how = how;
  wanted.result = type;
  tensors::tensor result;
  texts::run_checked(*state_, q, wanted, range, arguments, where, [&](const texts::launch& checked) {
    // An extreme comes with its index, in the second of two words.
    result = is_indexed ? tensors::empty(q, {2}, tensors::dtype::int64)
                        : tensors::empty(q, {}, static_cast<tensors::dtype>(checked.code.result.dtype));
    checked.reduce(range, tensors::lend(result).elements.data);
    if (is_indexed) result = tensors::index(result, {1});
  });
  return result;
}

void runtime_kernel::launch_teams(const queue& q, const any_box& teams, argument_list arguments,
                                  const team_options& options, source_location where) const {
  detail::team_layout layout{};
  const auto lay_out = [&](texts::form& wanted, texts::argument_span borrowed) {
    layout = texts::layout_for(q, teams, options, borrowed);
    // A larger team may not fit the kernel's registers.
    if (!detail::state_of(q).device.runs_host_code() && layout.threads <= detail::default_block_size)
      wanted.team_units = static_cast<std::uint8_t>(layout.threads / detail::smallest_team);
  };
  const auto submit = [&](const texts::launch& checked) {
    texts::admit_teams(checked, options);
    checked.teams(teams, layout);
  };
  texts::run_checked(*state_, q, texts::form_over(*state_, texts::frame::teams, teams, where), teams,
                     arguments, where, submit, lay_out);
}

void runtime_kernel::scatter_sum(const queue& q, const any_box& range, argument_list arguments,
                                 std::optional<double> largest_term, source_location where) const {
  detail::scatter_plan plan{};
  texts::run_checked(
      *state_, q, texts::form_over(*state_, texts::frame::scatter, range, where), range, arguments, where,
      [&](const texts::launch& checked) { texts::run_scatter(checked, range, plan, largest_term); },
      [&](texts::form& wanted, texts::argument_span borrowed) {
        plan = texts::plan_cells(*state_, q, range, borrowed, wanted, where);
      });
}

cuda_kernel::cuda_kernel(std::string_view name, std::string_view source, source_location where)
    : text_kernel{std::make_shared<texts::kernel>(texts::define_whole(name, source, where))} {}

void cuda_kernel::launch(const queue& q, const grid& shape, argument_list arguments,
                         source_location where) const {
  texts::run_checked(*state_, q, {.frame = texts::frame::whole}, 0, arguments, where,
                     [&](const texts::launch& checked) {
                       checked.whole(texts::checked_grid(*state_, shape, detail::state_of(q).device,
                                                         checked.code.on_gpu->loaded, where));
                     });
}

}  // namespace heddle

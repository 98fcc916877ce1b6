#include "heddle/runtime_kernel.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/device_state.hpp"
#include "core/internals.hpp"
#include "core/queue_state.hpp"
#include "jit/arguments.hpp"
#include "jit/kernel.hpp"

namespace heddle {
namespace detail::jit {
namespace {

/// Only the body knows which elements it uses, but the commonest mistake shows in its text.
void check_lengths(const kernel& loop, const call& made, const compiled_kernel& code, index_t n) {
  for (std::size_t k = 0; k < code.parameters.size(); ++k) {
    const type_facts& parameter = code.parameters[k];
    const erased_argument& given = made.arguments()[k];
    if (parameter.is_pointer == 0 || !loop.indexed[k]) continue;
    const std::size_t bytes = given.data != nullptr ? given.bytes : 0;
    std::size_t needed = 0;
    if (!__builtin_mul_overflow(n, parameter.size, &needed) && needed <= bytes) continue;
    made.refuse(errc::out_of_bounds, k,
                fmt::format("it has {} elements, and the body uses {}[i] for each of {} indices",
                            bytes / parameter.size, loop.parameters[k].name, n));
  }
}

grid checked_grid(const kernel& whole, const heddle::grid& asked, const device_state& device,
                  const loaded_function& function, source_location where) {
  const auto refuse = [&](const std::string& wish, const std::string& limit) {
    throw whole.failure(errc::invalid_argument,
                        fmt::format("asks for {}, and {} allows {}", wish, device.name, limit), {}, where);
  };
  const index_t blocks[] = {asked.blocks.x, asked.blocks.y, asked.blocks.z};
  const index_t threads[] = {asked.threads.x, asked.threads.y, asked.threads.z};
  const index_t* most = device.properties.max_grid_size;
  grid shape{{}, {}, asked.shared_bytes};
  index_t block_size = 1;
  for (int d = 0; d < 3; ++d) {
    if (blocks[d] < 0 || blocks[d] > most[d]) {
      refuse(fmt::format("{} blocks along {}", blocks[d], "xyz"[d]), fmt::format("0 to {}", most[d]));
    }
    if (threads[d] < 1 || threads[d] > function.max_block_size / block_size) {
      refuse(fmt::format("blocks of {} x {} x {} threads", threads[0], threads[1], threads[2]),
             fmt::format("it 1 to {} in all", function.max_block_size));
    }
    block_size *= threads[d];
    shape.blocks[d] = static_cast<unsigned>(blocks[d]);
    shape.threads[d] = static_cast<unsigned>(threads[d]);
  }
  constexpr index_t deepest_nvidia_block = 64;
  if (threads[2] > deepest_nvidia_block &&
      std::string_view{device.properties.architecture}.starts_with("sm_")) {
    refuse(fmt::format("{} threads along z", threads[2]), fmt::format("1 to {}", deepest_nvidia_block));
  }
  const std::size_t shared = device.properties.max_shared_memory_per_block;
  if (asked.shared_bytes > shared - function.static_shared_bytes) {
    refuse(fmt::format("{} bytes of dynamic shared memory beside {} of static", asked.shared_bytes,
                       function.static_shared_bytes),
           fmt::format("{} in all", shared));
  }
  return shape;
}

/// Checks what all launches share, and then calls `prepare(call, code)` for the step that submits.
template <class Prepare>
void run_checked(const kernel& called, const queue& q, argument_span arguments, source_location where,
                 const Prepare& prepare) {
  call made{called, q, arguments, where};
  made.borrow_tensors();
  const compiled_kernel& code = made.checked_code();
  made.bind_arrays(code);
  const auto start = prepare(made, code);
  made.follow_tensors();
  start();
  made.lead_tensors();
}

}  // namespace

kernel::~kernel() {
  for (const version* each = versions_; each != nullptr;) delete std::exchange(each, each->next);
}

const compiled_kernel& kernel::on(const device& target, bool overlapping, source_location where) const {
  for (const version* each = versions_.load(std::memory_order_acquire); each != nullptr; each = each->next) {
    if (each->target == target && each->overlapping == overlapping) return each->code;
  }
  const compiled_kernel& code = compile_kernel(*this, target, overlapping, where);
  auto* added = new version{target, overlapping, code, versions_};
  while (!versions_.compare_exchange_weak(added->next, added)) {
  }
  return code;
}

void require_count(const definition& loop, index_t n, source_location where) {
  if (n < 0) throw loop.failure(errc::invalid_argument, fmt::format("can't run {} indices", n), {}, where);
}

}  // namespace detail::jit

namespace jit = detail::jit;

const std::string& text_kernel::name() const noexcept { return state_->name; }

std::span<const parameter> text_kernel::parameters() const noexcept { return state_->parameters; }

void text_kernel::compile(const device& on, source_location where) const { state_->on(on, false, where); }

runtime_kernel::runtime_kernel(std::string_view name, std::string_view parameters, std::string_view body,
                               std::string_view preamble, source_location where)
    : text_kernel{std::make_shared<jit::kernel>(jit::define_loop(name, parameters, body, preamble, where))} {}

void runtime_kernel::launch(const queue& q, index_t n, argument_list arguments, source_location where) const {
  jit::require_count(*state_, n, where);
  jit::run_checked(*state_, q, arguments, where,
                   [&](const jit::call& made, const jit::compiled_kernel& code) {
                     jit::check_lengths(*state_, made, code, n);
                     return [&] { jit::submit_loop(q, *state_, code, {0, n, n}, made.arguments(), where); };
                   });
}

cuda_kernel::cuda_kernel(std::string_view name, std::string_view source, source_location where)
    : text_kernel{std::make_shared<jit::kernel>(jit::define_whole(name, source, where))} {}

void cuda_kernel::launch(const queue& q, const grid& shape, argument_list arguments,
                         source_location where) const {
  jit::run_checked(
      *state_, q, arguments, where, [&](const jit::call& made, const jit::compiled_kernel& code) {
        const detail::grid checked =
            jit::checked_grid(*state_, shape, detail::state_of(q).device, code.on_gpu->loaded, where);
        return [&, checked] { jit::submit_grid(q, *state_, code, checked, made.arguments(), where); };
      });
}

}  // namespace heddle

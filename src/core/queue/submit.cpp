// From a task to a back end.

#include <exception>
#include <optional>
#include <string>
#include <utility>

#include "core/base/internals.hpp"
#include "core/base/text.hpp"
#include "core/queue/checks.hpp"
#include "core/queue/queue_state.hpp"
#include "core/queue/stored_task.hpp"
#include "heddle/detail/inspection.hpp"
#include "heddle/detail/task.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

error_context context_of(const site& kernel) { return {.where = kernel.where, .kernel = kernel.name}; }

/// "sm_80, sm_90" for nvcc's "800,900".
std::string nvidia_names(std::string_view list) {
  std::string names;
  while (!list.empty()) {
    const std::string_view number = list.substr(0, list.find(','));
    names += formatted("{}sm_{}", names.empty() ? "" : ", ", number.substr(0, number.size() - 1));
    list.remove_prefix(std::min(list.size(), number.size() + 1));
  }
  return names;
}

/// The thread's latest call to `launch_status`.
struct worded_failure {
  errc code = errc::vendor;
  std::string name;
  std::string text;
};

std::optional<worded_failure>& pending_failure() {
  thread_local std::optional<worded_failure> pending;
  return pending;
}

[[gnu::cold]] error launch_failure(device_state& device, int status, const site& kernel,
                                   const char* architectures) {
  if (const auto worded = std::exchange(pending_failure(), std::nullopt)) {
    error_context context = context_of(kernel);
    context.vendor_name = worded->name;
    context.vendor_text = worded->text;
    return {worded->code,
            formatted("can't launch {} on {}: {}: {}", kernel_text(kernel), device.name, worded->name,
                      worded->text),
            worded->code == errc::unsupported ? "Use types that the device has, or another device." : "",
            std::move(context)};
  }
  std::string remedy;
  if (device.code_of(status) == errc::no_kernel_image) {
    const std::string_view own = device.properties.architecture;
    const bool nvidia = own.starts_with("sm_");  // under HIP too
    remedy = formatted("The card is {}, and this file was built for {}. Add {} to {} and rebuild.", own,
                       nvidia ? nvidia_names(architectures) : architectures, nvidia ? own.substr(3) : own,
                       nvidia ? "CMAKE_CUDA_ARCHITECTURES" : "HEDDLE_HIP_ARCHITECTURES");
  }
  return device.failure(status, {"launch " + kernel_text(kernel), kernel.where}, remedy, context_of(kernel));
}

int start(queue_state& q, const host_task& task, const site& kernel, void* scratch) {
  const host_job job{.task = &task, .scratch = scratch, .running = {.queue = &q, .kernel = &kernel}};
  return q.device.try_call(&backend_table::run, q.stream(), &job);
}

int start(queue_state& q, const native_task& task, const site& kernel, void* scratch) {
  struct launch {
    const native_task& task;
    native_context context;
  } pending{task, q.current_monitor().context(q.stream(), scratch, kernel)};
  const auto call = +[](void* argument) {
    const launch& self = *static_cast<launch*>(argument);
    return self.task.launch(self.task.info.closure, self.context);
  };
  const backend_table& table = q.device.table;
  const bool ranged = *kernel.name != '\0' && table.range_begin != nullptr;
  if (ranged) table.range_begin(kernel.name);
  const int status = q.device.try_call(&backend_table::with_device, call, static_cast<void*>(&pending));
  if (ranged) table.range_end();
  return status;
}

const char* architectures_of(const host_task& /*task*/) { return ""; }
const char* architectures_of(const native_task& task) { return task.architectures; }

index_t indices_of(const host_task& task) {
  return task.reduced_indices > 0 ? task.reduced_indices : task.count;
}
index_t indices_of(const native_task& task) { return task.indices; }

// What few launches need is kept out of line, since a short loop on a CPU pays for every instruction here.

template <class Task>
[[gnu::noinline]] void keep(queue_state& q, const Task& task, const site& kernel);

template <class Task>
[[gnu::always_inline]] inline void run(queue_state& q, const Task& task, const site& kernel) {
  if (q.keeps_commands()) return keep(q, task, kernel);
  block_hold scratch;
  if (task.info.scratch_bytes > 0)
    scratch = q.allocate(memory::device, task.info.scratch_bytes, {}, kernel.where);
  if (q.line() != nullptr && q.device.usable()) q.device.note_launch(kernel);
  const timed_scope measured{q, kernel, task.info, indices_of(task)};
  const int status = start(q, task, kernel, scratch ? scratch->address : nullptr);
  q.count_work();  // A task of several kernels may have started some before it failed.
  if (status != 0) throw launch_failure(q.device, status, kernel, architectures_of(task));
}

template <class Task>
void keep(queue_state& q, const Task& task, const site& kernel) {
  q.keep([stored = stored_task{task}, &kernel](queue_state& on) { run(on, stored.task(), kernel); });
}

[[noreturn, gnu::cold]] void refuse_block_size(const device_state& device, const site& kernel,
                                               int block_size) {
  throw error{errc::invalid_argument,
              formatted("{} asks for blocks of {} threads, and {} allows 1 to {}", kernel_text(kernel),
                        block_size, device.name, device.properties.max_block_size),
              "Leave block_size at 0 to let Heddle choose.", context_of(kernel)};
}

[[noreturn, gnu::cold]] void refuse_host_code(const device_state& device, const site& kernel) {
  throw error{errc::no_kernel_image,
              formatted("{} can't run on {}: its file wasn't compiled for {}", kernel_text(kernel),
                        device.name, to_string(device.policy)),
              "Build its target with heddle_kernels() in CMake, or launch it on a CPU device's queue.",
              context_of(kernel)};
}

/// Checks what every launch must satisfy, and notes the memory that it uses.
[[gnu::always_inline]] inline const site& admit(queue_state& q, const task_info& info) {
  const site& kernel = q.site_for(info.name, info.where);
  if (info.block_size < 0 || info.block_size > q.device.properties.max_block_size)
    refuse_block_size(q.device, kernel, info.block_size);
  q.require_outside_bodies(info.where);
  for (std::size_t k = 0; k < info.use_count; ++k)
    q.use_all_in(static_cast<const void*>(&info.uses[k].begin), sizeof(void*), info.where);
  if (info.declared_bytes < info.closure_size || info.use_count == 0)
    q.use_all_in(static_cast<const std::byte*>(info.closure) + info.declared_bytes,
                 info.closure_size - info.declared_bytes, info.where);
  return kernel;
}

[[gnu::always_inline]] inline void add(queue_state& q, const host_task& task) {
  const auto held = q.lock(task.info.where);
  const site& kernel = admit(q, task.info);
  if (!q.device.runs_host_code()) refuse_host_code(q.device, kernel);
  if (task.count > 0 || task.finish != nullptr) run(q, task, kernel);
}

[[gnu::always_inline]] inline void add(queue_state& q, const native_task& task) {
  const auto held = q.lock();
  run(q, task, admit(q, task.info));
}

template <class Task>
[[gnu::noinline, gnu::cold]] void inspect_and_add(const queue& q, const Task& task) {
  const inspection watch{q, task.info.name, task.info.where};
  if (watch.is_open()) watch.add_all_in(task.info.closure, task.info.closure_size);
  add(state_of(q), task);
}

/// The user's own calls to the vendor, as a task.
struct native_call {
  void* closure;
  void (*call)(void*, void*);
  std::exception_ptr* thrown;

  void operator()(void* stream) const noexcept {
    // This isn't a kernel, even where a back end runs it as one.
    const running_kernel* outer = std::exchange(current_kernel(), nullptr);
    try {
      call(closure, stream);
    } catch (...) {
      *thrown = std::current_exception();
    }
    current_kernel() = outer;
  }
};

void call_now(queue_state& q, void* closure, void (*call)(void*, void*), const site& caller) {
  std::exception_ptr thrown;
  const native_call work{closure, call, &thrown};
  const task_info info{.closure = &work, .closure_size = sizeof work};
  if (q.device.runs_host_code()) {
    const auto body = [](const void* self, index_t, index_t, const host_context&) {
      (*static_cast<const native_call*>(self))(nullptr);
    };
    run(q, host_task{.info = info, .run = body, .count = 1, .is_kernel = false}, caller);
    q.drain(caller.where);  // The closure may refer to the caller's variables.
  } else {
    const auto body = [](const void* self, const native_context& context) {
      (*static_cast<const native_call*>(self))(context.stream);
      return 0;
    };
    run(q, native_task{.info = info, .launch = body}, caller);
  }
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace

int launch_status(errc code, std::string_view vendor_name, std::string_view vendor_text) {
  pending_failure() = worded_failure{code, std::string{vendor_name}, std::string{vendor_text}};
  return static_cast<int>(errc::vendor);
}

void with_device_current(const queue& q, void (*call)(const void*), const void* argument,
                         source_location where) {
  device_state& device = state_of(q).device;
  if (device.table.with_device == nullptr) return call(argument);
  std::exception_ptr thrown;
  auto guarded = [&] {
    try {
      call(argument);
    } catch (...) {
      thrown = std::current_exception();
    }
    return 0;
  };
  const auto enter = +[](void* self) { return (*static_cast<decltype(guarded)*>(self))(); };
  device.call({"make the card current", where}, &backend_table::with_device, enter,
              static_cast<void*>(&guarded));
  if (thrown) std::rethrow_exception(thrown);
}

void submit(const queue& q, const host_task& task) {
  is_inspecting ? inspect_and_add(q, task) : add(state_of(q), task);
}

void submit(const queue& q, const native_task& task) {
  is_inspecting ? inspect_and_add(q, task) : add(state_of(q), task);
}

}  // namespace heddle::detail

void heddle::queue::enqueue(void* owned, std::size_t size, void (*destroy)(void*), void (*call)(void*, void*),
                            source_location where) const {
  const std::shared_ptr<void> closure{owned, destroy};
  const auto held = state_->lock();
  const detail::task_info info{.closure = closure.get(), .closure_size = size, .where = where};
  const detail::site& caller = detail::admit(*state_, info);
  const auto add_work = [closure, call, &caller](detail::queue_state& q) {
    if (q.line() != nullptr) q.line()->expose();
    detail::call_now(q, closure.get(), call, caller);
  };
  if (state_->keeps_commands()) return state_->keep(add_work);
  add_work(*state_);
}

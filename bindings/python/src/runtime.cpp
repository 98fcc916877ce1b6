// Devices, queues, events, graphs and kernels from text.
#include <algorithm>
#include <exception>

#include "values.hpp"

namespace heddle::python {
namespace {

using nb::handle;

nb::dict device_info(handle device) {
  const heddle_device_info info = result_of(heddle_device_get_info, from_python<heddle_device>(device));
  nb::dict fields;
  fields["name"] = info.name;
  fields["uuid"] = info.uuid;
  fields["architecture"] = info.architecture;
  fields["total_memory"] = info.total_memory;
  fields["free_memory"] = info.free_memory;
  fields["shared_memory_per_block"] = info.shared_memory_per_block;
  fields["max_shared_memory_per_block"] = info.max_shared_memory_per_block;
  fields["max_grid_size"] = tuple_of(info.max_grid_size, 3);
  fields["compute_capability"] = nb::make_tuple(info.compute_capability_major, info.compute_capability_minor);
  fields["multiprocessors"] = info.multiprocessors;
  fields["warp_size"] = info.warp_size;
  fields["max_block_size"] = info.max_block_size;
  fields["unified_memory"] = info.unified_memory != 0;
  fields["concurrent_unified_access"] = info.concurrent_unified_access != 0;
  fields["pageable_memory_access"] = info.pageable_memory_access != 0;
  fields["pci_address"] = info.pci_address;
  fields["constant_memory"] = info.constant_memory;
  fields["peak_bandwidth"] = info.peak_bandwidth;
  return fields;
}

void define_devices(nb::module_& module) {
  define(module, "devices", [](heddle_policy policy) {
    nb::list all;
    for (heddle_device each : list_of(heddle_devices, policy)) all.append(to_python(each));
    return all;
  });
  define(module, "backend_available", [](heddle_policy policy) {
    std::int32_t available = 0;
    const char* const reason = result_of(heddle_backend_available, policy, &available);
    return nb::make_tuple(available != 0, reason);
  });
  define(module, "tools", [] {
    std::vector<heddle_tool_info> found(result_of(heddle_tools, 0, nullptr));
    result_of(heddle_tools, found.size(), found.data());
    nb::list all;
    for (const heddle_tool_info& each : found)
      all.append(nb::make_tuple(each.name, each.available != 0, each.detail));
    return all;
  });
  define(module, "statistics", [](handle device, heddle_memory kind) {
    const heddle_pool_statistics pool =
        result_of(heddle_statistics, from_python<heddle_device>(device), kind);
    return nb::make_tuple(pool.in_use, pool.peak, pool.cached, pool.upstream_calls);
  });
  define(module, "device_info", device_info);
  define(module, "policy_name", heddle_policy_name);
  define_query(module, "device_select", heddle_device_select);
  define_query(module, "device_name", heddle_device_get_name);
  define_query(module, "device_policy", heddle_device_get_policy);
  define_query(module, "device_index", heddle_device_get_index);
  define_query(module, "default_queue", heddle_device_default_queue);
  define_action(module, "device_wait", heddle_device_wait);
  define_action(module, "trim", heddle_trim);
}

/// A Python function as a heddle_body, which is called on this thread after it has given up the GIL.
class recording {
 public:
  explicit recording(handle body) : body_{body} {}

  static heddle_status run(void* state) {
    recording& self = *static_cast<recording*>(state);
    resume(self.thread_);
    ++open_recordings;
    try {
      self.body_();
    } catch (const std::exception&) {
      self.failure_ = std::current_exception();
    } catch (...) {
      sleep_for_ever();
    }
    --open_recordings;
    PyEval_SaveThread();
    return self.failure_ ? HEDDLE_STATUS_UNKNOWN : HEDDLE_STATUS_OK;
  }

  /// Raises the body's own exception, or else the call's failure.
  void end(heddle_status status) const {
    if (!failure_) return finish(status);
    heddle_get_last_error();
    std::rethrow_exception(failure_);
  }

 private:
  handle body_;
  PyThreadState* thread_ = PyThreadState_Get();
  std::exception_ptr failure_;
};

nb::object capture(handle queue, handle body) {
  recording state{body};
  heddle_graph graph = nullptr;
  state.end(without_gil(heddle_capture, from_python<heddle_queue>(queue), recording::run, &state, &graph));
  return to_python(graph);
}

std::int64_t repeat_while(handle queue, handle condition, handle limit, handle body) {
  recording state{body};
  std::int64_t rounds = 0;
  state.end(without_gil(heddle_repeat_while, from_python<heddle_queue>(queue), from_python<void*>(condition),
                        integer_of(limit), recording::run, &state, &rounds));
  return rounds;
}

void define_queues(nb::module_& module) {
  define_query(module, "queue_create", heddle_queue_create);
  define_query(module, "queue_adopt", heddle_queue_adopt);
  define_query(module, "queue_device", heddle_queue_get_device);
  define_query(module, "queue_native", heddle_queue_get_native);
  define_query(module, "queue_equal", heddle_queue_equal);
  define_query(module, "queue_record", heddle_queue_record);
  define_action(module, "queue_wait", heddle_queue_wait);
  define_action(module, "queue_wait_for", heddle_queue_wait_for);
  define_action(module, "queue_hold_stream", heddle_queue_hold_stream);
  define_query(module, "event_ready", heddle_event_ready);
  define_query(module, "elapsed_seconds", heddle_event_elapsed_seconds);
  define_action(module, "event_wait", heddle_event_wait);
  define_query(module, "is_body_input", heddle_queue_is_body_input);
  define(module, "capture", capture);
  define(module, "repeat_while", repeat_while);
  define_action(module, "graph_launch", heddle_graph_launch);
}

}  // namespace

void define_runtime(nb::module_& module) {
  define_devices(module);
  define_queues(module);
}

}  // namespace heddle::python

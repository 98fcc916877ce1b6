// Devices, queues, events, graphs and kernels from text.
#include <algorithm>
#include <deque>
#include <exception>

#include "values.hpp"

namespace heddle::python {
namespace {

using nb::handle;

/// For a function that counts things, and gives the first `capacity`.
template <class Source, class T>
std::vector<T> list_of(c_function<Source, std::size_t, T*, std::size_t*> function, Source source) {
  std::vector<T> all(result_of(function, source, 0, nullptr));
  result_of(function, source, all.size(), all.data());
  return all;
}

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
    try {
      self.body_();
    } catch (const std::exception&) {
      self.failure_ = std::current_exception();
    } catch (...) {
      sleep_for_ever();
    }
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

/// From triples of a kind, a type, and a tensor or an object with a buffer.
class arguments {
 public:
  explicit arguments(const nb::list& given) {
    for (const handle each : given) {
      heddle_argument& added = values.emplace_back();
      added.kind = from_python<heddle_argument_kind>(each[0]);
      added.dtype = from_python<heddle_dtype>(each[1]);
      if (added.kind == HEDDLE_ARGUMENT_KIND_TENSOR) {
        added.data = tensor_of(each[2]);
      } else {
        const buffer& held = buffers_.emplace_back(each[2], PyBUF_SIMPLE);
        added.data = held.buf;
        added.bytes = held.len;
      }
    }
  }

  std::vector<heddle_argument> values;

 private:
  std::deque<buffer> buffers_;
};

template <class Extent>
void launch(c_function<heddle_kernel, heddle_queue, Extent, const heddle_argument*, std::size_t> function,
            handle kernel, handle queue, std::type_identity_t<Extent> extent, const nb::list& given) {
  const arguments all{given};
  call(function, from_python<heddle_kernel>(kernel), from_python<heddle_queue>(queue), extent,
       all.values.data(), all.values.size());
}

/// `given` holds a pair of bounds for each dimension.
heddle_range range_of(const nb::list& given) {
  heddle_range range{};
  range.rank = static_cast<std::int32_t>(given.size());
  for (std::size_t axis = 0; axis < std::min(given.size(), std::size(range.lower)); ++axis) {
    range.lower[axis] = integer_of(given[axis][0]);
    range.upper[axis] = integer_of(given[axis][1]);
  }
  return range;
}

void define_kernels(nb::module_& module) {
  define_query(module, "kernel_create", heddle_kernel_create);
  define_query(module, "kernel_create_cuda", heddle_kernel_create_cuda);
  define_query(module, "kernel_unchecked", heddle_kernel_unchecked);
  define_action(module, "kernel_compile", heddle_kernel_compile);
  define(module, "kernel_parameters", [](handle kernel) {
    nb::list all;
    for (const heddle_parameter& each :
         list_of(heddle_kernel_get_parameters, from_python<heddle_kernel>(kernel))) {
      all.append(
          nb::make_tuple(each.name, each.declaration, each.dtype, each.is_pointer != 0, each.is_const != 0));
    }
    return all;
  });
  define(module, "kernel_launch", [](handle kernel, handle queue, handle n, const nb::list& given) {
    launch(heddle_kernel_launch, kernel, queue, integer_of(n), given);
  });
  define(module, "kernel_launch_range",
         [](handle kernel, handle queue, const nb::list& indices, const nb::list& given) {
           const heddle_range range = range_of(indices);
           launch(heddle_kernel_launch_range, kernel, queue, &range, given);
         });
  define(module, "kernel_launch_teams",
         [](handle kernel, handle queue, const nb::list& indices, handle block_size, handle scratch_bytes,
            const nb::list& given) {
           const heddle_range range = range_of(indices);
           const arguments all{given};
           call(heddle_kernel_launch_teams, from_python<heddle_kernel>(kernel),
                from_python<heddle_queue>(queue), &range, from_python<std::int32_t>(block_size),
                from_python<std::size_t>(scratch_bytes), all.values.data(), all.values.size());
         });
  define(module, "kernel_reduce",
         [](handle kernel, handle queue, const nb::list& indices, heddle_reduction how, heddle_dtype dtype,
            const nb::list& given) {
           const heddle_range range = range_of(indices);
           const arguments all{given};
           return to_python(result_of(heddle_kernel_reduce, from_python<heddle_kernel>(kernel),
                                      from_python<heddle_queue>(queue), &range, how, dtype, all.values.data(),
                                      all.values.size()));
         });
  define(module, "kernel_pipeline", [](handle kernel, handle queue, handle n, const nb::list& given) {
    launch(heddle_kernel_pipeline, kernel, queue, integer_of(n), given);
  });
  define(module, "kernel_launch_grid",
         [](handle kernel, handle queue, handle blocks, handle threads, handle shared_bytes,
            const nb::list& given) {
           heddle_grid grid{};
           for (int axis = 0; axis < 3; ++axis) {
             grid.blocks[axis] = integer_of(blocks[axis]);
             grid.threads[axis] = from_python<std::int32_t>(threads[axis]);
           }
           grid.shared_bytes = from_python<std::size_t>(shared_bytes);
           launch(heddle_kernel_launch_grid, kernel, queue, &grid, given);
         });
}

}  // namespace

void define_runtime(nb::module_& module) {
  define_devices(module);
  define_queues(module);
  define_kernels(module);
}

}  // namespace heddle::python

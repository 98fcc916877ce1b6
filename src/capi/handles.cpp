#include "capi/handles.hpp"

#include <map>
#include <mutex>

#include "core/base/fork_safe_mutex.hpp"
#include "core/base/internals.hpp"
#include "core/device/device_state.hpp"
#include "heddle/handles.hpp"

namespace heddle {
namespace {

template <class Handle>
Handle given(Handle handle, source_location where) {
  if (handle == nullptr)
    detail::raise(errc::invalid_argument, "from_handle can't take a null handle", "", where);
  return handle;
}

}  // namespace

device capi::get(heddle_device handle, const char* name) {
  return checked(reinterpret_cast<detail::device_state*>(handle), name).handle();
}

const queue& default_queue(const device& of, source_location where) {
  static auto& mutex = *new detail::fork_safe_mutex;
  static auto* const queues = new std::map<heddle_device, queue>;
  detail::state_of(of, where).require_usable({"start work", where});
  const std::scoped_lock lock{mutex};
  return queues->try_emplace(to_handle(of), of, queue_options{}, where).first->second;
}

heddle_device to_handle(const device& shared) noexcept {
  return reinterpret_cast<heddle_device>(detail::internals::state(shared));
}

heddle_queue to_handle(const queue& shared) { return new heddle_queue_s{shared}; }

heddle_tensor to_handle(const tensors::tensor& shared, source_location where) {
  if (!shared.valid())
    detail::raise(errc::invalid_argument, "to_handle can't take a default tensor", "", where);
  return new heddle_tensor_s{shared};
}

device from_handle(heddle_device handle, source_location where) {
  return capi::get(given(handle, where), "handle");
}

queue from_handle(heddle_queue handle, source_location where) { return given(handle, where)->value; }

tensors::tensor from_handle(heddle_tensor handle, source_location where) {
  return given(handle, where)->value;
}

}  // namespace heddle

#include "capi/handles.hpp"

#include "core/device_state.hpp"

namespace heddle {

device capi::get(heddle_device handle, const char* name) {
  return checked(reinterpret_cast<detail::device_state*>(handle), name).handle();
}

}  // namespace heddle

// Making a device current, and noticing that another library has reset it.
#include "backends/gpu/runtime.hpp"

#ifndef __HIP__
#include <atomic>
#include <mutex>
#include <vector>

#include "backends/gpu/nvidia_driver.hpp"
#endif

namespace heddle::detail::gpu {

#ifdef __HIP__

int enter(int device, previous_device& previous) {
  HEDDLE_GPU_TRY(GetDevice, &previous.number);
  previous.must_restore = previous.number != device;
  if (previous.must_restore) HEDDLE_GPU_TRY(SetDevice, device);
  return 0;
}

int restore(const previous_device& previous) {
  return take_status(HEDDLE_DETAIL_GPU(SetDevice)(previous.number));
}

int check_alive(int /*device*/) { return 0; }

#else

namespace {

/// A reset keeps the handle of a card's context, and gives it a new id.
struct card {
  std::atomic<bool> is_open{false};
  CUcontext context = nullptr;
  unsigned long long id = 0;
};

// The runtime's cudaSetDevice(0) would make a context on a card that the program never uses.
struct contexts {
  decltype(&cuDeviceGet) get_device = nullptr;
  decltype(&cuDevicePrimaryCtxRetain) retain = nullptr;
  decltype(&cuCtxGetId) get_id = nullptr;
  decltype(&cuCtxGetCurrent) get_current = nullptr;
  decltype(&cuCtxSetCurrent) set_current = nullptr;
  bool complete = find(get_device, "cuDeviceGet") && find(retain, "cuDevicePrimaryCtxRetain") &&
                  find(get_id, "cuCtxGetId") && find(get_current, "cuCtxGetCurrent") &&
                  find(set_current, "cuCtxSetCurrent");
  std::vector<card> cards{count()};
  std::mutex opening;

  static std::size_t count() {
    int devices = 0;
    take_status(HEDDLE_DETAIL_GPU(GetDeviceCount)(&devices));
    return static_cast<std::size_t>(devices);
  }

  CUresult open(int device) {
    if (!complete) return CUDA_ERROR_NOT_SUPPORTED;
    const std::scoped_lock alone{opening};
    card& wanted = cards[device];
    if (wanted.is_open) return CUDA_SUCCESS;
    CUdevice handle = 0;
    CUresult status = get_device(&handle, device);
    if (status == 0) status = retain(&wanted.context, handle);
    if (status == 0) status = get_id(wanted.context, &wanted.id);
    wanted.is_open = status == 0;
    return status;
  }

  CUresult check(const card& opened) const {
    unsigned long long id = 0;
    const CUresult status = get_id(opened.context, &id);
    if (status == CUDA_ERROR_DEINITIALIZED) return status;  // The process is ending.
    const bool was_reset =
        status == 0 ? id != opened.id
                    : status == CUDA_ERROR_CONTEXT_IS_DESTROYED || status == CUDA_ERROR_INVALID_CONTEXT;
    return was_reset ? CUDA_ERROR_CONTEXT_IS_DESTROYED : CUDA_SUCCESS;
  }
};

contexts& all() {
  static auto* const only = new contexts;
  return *only;
}

}  // namespace

int enter(int device, previous_device& previous) {
  contexts& cu = all();
  const card& wanted = cu.cards[device];
  CUresult status = wanted.is_open ? cu.check(wanted) : cu.open(device);
  CUcontext current = nullptr;
  if (status == 0) status = cu.get_current(&current);
  if (status != 0 || current == wanted.context) return from_driver(status);
  // With no context, the runtime would take the first card's anyway.
  previous = {.must_restore = current != nullptr || device != 0, .context = current};
  return from_driver(cu.set_current(wanted.context));
}

int restore(const previous_device& previous) {
  return from_driver(all().set_current(static_cast<CUcontext>(previous.context)));
}

int check_alive(int device) {
  const card& wanted = all().cards[device];
  return wanted.is_open ? from_driver(all().check(wanted)) : 0;
}

#endif

}  // namespace heddle::detail::gpu

// Loading and launching kernels that were compiled at run time.
#include "backends/gpu/runtime.hpp"

#ifndef __HIP__
#include "backends/gpu/nvidia_driver.hpp"
#endif

namespace heddle::detail::gpu {
namespace {

#ifdef __HIP__

int load(const void* code, const char* symbol, loaded_function* loaded) {
  hipModule_t unit{};
  hipFunction_t function{};
  int threads = 0;
  int shared = 0;
  int registers = 0;
  HEDDLE_GPU_TRY(ModuleLoadData, &unit, code);
  HEDDLE_GPU_TRY(ModuleGetFunction, &function, unit, symbol);
  HEDDLE_GPU_TRY(FuncGetAttribute, &threads, HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function);
  HEDDLE_GPU_TRY(FuncGetAttribute, &registers, HIP_FUNC_ATTRIBUTE_NUM_REGS, function);
  HEDDLE_GPU_TRY(FuncGetAttribute, &shared, HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
  *loaded = {function, threads, static_cast<std::size_t>(shared), registers};
  return 0;
}

int launch_function(int /*device*/, void* stream, void* handle, const grid* shape, void** arguments) {
  const auto& [blocks, threads, shared_bytes] = *shape;
  return take_status(hipModuleLaunchKernel(
      static_cast<hipFunction_t>(handle), blocks[0], blocks[1], blocks[2], threads[0], threads[1], threads[2],
      static_cast<unsigned>(shared_bytes), as_stream(stream), arguments, nullptr));
}

#else

struct driver_calls {
  decltype(&cuModuleLoadData) load = nullptr;
  decltype(&cuModuleGetFunction) get_function = nullptr;
  decltype(&cuFuncGetAttribute) get_attribute = nullptr;
  decltype(&cuFuncSetAttribute) set_attribute = nullptr;
  decltype(&cuLaunchKernel) launch = nullptr;
  bool complete = find(load, "cuModuleLoadData") && find(get_function, "cuModuleGetFunction") &&
                  find(get_attribute, "cuFuncGetAttribute") && find(set_attribute, "cuFuncSetAttribute") &&
                  find(launch, "cuLaunchKernel");
};

const driver_calls& driver() {
  static const driver_calls found;
  return found;
}

/// Lets this thread load code while the program captures a graph of its own in a stricter mode.
class relaxed_capture {
 public:
  relaxed_capture() { exchange(); }
  relaxed_capture(const relaxed_capture&) = delete;
  relaxed_capture& operator=(const relaxed_capture&) = delete;
  ~relaxed_capture() { exchange(); }

 private:
  void exchange() { static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode_)); }

  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

int load(const void* code, const char* symbol, loaded_function* loaded) {
  const relaxed_capture allowed;
  int device = 0;
  int most_shared = 0;
  HEDDLE_GPU_TRY(GetDevice, &device);
  const driver_calls& cu = driver();
  if (!cu.complete ||
      cudaDeviceGetAttribute(&most_shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, device) != cudaSuccess) {
    return from_driver(CUDA_ERROR_NOT_SUPPORTED);
  }
  CUmodule unit{};
  CUfunction function{};
  int threads = 0;
  int shared = 0;
  int registers = 0;
  CUresult status = cu.load(&unit, code);
  if (status == 0) status = cu.get_function(&function, unit, symbol);
  if (status == 0) status = cu.get_attribute(&threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, function);
  if (status == 0) status = cu.get_attribute(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, function);
  if (status == 0) status = cu.get_attribute(&shared, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, function);
  if (status == 0) {
    status =
        cu.set_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, most_shared - shared);
  }
  *loaded = {function, threads, static_cast<std::size_t>(shared), registers};
  return from_driver(status);
}

int launch_function(int /*device*/, void* stream, void* handle, const grid* shape, void** arguments) {
  const auto& [blocks, threads, shared_bytes] = *shape;
  return from_driver(driver().launch(static_cast<CUfunction>(handle), blocks[0], blocks[1], blocks[2],
                                     threads[0], threads[1], threads[2], static_cast<unsigned>(shared_bytes),
                                     static_cast<CUstream>(stream), arguments, nullptr));
}

#endif

}  // namespace

void add_functions(backend_table& table) {
  table.load_function = entry<load>;
  table.launch_function = launch_function;
}

}  // namespace heddle::detail::gpu

// Lets HIP 5.2's NVIDIA headers compile with CUDA 13, and fills the gaps that later releases of HIP filled.
// The preset hip-nvidia includes this ahead of every source.
#pragma once
#pragma GCC system_header

#include <cuda.h>
#include <cuda_runtime.h>

#if CUDART_VERSION >= 13000
struct properties_before_cuda_13 : cudaDeviceProp {
  int clockRate = 0;
  int memoryClockRate = 0;
  int computeMode = 0;
  int cooperativeMultiDeviceLaunch = 0;
  int kernelExecTimeoutEnabled = 0;
};

inline cudaMemLocation location_in_cuda_13(int device) {
  if (device == cudaCpuDeviceId) return {.type = cudaMemLocationTypeHost, .id = 0};
  return {.type = cudaMemLocationTypeDevice, .id = device};
}

#define cudaDeviceProp properties_before_cuda_13
#define cudaMemAdvise(at, bytes, advice, device) cudaMemAdvise(at, bytes, advice, location_in_cuda_13(device))
#define cudaMemPrefetchAsync(at, bytes, device, stream) \
  cudaMemPrefetchAsync(at, bytes, location_in_cuda_13(device), 0, stream)

// Heddle calls none of the rest.
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrCooperativeLaunch
#define cuCtxCreate_v4(...) CUDA_ERROR_NOT_SUPPORTED
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported
#define cudaGraphAddDependencies(...) cudaErrorNotSupported
#define cudaGraphRemoveDependencies(...) cudaErrorNotSupported
#define cudaGraphGetEdges(...) cudaErrorNotSupported
#define cudaGraphNodeGetDependencies(...) cudaErrorNotSupported
#define cudaGraphNodeGetDependentNodes(...) cudaErrorNotSupported
#define cudaStreamGetCaptureInfo_v2(...) cudaErrorNotSupported
#define cudaStreamUpdateCaptureDependencies(...) cudaErrorNotSupported
#endif

// Texture references went with CUDA 12.
template <class T, int Dimensions, cudaTextureReadMode Mode>
struct texture;
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaBindTextureToArray(...) cudaErrorNotSupported
#define cudaUnbindTexture(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported

#define hipPointerGetAttributes pointer_attributes_in_hip_5
#define hipDeviceGetAttribute device_attribute_in_hip_5
#include <hip/hip_runtime.h>
#undef hipPointerGetAttributes
#undef hipDeviceGetAttribute
#undef cudaDeviceProp
#undef cudaMemAdvise
#undef cudaMemPrefetchAsync

/// HIP 5.2 rejects unified memory here, though on AMD's cards it sets `isManaged`.
inline hipError_t hipPointerGetAttributes(hipPointerAttribute_t* found, const void* pointer) {
  cudaPointerAttributes native{};
  if (cudaPointerGetAttributes(&native, pointer) != cudaSuccess || native.type != cudaMemoryTypeManaged) {
    return pointer_attributes_in_hip_5(found, pointer);
  }
  *found = {hipMemoryTypeDevice, native.device, native.devicePointer, native.hostPointer, 1, 0};
  return hipSuccess;
}

inline hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t which, int device) {
  if (which != hipDeviceAttributeSharedMemPerBlockOptin)
    return device_attribute_in_hip_5(value, which, device);
  return hipCUDAErrorTohipError(
      cudaDeviceGetAttribute(value, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
}

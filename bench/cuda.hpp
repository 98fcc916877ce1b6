// What the hand-written CUDA baselines share.
#pragma once

#include <cuda_runtime.h>

#include "harness.hpp"

namespace bench {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) require(false, cudaGetErrorString(status));
}

inline unsigned blocks_for(hd::index_t items, hd::index_t per_block) {
  return static_cast<unsigned>((items + per_block - 1) / per_block);
}

/// A stream of the baseline's own, so that Heddle's queue stays as a user's would be.
class stream {
 public:
  stream() { check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking)); }
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;
  ~stream() { cudaStreamDestroy(handle_); }

  operator cudaStream_t() const { return handle_; }

  void wait() const {
    check(cudaStreamSynchronize(handle_));
    check(cudaGetLastError());
  }

  /// A contender that calls `step` this many times, and then waits for the stream.
  template <class Step>
  contender repeated(const std::string& name, int times, Step step) const {
    return {name, [this, times, step] {
              for (int i = 0; i < times; ++i) step();
              wait();
            }};
  }

 private:
  cudaStream_t handle_ = nullptr;
};

}  // namespace bench

// Products on a CUDA device, through cuBLAS.
#include <cublas_v2.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <string>

#include "heddle/detail/task.hpp"
#include "os/libraries.hpp"
#include "os/process.hpp"
#include "tensor/kernels/blas.hpp"
#include "tensor/rules.hpp"

namespace heddle::detail::fusion {
namespace {

/// The header overloads this name for C++, so its type has to be spelled out.
using gemm_function = cublasStatus_t (*)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int,
                                         const void*, const void*, cudaDataType, int, long long, const void*,
                                         cudaDataType, int, long long, const void*, void*, cudaDataType, int,
                                         long long, int, cublasComputeType_t, cublasGemmAlgo_t);

struct routines {
  decltype(&cublasCreate_v2) create = nullptr;
  decltype(&cublasSetMathMode) set_math_mode = nullptr;
  decltype(&cublasSetStream_v2) set_stream = nullptr;
  decltype(&cublasSetWorkspace_v2) set_workspace = nullptr;
  decltype(&cublasGetStatusName) status_name = nullptr;
  decltype(&cublasGetStatusString) status_text = nullptr;
  gemm_function gemm = nullptr;

  bool bind(const os::library& from) {
    return from.bind(create, "cublasCreate_v2") && from.bind(set_math_mode, "cublasSetMathMode") &&
           from.bind(set_stream, "cublasSetStream_v2") && from.bind(set_workspace, "cublasSetWorkspace_v2") &&
           from.bind(status_name, "cublasGetStatusName") && from.bind(status_text, "cublasGetStatusString") &&
           from.bind(gemm, "cublasGemmStridedBatchedEx");
  }

  tool_info load() {
    const std::string major = std::to_string(CUBLAS_VER_MAJOR);
    std::string path;
    const std::string complaint =
        os::find_library({.names = {"libcublas.so." + major},
                          .homes = {std::string{os::environment("CUDA_HOME")}, "/usr/local/cuda"},
                          .packages = {"nvidia/cu" + major}},
                         [&](const os::library& from) {
                           path = from.path();
                           return bind(from);
                         });
    if (complaint.empty()) return {"cublas", true, path};
    return {"cublas", false,
            complaint +
                ", so matmul uses a slower kernel. Install the CUDA toolkit, or in Python run: "
                "pip install \"heddle[cuda13]\""};
  }

  tool_info library = load();

  /// Queues share their device's handle. Each call brings its own workspace, so their work may overlap.
  std::mutex mutex;
  std::map<int, cublasHandle_t> handles;
};

routines& blas() {
  static auto* const loaded = new routines;
  return *loaded;
}

struct gemm_call {
  product_request p;
  std::size_t workspace_bytes;

  cublasStatus_t start(const native_context& context) const {
    routines& with = blas();
    const std::scoped_lock alone{with.mutex};
    cublasHandle_t& handle = with.handles[context.device];
    cublasStatus_t status = handle == nullptr ? with.create(&handle) : CUBLAS_STATUS_SUCCESS;
    if (status != CUBLAS_STATUS_SUCCESS) handle = nullptr;
    // The default mode already rules out TF32. This also keeps partial sums of float16 in float32.
    if (status == CUBLAS_STATUS_SUCCESS)
      status = with.set_math_mode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
    if (status == CUBLAS_STATUS_SUCCESS)
      status = with.set_stream(handle, static_cast<cudaStream_t>(context.stream));
    if (status == CUBLAS_STATUS_SUCCESS)
      status = with.set_workspace(handle, context.scratch, workspace_bytes);
    if (status != CUBLAS_STATUS_SUCCESS) return status;
    if (p.type == dtype::float64) return multiply<double>(handle, CUDA_R_64F, CUBLAS_COMPUTE_64F);
    const cudaDataType half = p.type == dtype::float16 ? CUDA_R_16F : CUDA_R_16BF;
    return multiply<float>(handle, p.type == dtype::float32 ? CUDA_R_32F : half, CUBLAS_COMPUTE_32F);
  }

  template <class Scalar>
  cublasStatus_t multiply(cublasHandle_t handle, cudaDataType type, cublasComputeType_t sums) const {
    const Scalar one = 1;
    const Scalar zero = 0;
    const blas_matrix a = *as_blas(p.a, p.m, p.k);
    const blas_matrix b = *as_blas(p.b, p.k, p.n);
    const auto n = static_cast<int>(p.n);
    // cuBLAS stores columns where Heddle stores rows, so c = a b is asked for as b a.
    return blas().gemm(handle, b.transposed ? CUBLAS_OP_T : CUBLAS_OP_N,
                       a.transposed ? CUBLAS_OP_T : CUBLAS_OP_N, n, static_cast<int>(p.m),
                       static_cast<int>(p.k), &one, p.b.data, type, b.leading, p.b.batch_stride, p.a.data,
                       type, a.leading, p.a.batch_stride, &zero, p.c.data, type, n, p.c.batch_stride,
                       static_cast<int>(p.count), sums, CUBLAS_GEMM_DEFAULT);
  }
};

int launch(const void* closure, const native_context& context) {
  const cublasStatus_t status = static_cast<const gemm_call*>(closure)->start(context);
  if (status == CUBLAS_STATUS_SUCCESS) return 0;
  return launch_status(status == CUBLAS_STATUS_ALLOC_FAILED ? errc::out_of_memory : errc::vendor,
                       blas().status_name(status), blas().status_text(status));
}

void multiply(const queue& q, const product_request& request) {
  // The most is what NVIDIA recommends. A graph keeps each product's workspace, so small ones take less.
  const index_t bytes = std::clamp<index_t>(request.count * request.m * request.n, 1 << 13, 1 << 18) * 128;
  const gemm_call call{request, static_cast<std::size_t>(bytes)};
  submit(q, native_task{.info = {&call, sizeof call, call.workspace_bytes, "matmul"}, .launch = launch});
}

}  // namespace

product_function find_blas(const device& /*on*/, dtype type) {
  return is_float(type) && blas().library.available ? multiply : nullptr;
}

}  // namespace heddle::detail::fusion

const heddle::tool_info* heddle_tensor_blas() { return &heddle::detail::fusion::blas().library; }

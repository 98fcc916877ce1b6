// Products on the `threads` device, through whichever tuned CBLAS the system has.

#include <algorithm>
#include <array>
#include <atomic>
#include <string>

#include "os/libraries.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"
#include "tensor/kernels/blas.hpp"

namespace heddle::detail::fusion {
namespace {

// CBLAS fixes these numbers and signatures, so building needs no header of it.
constexpr int row_major = 101;
constexpr int as_it_is = 111;
constexpr int transposed = 112;

template <class T>
struct routines {
  void (*gemm)(int order, int a_form, int b_form, int m, int n, int k, T alpha, const T* a, int a_leading,
               const T* b, int b_leading, T beta, T* c, int c_leading) = nullptr;
  void (*gemv)(int order, int form, int rows, int columns, T alpha, const T* a, int leading, const T* x,
               int x_step, T beta, T* y, int y_step) = nullptr;

  std::string path;

  bool bind(const os::library& from) {
    path = from.path();
    // SciPy's build of OpenBLAS puts its own name before each function's.
    return std::ranges::any_of(std::array{"", "scipy_"}, [&](const char* builder) {
      const std::string prefix = formatted("{}cblas_{}", builder, sizeof(T) == 4 ? 's' : 'd');
      return from.bind(gemm, prefix + "gemm") && from.bind(gemv, prefix + "gemv");
    });
  }
  bool found() const { return gemm != nullptr && gemv != nullptr; }
};

template <class T>
const routines<T>& cblas() {
  static const routines<T> loaded = [] {
    routines<T> tried;
    // libblas.so.3 is left out: it may be the reference library, which is slower than Heddle's own kernel.
    const os::library_search search{.chosen = std::string{os::environment("HEDDLE_BLAS")},
                                    .names = {"libopenblas.so.0", "libflexiblas.so.3", "libblis.so.4",
                                              "libmkl_rt.so.2", "libscipy_openblas.so"},
                                    .packages = {"scipy_openblas32"}};
    const std::string complaint =
        os::find_library(search, [&](const os::library& from) { return tried.bind(from); });
    if (complaint.empty() || search.chosen.empty()) return tried;
    throw error{errc::invalid_argument, formatted("HEDDLE_BLAS names no CBLAS library: {}", complaint),
                "Set it to the path of one or to \"off\", or unset it."};
  }();
  return loaded;
}

/// y = M x, where `form` describes M, which is `rows` x `columns`.
template <class T>
void multiply_vector(const T* matrix, blas_matrix form, int rows, int columns, const T* x, int step, T* y) {
  // Some libraries scale y by the zero, which would keep a NaN that the memory held before.
  std::fill_n(y, rows, T{0});
  cblas<T>().gemv(row_major, form.transposed ? transposed : as_it_is, form.transposed ? columns : rows,
                  form.transposed ? rows : columns, 1, matrix, form.leading, x, step, 0, y, 1);
}

template <class T>
void multiply(const queue& q, const product_request& request) {
  q.enqueue_native(
      [p = request](void* /*stream*/) {
        const blas_matrix a = *as_blas(p.a, p.m, p.k);
        const blas_matrix b = *as_blas(p.b, p.k, p.n);
        const auto m = static_cast<int>(p.m);
        const auto n = static_cast<int>(p.n);
        const auto k = static_cast<int>(p.k);
        for (index_t i = 0; i < p.count; ++i) {
          const T* left = static_cast<const T*>(p.a.data) + i * p.a.batch_stride;
          const T* right = static_cast<const T*>(p.b.data) + i * p.b.batch_stride;
          T* result = static_cast<T*>(p.c.data) + i * p.c.batch_stride;
          if (n == 1) {
            multiply_vector(left, a, m, k, right, b.transposed ? 1 : b.leading, result);
          } else if (m == 1) {
            multiply_vector(right, {!b.transposed, b.leading}, n, k, left, a.transposed ? a.leading : 1,
                            result);
          } else {
            cblas<T>().gemm(row_major, a.transposed ? transposed : as_it_is,
                            b.transposed ? transposed : as_it_is, m, n, k, 1, left, a.leading, right,
                            b.leading, 0, result, n);
          }
        }
      },
      {});
}

// In the child of a fork, a library may wait for ever for its parent's threads.
std::atomic<bool> orphaned{false};

[[gnu::constructor]] void watch_forks() {
  os::after_fork([] { orphaned = os::has_had_threads(); });
}

}  // namespace

tool_info describe_host_blas() try {
  if (cblas<double>().found()) return {"blas", true, cblas<double>().path};
  return {
      "blas", false,
      "none was found, so matmul uses a slower kernel. Install OpenBLAS, name a CBLAS in HEDDLE_BLAS, or in "
      "Python run: pip install \"heddle[cpu]\""};
} catch (const error& failure) {
  return {"blas", false, failure.what()};
}

product_function find_blas(const device& on, tensors::dtype type) {
  // Merely loading such a library may start threads, which `sequential` and `sim` must not do.
  if (on.policy() != policy::threads || orphaned) return nullptr;
  if (type == tensors::dtype::float32 && cblas<float>().found()) return multiply<float>;
  if (type == tensors::dtype::float64 && cblas<double>().found()) return multiply<double>;
  return nullptr;
}

}  // namespace heddle::detail::fusion

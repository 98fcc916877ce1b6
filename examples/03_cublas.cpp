// Puts a cuBLAS call between two kernels. All three share one stream, so nothing waits until the end.
#include <cublas_v2.h>

#include <heddle/heddle.hpp>
#include <iostream>
#include <memory>
#include <stdexcept>

namespace hd = heddle;

namespace {

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error{cublasGetStatusString(status)};
}

}  // namespace

int main() try {
  const hd::queue q{hd::device::select(hd::policy::cuda)};
  const int n = 512;

  // enqueue_native makes the queue's device current, which is where a cuBLAS handle belongs.
  cublasHandle_t blas = nullptr;
  q.enqueue_native([&](void* stream) {
    check(cublasCreate(&blas));
    check(cublasSetStream(blas, static_cast<cudaStream_t>(stream)));
  });
  const std::unique_ptr<cublasContext, decltype(&cublasDestroy)> owner{blas, cublasDestroy};

  hd::array<double, 2> a{q, {n, n}, {.name = "a"}};
  hd::array<double, 2> b{q, {n, n}, {.name = "b"}};
  hd::array<double, 2> c{q, {n, n}, {.name = "c"}};
  auto as = hd::out(q, a);
  auto bs = hd::out(q, b);
  hd::for_each(q, a.bounds(), HEDDLE_KERNEL((hd::index_t i, hd::index_t j) {
                 as(i, j) = static_cast<double>(i + 2 * j);
                 bs(i, j) = i <= j ? 1 : 0;
               }));

  // cuBLAS stores columns where Heddle stores rows, so c = a b is asked for as b a.
  q.enqueue_native([blas, left = b.data(), right = a.data(), product = c.data()](void* /*stream*/) {
    const double one = 1;
    const double zero = 0;
    check(cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, left, n, right, n, &zero, product, n));
  });

  // Multiplying by b sums each row of a up to column j.
  auto cs = hd::in(q, c);
  const hd::index_t wrong =
      hd::reduce(q, c.bounds(), hd::op::sum<hd::index_t>{}, HEDDLE_KERNEL((hd::index_t i, hd::index_t j) {
                   return cs(i, j) != static_cast<double>((i + j) * (j + 1));
                 })).get();
  std::cout << wrong << " of " << c.size() << " elements are wrong on " << q.device() << '\n';
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

// Tensors, kernels from text, and handles for other languages.
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <heddle/handles.hpp>
#include <heddle/runtime_kernel.hpp>
#include <heddle/tensor.hpp>
#include <iostream>
#include <string>
#include <vector>

namespace hd = heddle;
namespace ts = heddle::tensors;

namespace {

void expect(bool holds, hd::source_location where = hd::source_location::current()) {
  if (holds) return;
  std::cerr << where.file_name() << ':' << where.line() << ": wrong result\n";
  std::exit(1);
}

using numbers = std::vector<double>;

numbers elements(const hd::tensor& x) {
  numbers all(x.size());
  ts::copy_to(astype(x, hd::dtype::float64), all.data(), all.size() * sizeof(double));
  return all;
}

void tensors(const hd::queue& q) {
  std::vector<float> digits{3, 1, 4, 1, 5, 9};
  const hd::tensor x =
      ts::copy_from(q, {.data = digits.data(), .dtype = ts::dtype_of<float>, .shape = {2, 3}});
  expect(x.dtype() == hd::dtype::float32 && x.shape() == ts::dims{2, 3} && x.queue() == q);
  expect(elements(sqrt(x * x) - ts::arange(q, 0, 3)) == numbers{3, 0, 2, 1, 4, 7});
  expect(elements(sum(x, {.axes = {0}, .dtype = hd::dtype::int32})) == numbers{4, 6, 13});
  expect(item(argmax(x)).as<int>() == 5 && item(max(x)).dtype() == hd::dtype::float64);
  expect(elements(matmul(x, permute_dims(x))) == numbers{26, 44, 44, 107});
  expect(elements(cumulative_sum(sort(x), 1)) == numbers{1, 4, 8, 1, 6, 15});
  expect(elements(ts::concat({flip(x, {0}), x}, 1)) == numbers{1, 5, 9, 3, 1, 4, 3, 1, 4, 1, 5, 9});
  expect(elements(index(x, {-1, ts::slice{.step = -2}})) == numbers{9, 1});

  ts::assign(x, {x > 4}, 0);
  x += ts::full(q, {2, 1}, 1);
  const auto path = std::filesystem::temp_directory_path() / ("client-" + std::to_string(getpid()) + ".npy");
  ts::save(reshape(x, {-1}), path);
  const hd::tensor loaded = ts::load(q, path);
  std::filesystem::remove(path);
  expect(elements(loaded) == numbers{4, 2, 5, 2, 1, 1});

  const ts::loan lent = lend(loaded);
  hd::array<float> same = ts::as_array<float>(q, lent);
  hd::fill(q, same, 2.0F);
  expect(item(prod(ts::as_tensor(q, same))).as<double>() == 64);

  heddle_tensor handle = hd::to_handle(loaded);
  expect(hd::from_handle(handle).size() == 6 && heddle_tensor_release(handle) == HEDDLE_STATUS_OK);
}

void kernels(const hd::queue& q) {
  const hd::runtime_kernel scale{"scale", "double a, const double* x, double* y", "y[i] = twice(a) * x[i];",
                                 "double twice(double a) { return a + a; }"};
  const hd::parameter& last = scale.parameters().back();
  expect(last.name == "y" && last.dtype == hd::dtype::float64 && last.is_pointer && !last.is_const);

  const hd::tensor x = ts::linspace(q, 1, 2, 3);
  hd::array<double> y{q, 3};
  scale.launch(q, 3, {2.0, x, y});
  const numbers scaled = hd::to_vector(q, y);
  expect(scaled == numbers{4, 6, 8});
  numbers again(3);
  scale.pipeline(q, 3, {0.25, scaled, hd::argument::out(again)});
  expect(again == numbers{2, 3, 4});

  if (q.policy() != hd::policy::cuda) return;
  const hd::cuda_kernel number{"number",
                               "__global__ void number(double* y) { y[threadIdx.x] = threadIdx.x; }"};
  number.launch(q, hd::grid{.blocks = {1}, .threads = {3}}, {y});
  expect(hd::to_vector(q, y) == numbers{0, 1, 2});
}

}  // namespace

int main() try {
  const hd::queue& q = hd::default_queue(hd::device::select());
  tensors(q);
  kernels(q);
} catch (const hd::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

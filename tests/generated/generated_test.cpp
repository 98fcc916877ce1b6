// The kernels that tensors generate compile with each vendor's run-time compiler, which needs no device.
#include <gtest/gtest.h>

#include <heddle/device.hpp>
#include <initializer_list>
#include <string>

#include "jit/gpu_code.hpp"
#include "tensor/element.hpp"
#include "tensor/gpu/source.hpp"
#include "tensor/with_type.hpp"

namespace {

namespace hd = heddle;
namespace element = hd::detail::element;
using namespace hd::detail::fusion;  // NOLINT(google-build-using-namespace)
using hd::tensors::dtype;
using hd::tensors::op;

/// A program of two dimensions that starts by loading an element.
struct builder {
  explicit builder(dtype type, hd::index_t size = 1) {
    work.size = size;
    work.rank = 2;
    work.extents[0] = work.extents[1] = 1;
    work.offset = -1;
    work.access_count = 2;
    work.constant_count = 1;
    add(action::load, 1, type);
  }

  /// A step whose inputs are all `input`.
  int add(action does, int slot, dtype type, int input = 0) {
    const auto from = static_cast<std::uint8_t>(input);
    work.steps[work.step_count] = {does, static_cast<std::uint8_t>(slot), {from, from, from}, type, type};
    return work.value = work.step_count++;
  }

  program work{};
};

void compile(const program& work) {
  const std::string source = kernel_form{work}.source();
  int compiled = 0;
  for (const hd::policy vendor : {hd::policy::cuda, hd::policy::hip}) {
    if (!hd::detail::jit::gpu_compiler_obstacle(vendor).empty()) continue;
    const char* architecture = vendor == hd::policy::cuda ? "sm_90" : HEDDLE_HIP_TARGET;
    EXPECT_FALSE(hd::detail::jit::compile_image(vendor, architecture, source, entry_name).code.empty());
    ++compiled;
  }
  if (compiled == 0) GTEST_SKIP() << "there is no run-time compiler for CUDA or HIP";
}

TEST(Generated, EveryOperationCompiles) {
  for (const dtype type : {dtype::int8, dtype::uint64, dtype::float32, dtype::float64}) {
    builder made{type};
    with_type(type, [&]<class T>(T /*tag*/) {
#define HEDDLE_ADD(name, ...)                              \
  if (element::computes_in<element::name##_step::kind, T>) \
    made.add(action::compute, static_cast<int>(op::name), type);
      HEDDLE_DETAIL_TENSOR_OPS(HEDDLE_ADD)
#undef HEDDLE_ADD
    });
    compile(made.work);
  }
}

TEST(Generated, ConversionsGathersAndScattersCompile) {
  builder made{dtype::float64, hd::index_t{1} << 40};
  for (int type = 1; type <= static_cast<int>(dtype::float64); ++type) {
    made.add(action::convert, 0, static_cast<dtype>(type), made.work.value);
  }
  made.add(action::reinterpret, 0, dtype::int64, made.add(action::constant, 0, dtype::float64));
  made.work.offset = made.add(action::position, 1, dtype::int64);
  made.add(action::gather, 1, dtype::float16, made.work.offset);
  compile(made.work);
}

TEST(Generated, ReductionsCompile) {
  for (const int lanes : {1, 8, 256}) {
    builder made{lanes == 8 ? dtype::uint8 : dtype::float64};
    made.work.split = 1;
    made.work.order.lanes = lanes;
    made.work.order.combine = op::maximum;
    compile(made.work);
  }
}

}  // namespace

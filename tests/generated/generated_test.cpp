// The kernels that tensors generate compile with each vendor's run-time compiler, which needs no device.
#include <gtest/gtest.h>

#include <algorithm>
#include <heddle/device.hpp>
#include <initializer_list>
#include <string>
#include <utility>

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

/// A program of two dimensions that starts by loading an element, and stores its last step.
struct builder {
  explicit builder(dtype type, hd::index_t length = 1) {
    work.size = 1000 * length;
    work.rank = 2;
    work.split = 1;
    work.extents[0] = work.order.rows = 1000;
    work.extents[1] = work.order.length = length;
    work.access_count = 2;
    work.accesses[0] = work.accesses[1] = {nullptr, {length, 1}};
    work.constant_count = work.output_count = 1;
    add(action::load, 1, type);
  }

  int last() const { return work.step_count - 1; }

  /// Each input that isn't given repeats the first.
  int add(action does, int slot, dtype type, int input = 0, int second = -1) {
    const auto a = static_cast<std::uint8_t>(input);
    const auto b = static_cast<std::uint8_t>(second < 0 ? input : second);
    const bool folds = does == action::fold;
    const auto stage =
        static_cast<std::uint8_t>(std::max(work.steps[a].stage, work.steps[b].stage) + (folds ? 1 : 0));
    work.steps[work.step_count] = {does,  static_cast<std::uint8_t>(slot),  {a, b, a}, type, type,
                                   stage, folds || does == action::constant};
    work.outputs[0] = {static_cast<std::uint8_t>(work.step_count), 0, folds};
    return work.step_count++;
  }

  program work;
};

void compile(const program& work) {
  const std::string source = gpu_source(work, kernel_form{work});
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

TEST(Generated, ConversionsAndGathersCompileInTiles) {
  builder made{dtype::float64, hd::index_t{1} << 30};
  made.work.walks = traversal::tiled;
  made.work.accesses[1] = {nullptr, {1, 1000}};
  for (int type = 1; type <= static_cast<int>(dtype::bfloat16); ++type)
    made.add(action::convert, 0, static_cast<dtype>(type), made.last());
  const int length =
      made.add(action::reinterpret, 0, dtype::int64, made.add(action::constant, 0, dtype::float64));
  const int index =
      made.add(action::locate, 0, dtype::int64, made.add(action::position, 1, dtype::int64), length);
  made.add(action::gather, 1, dtype::float16, index);
  compile(made.work);
}

TEST(Generated, ScattersCompile) {
  for (const scattering how : {scattering::distinct, scattering::add, scattering::maximum}) {
    for (const hd::index_t cells : {10, 1'000'000}) {
      builder made{cells == 10 ? dtype::int64 : dtype::int32, 1000};
      made.work.scatters = how;
      made.work.cells = cells;
      made.work.offset = made.add(action::position, 1, dtype::int64);
      made.work.outputs[0].value = 0;
      compile(made.work);
    }
  }
}

TEST(Generated, FoldsCompile) {
  const std::pair<reduction_order, traversal> cases[]{
      {{1, 1000, 10, 32, 1}, traversal::along},      {{1, 1000, 30, 32, 1}, traversal::across},
      {{8, 1000, 40, 32, 1}, traversal::along},      {{256, 1000, 4096, 32, 1}, traversal::along},
      {{256, 1000, 4096, 32, 1}, traversal::across}, {{256, 1, 1 << 20, 4, 1024}, traversal::along}};
  for (const auto& [order, walks] : cases) {
    const dtype type = order.lanes == 8 ? dtype::uint8 : dtype::float64;
    builder made{type, order.length};
    made.work.order = order;
    if (order.length == 10) made.work.accesses[1].strides[0] = 0;
    made.work.walks = walks;
    const int greatest =
        made.add(action::fold, static_cast<int>(op::maximum), type, 0, made.add(action::constant, 0, type));
    if (order.chunks == 1) made.add(action::compute, static_cast<int>(op::subtract), type, 0, greatest);
    compile(made.work);
  }
}

}  // namespace

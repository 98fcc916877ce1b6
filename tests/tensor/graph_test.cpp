// Tensors in the bodies of graphs.
#include <gmock/gmock.h>

#include "elements.hpp"

namespace {

using namespace elements;  // NOLINT(google-build-using-namespace)
namespace ts = hd::tensors;
using testing::Each;

DEVICE_TEST(TensorBody, CantReassignWhatItReads) {
  tensor u = ts::full(q, {3}, 0.0);
  EXPECT_ERROR(capturing, static_cast<void>(hd::capture(q, [&] { u = u + 1; })));
  tensor a = ts::full(q, {3}, 0.0);
  tensor b = ts::full(q, {3}, 1.0);
  EXPECT_ERROR(capturing, static_cast<void>(hd::capture(q, [&] {
                 assign(b, a + 1);
                 std::swap(a, b);
               })));
}

DEVICE_TEST(TensorBody, MayReassignWhatItOnlyMakes) {
  const tensor u = ts::full(q, {3}, 1.0);
  tensor flux = ts::full(q, {3}, 0.0);
  const hd::graph step = hd::capture(q, [&] {
    flux = u * 2;
    flux = flux - 1;
    u += flux;
  });
  step.launch(q);
  step.launch(q);
  EXPECT_THAT(download<double>(u), Each(5));
}

DEVICE_TEST(TensorBody, AResultHasNoValuesUntilALaunch) {
  tensor made;
  const hd::graph make = hd::capture(q, [&] { made = ts::full(q, {4}, 2.0); });
  EXPECT_EQ(made.size(), 4);
  EXPECT_ERROR(capturing, download<double>(made));
  EXPECT_ERROR(capturing, static_cast<void>(made + 1));
  make.launch(q);
  EXPECT_THAT(download<double>(made), Each(2));

  EXPECT_ERROR(capturing, static_cast<void>(hd::capture(q, [&] {
                 made = ts::full(q, {4}, 0.0);
                 item(sum(made));
               })));
  EXPECT_ERROR(capturing, download<double>(made));
  EXPECT_ERROR(capturing, static_cast<void>(hd::capture(q, [&] { made += 1; })));
}

DEVICE_TEST(TensorBody, OnlyUnseededNumbersAreNewInEachRound) {
  const tensor fresh = ts::full(q, {50}, 0.0);
  const tensor seeded = ts::full(q, {50}, 0.0);
  const hd::graph draw = hd::capture(q, [&] {
    assign(fresh, ts::normal(q, {50}, std::nullopt));
    assign(seeded, ts::normal(q, {50}, 7));
  });
  draw.launch(q);
  const auto first = download<double>(fresh);
  draw.launch(q);
  EXPECT_NE(download<double>(fresh), first);
  EXPECT_EQ(download<double>(seeded), download<double>(ts::normal(q, {50}, 7)));
}

DEVICE_TEST(TensorBody, ANegativePowerFailsTheNextWait) {
  const tensor exponents = ts::full(q, {3}, 2);
  const tensor powers = ts::full(q, {3}, 0);
  const hd::graph raise = hd::capture(q, [&] { assign(powers, pow(10, exponents)); });
  raise.launch(q);
  EXPECT_THAT(download<std::int64_t>(powers), Each(100));
  assign(exponents, -1);
  raise.launch(q);
  EXPECT_ERROR(check_failed, q.wait());
  EXPECT_ERROR(invalid_argument, static_cast<void>(pow(10, exponents)));
  EXPECT_ERROR(invalid_argument, static_cast<void>(pow(exponents, -2)));
}

}  // namespace

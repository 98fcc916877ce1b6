// A steady loop needs no more memory after a million launches than after its first few thousand.
#include <malloc.h>

#include <array>
#include <cstdio>
#include <heddle/array.hpp>
#include <heddle/copy.hpp>
#include <heddle/graph.hpp>
#include <heddle/runtime_kernel.hpp>
#include <heddle/tensor.hpp>

#include "stress.hpp"

namespace {

namespace ts = hd::tensors;

constexpr int rounds_in_batch = 250;
/// A round has at least this many launches, and as many allocations.
constexpr int work_in_round = 4;

long long heap_bytes() {
  const auto heap = mallinfo2();
  return static_cast<long long>(heap.uordblks) + static_cast<long long>(heap.hblkhd);
}

class loop {
 public:
  explicit loop(const hd::device& device) : q_{device} {}

  void run_batch() {
    // What a program makes less often must not pile up either.
    const hd::queue other{q_.device()};
    const hd::graph count = hd::capture(q_, [&] { total_ += 1; });
    for (int round = 0; round < rounds_in_batch; ++round) {
      const int n = length + round % 7 * 100;
      hd::array<int> x{q_, n, {.name = "x"}};
      hd::array<int> y{q_, n, {.kind = round % 16 == 0 ? hd::memory::pinned : hd::memory::device}};
      ramp_.launch(q_, n, {round, x});
      ramp_.launch(q_, n, {round, y});
      const hd::tensor doubled = total_ * 2;
      doubled.evaluate();
      total_ = doubled - total_ + 1;
      total_.evaluate();
      if (round % 16 != 1) continue;
      other.wait_for(q_.record());
      ramp_.launch(other, n, {round, x});
    }
    count.launch(q_);  // It writes the tensor that it captured, which nothing reads now.
    rounds_ += rounds_in_batch;
    require_equal(item(min(total_)).as<std::int64_t>(), rounds_);
    require_equal(item(max(total_)).as<std::int64_t>(), rounds_);
  }

 private:
  static constexpr int length = 32;

  hd::queue q_;
  hd::runtime_kernel ramp_{"ramp", "int base, int* y", "HEDDLE_CHECK(base >= 0); y[i] = base + int(i);"};
  hd::tensor total_ = ts::full(q_, {length}, 0, hd::dtype::int32);
  long long rounds_ = 0;
};

}  // namespace

void run_flat(const hd::device& device) {
  const int work = device.policy() == hd::policy::sim ? 10'000 : 1'000'000;
  const auto pools = [&] {
    return std::array{statistics(device, hd::memory::device), statistics(device, hd::memory::pinned)};
  };
  loop steady{device};
  // By then `sim` has filled its list of freed arrays, which it keeps for its reports.
  for (int batch = 0; batch < 14; ++batch) steady.run_batch();
  const auto before = pools();
  const long long heap_before = heap_bytes();
  require(heap_before > 0, "the allocator doesn't tell the heap's size");

  for (int done = 0; done < work; done += rounds_in_batch * work_in_round) steady.run_batch();

  const long long growth = heap_bytes() - heap_before;
  const auto after = pools();
  std::printf("%s: after %d launches and allocations, the heap of %lld bytes has grown by %lld\n",
              std::string{device.name()}.c_str(), work, heap_before, growth);
  for (std::size_t k = 0; k < before.size(); ++k) {
    require(after[k].in_use == before[k].in_use && after[k].peak == before[k].peak,
            "a pool's use has changed");
    require(after[k].cached == before[k].cached, "a pool's cache has changed");
    require(after[k].upstream_calls == before[k].upstream_calls, "a pool has asked for more memory");
  }
  // A leak of one allocation in every hundred rounds of a million launches would be more.
  require(growth < 64 * 1024, "the heap has grown");
}

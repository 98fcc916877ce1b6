// Bugs that `sim` finds in any build.
#include <sys/auxv.h>
#include <sys/mman.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <span>
#include <vector>

#include "program.hpp"

using hd::index_t;

// Says: host access to device memory: the host uses element 3 of "x", which is device memory of sim:0
PROGRAM(host_reads_view) {
  const auto x = filled(q, "x", 1.0F);
  const auto xs = hd::in(q, x);
  if (fixed) return require(hd::to_vector(q, x)[3] == 1);
  require(xs[3] == 1);  // Here
}

// Says: The array was allocated at memory_bugs.cpp:
PROGRAM(array_in_a_container) {
  std::vector<hd::array<float>> fields;
  fields.emplace_back(q, n, hd::array_options{.kind = fixed ? hd::memory::unified : hd::memory::device});
  fields[0].data()[0] = 2;  // Here
}

// Says: host access to device memory: the host uses element 7 of "x"
PROGRAM(host_writes_pointer) {
  hd::array<float> x{q, n, {.name = "x", .kind = fixed ? hd::memory::unified : hd::memory::device}};
  x.data()[7] = 2;  // Here
  require(hd::to_vector(q, x)[7] == 2);
}

// Says: host access to device memory: the host uses element
// Says: of "x", which is device memory
PROGRAM(host_calls_memcpy) {
  const auto x = filled(q, "x", 1.0F, fixed ? hd::memory::pinned : hd::memory::device);
  std::vector<float> host(n);
  std::memcpy(host.data(), x.data(), x.size() * sizeof(float));  // Here
  require(host.back() == 1);
}

// Says: host access to device memory: kernel "scale" on sequential uses element 0 of "x"
PROGRAM(cpu_kernel_uses_device_memory) {
  auto x = filled(q, "x", 1.0F);
  const auto xs = hd::inout(q, x);
  const auto scale = [=](index_t i) { xs[i] *= 2; };  // Here
  hd::for_each(fixed ? q : hd::queue{hd::device::select("sequential")}, 1, scale, {.name = "scale"});
}

// Says: sim:0 can't read this memory: it is ordinary host memory
PROGRAM(view_of_vector) {
  const std::vector<float> host(n, 1);
  const hd::mirror lent{q, host, hd::access::in};
  const auto xs = fixed ? hd::in(q, lent) : hd::in(q, host);  // Here
  require(hd::reduce(q, n, hd::op::sum<float>{}, [=](index_t i) { return xs[i]; }).get() == n);
}

// Says: host memory in a kernel: kernel "sum" on sim:0 uses "weights", which is ordinary host memory
PROGRAM(view_for_cpu_queue) {
  const hd::queue owner = fixed ? q : hd::queue{hd::device::select("sequential")};
  const auto weights = filled(owner, "weights", 1.0F);
  const auto ws = hd::in(owner, weights);
  const auto weight = [=](index_t i) { return ws[i]; };  // Here
  require(hd::reduce(q, n, hd::op::sum<float>{}, weight, {.name = "sum"}).get() == n);
}

// Says: host memory in a kernel: kernel "sum" on sim:0 uses "x", which is ordinary host memory
PROGRAM(pointer_to_host_array) {
  const auto x = filled(q, "x", 1.0F, fixed ? hd::memory::pinned : hd::memory::host);
  const float* data = x.data();
  const auto value = [=](index_t i) { return data[i]; };  // Here
  require(hd::reduce(q, n, hd::op::sum<float>{}, value, {.name = "sum"}).get() == n);
}

// Says: host memory in a kernel: kernel "clear" on sim:0 uses ordinary host memory
PROGRAM(captured_heap_pointer) {
  std::vector<float> host(n, 1);
  auto x = filled(q, "x", 1.0F);
  float* data = fixed ? x.data() : host.data();
  const auto clear = [=](index_t i) { data[i] = 0; };  // Here
  hd::for_each(q, n, clear, {.name = "clear"});
  require(hd::to_vector(q, x).back() == 0);
}

// Says: host memory in a kernel: kernel "scale" on sim:0 uses ordinary host memory
PROGRAM(captured_reference) {
  auto x = filled(q, "x", 1.0F);
  const auto xs = hd::inout(q, x);
  float factor = 2;
  const auto by_reference = [xs, &factor](index_t i) { xs[i] *= factor; };  // Here
  const auto by_value = [xs, factor](index_t i) { xs[i] *= factor; };
  fixed ? hd::for_each(q, n, by_value) : hd::for_each(q, n, by_reference, {.name = "scale"});
  require(hd::to_vector(q, x).back() == 2);
}

// Says: host memory in a kernel: kernel "advance" on sim:0 uses ordinary host memory
PROGRAM(captured_this) {
  struct solver {
    float step = 2;

    void advance(const hd::queue& on, hd::view<float> xs, bool mended) const {
      const auto through_this = [this, xs](index_t i) { xs[i] += step; };  // Here
      const auto through_copy = [*this, xs](index_t i) { xs[i] += step; };
      mended ? hd::for_each(on, n, through_copy) : hd::for_each(on, n, through_this, {.name = "advance"});
    }
  };
  auto x = filled(q, "x", 1.0F);
  const solver heat;
  heat.advance(q, hd::inout(q, x), fixed);
  require(hd::to_vector(q, x).back() == 3);
}

// Says: another device's memory: kernel "first" on sim:1 uses element 0 of "x"
// Says: which is device memory of sim:0
PROGRAM(other_device) {
  const auto x = filled(q, "x", 1.0F, fixed ? hd::memory::unified : hd::memory::device);
  const auto xs = hd::in(q, x);
  const hd::queue other{hd::device::select("sim:1")};
  const auto value = [=](index_t i) { return xs[i]; };  // Here
  require(hd::reduce(other, 1, hd::op::sum<float>{}, value, {.name = "first"}).get() == 1);
}

// Says: missing wait: the host uses element 5 of "result" before waiting for the copy at
PROGRAM(read_before_copy_ends) {
  const auto x = filled(q, "x", 1.0F);
  hd::array<float> result{q, n, {.name = "result", .kind = hd::memory::pinned}};
  hd::copy_async(q, x, result);
  if (fixed) q.wait();
  require(result.span()[5] == 1);  // Here
}

// Says: missing wait: the host uses element 5 of "source" before waiting for the copy at
// Says: which reads it
PROGRAM(write_before_copy_ends) {
  auto source = filled(q, "source", 1.0F, hd::memory::pinned);
  hd::array<float> x{q, n};
  hd::copy_async(q, source, x);
  require(source.span()[4] == 1);  // Both may read it.
  if (fixed) q.record().wait();
  source.span()[5] = 2;  // Here
  require(hd::to_vector(q, x)[5] == 1);
}

// Says: missing wait: the host uses element 0 of "x" before waiting for kernel "ramp" on sim:0, which writes
// it
PROGRAM(read_before_kernel_ends) {
  auto x = filled(q, "x", 0.0F, hd::memory::unified);
  const auto xs = hd::out(q, x);
  hd::for_each(q, n, [=](index_t i) { xs[i] = static_cast<float>(i); }, {.name = "ramp"});
  // Waiting for another queue may happen to finish the kernel, but that can't be relied on.
  const hd::queue other{q.device()};
  if (fixed) other.wait_for(q.record());
  filled(other, "y", 1.0F);
  require(x.span()[0] == 0);  // Here
}

// Says: missing wait: the host uses element 600 of "x" before waiting for kernel "ramp"
PROGRAM(read_before_pointer_kernel_ends) {
  auto x = filled(q, "x", 0.0F, hd::memory::pinned);
  float* upper = x.data() + n / 2;
  hd::for_each(q, n / 2, [=](index_t i) { upper[i] = 1; }, {.name = "ramp"});
  require(x.span()[fixed ? 400 : 600] == 0);  // Here
  q.wait();
}

// Says: missing wait: the host uses element 500 of "x"
PROGRAM(write_to_busy_half) {
  auto x = filled(q, "x", 0.0F, hd::memory::pinned);
  hd::fill(q, hd::out(q, x).sub(hd::box<1>::between({n / 2}, {n})), 1.0F);
  x.span()[fixed ? n / 2 - 1 : n / 2] = 2;  // Here
  q.wait();
}

// Says: use after free: kernel "first" on sim:0 uses element 0 of "x", which has been freed or resized
PROGRAM(view_after_free) {
  auto x = filled(q, "x", 1.0F);
  const auto xs = hd::in(q, x);
  const auto value = [=](index_t i) { return xs[i]; };  // Here
  const auto launch = [&] { return hd::reduce(q, 1, hd::op::sum<float>{}, value, {.name = "first"}); };
  const auto in_time = launch();
  x = {};
  hd::array<float> heir{q, n};  // It gets the same block of the pool.
  hd::fill(q, heir, 2.0F);
  require((fixed ? in_time.get() : launch().get()) == 1);
}

// Says: use after free: kernel "clear" on sim:0 uses element 0 of "x"
PROGRAM(view_after_resize) {
  auto x = filled(q, "x", 1.0F);
  auto xs = hd::out(q, x);
  x.resize(q, 2 * n);
  if (fixed) xs = hd::out(q, x);
  const auto clear = [=](index_t i) { xs[i] = 0; };  // Here
  hd::for_each(q, 1, clear, {.name = "clear"});
  require(hd::to_vector(q, x)[0] == 0);
}

// Says: use after free: the host uses element 2 of "x"
PROGRAM(span_after_free) {
  auto x = filled(q, "x", 1.0F, hd::memory::pinned);
  const std::span<const float> values = x.span();
  if (!fixed) x = {};
  require(values[2] == 1);  // Here
}

// Says: use after free: the fill at
// Says: element 0 of "x"
PROGRAM(fill_after_free) {
  auto x = filled(q, "x", 1.0F);
  const auto xs = hd::out(q, x);
  if (!fixed) x = {};
  hd::fill(q, xs, 0.0F);  // Here
}

// Says: access outside an array: kernel "far" on sim:0 uses element
// Says: of "x", which has 16384
PROGRAM(pointer_runs_off_the_end) {
  hd::array<float> x{q, 16384, {.name = "x"}};
  float* data = x.data();
  const auto clear = [=](index_t i) { data[i] = 0; };  // Here
  hd::for_each(q, x.size() + (fixed ? 0 : 1), clear, {.name = "far"});
}

// Says: illegal address: kernel "follow" on sim:0 uses a null, uninitialised or stray pointer
PROGRAM(uninitialised_pointer) {
  auto x = filled(q, "x", 1.0F);
  hd::array<char*> table{q, 1};
  if (fixed) hd::fill(q, table, reinterpret_cast<char*>(x.data()));
  char* const* pointers = table.data();
  const auto follow = [=] { **pointers = 0; };  // Here
  hd::single(q, follow, {.name = "follow"});
  q.wait();
}

namespace {

/// Gives this thread the signal stack that Rust would, above closed pages that catch an overflow.
void use_small_signal_stack() {
  const std::size_t size = std::max<std::size_t>(8192, getauxval(AT_MINSIGSTKSZ));
  const std::size_t closed = 1 << 20;
  auto* pages =
      static_cast<char*>(mmap(nullptr, closed + size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  const stack_t small{.ss_sp = pages + closed, .ss_flags = 0, .ss_size = size};
  require(mprotect(small.ss_sp, size, PROT_READ | PROT_WRITE) == 0 && sigaltstack(&small, nullptr) == 0);
}

}  // namespace

// Says: host access to device memory: the host uses element 5 of "x"
PROGRAM(small_signal_stack) {
  use_small_signal_stack();
  auto x = filled(q, "x", 1.0F);
  const auto table = filled(q, "table", x.data());
  float* const* pointers = table.data();
  hd::single(q, [=] { pointers[0][5] = 2; });  // This fault is handled, and the kernel goes on.
  require(hd::to_vector(q, x)[5] == 2);
  if (!fixed) require(x.data()[5] == 2);  // Here
}

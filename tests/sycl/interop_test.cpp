// Heddle beside a program's own SYCL calls.
#include <stdexcept>
#include <sycl/sycl.hpp>
#include <vector>

#include "fixtures.hpp"
#include "twin.hpp"

namespace {

struct stamp {
  hd::view<int> target;

  void operator()() const { *target = 1; }
};

sycl::queue& native_of(const hd::queue& q) { return *q.native<sycl::queue*>(); }

DEVICE_TEST(SyclPointer, KnowsTheProgramsOwnMemory) {
  const sycl::queue own{native_of(q).get_device()};
  const hd::device cpu = hd::device::select("sequential");
  const std::pair<sycl::usm::alloc, hd::memory> kinds[] = {{sycl::usm::alloc::host, hd::memory::pinned},
                                                           {sycl::usm::alloc::device, hd::memory::device},
                                                           {sycl::usm::alloc::shared, hd::memory::unified}};
  for (const auto& [theirs, ours] : kinds) {
    int* memory = sycl::malloc<int>(100, own, theirs);
    const hd::pointer_attributes found = hd::pointer_info(memory + 99);
    EXPECT_EQ(found.kind, ours);
    EXPECT_EQ(found.device, q.device());
    EXPECT_EQ(hd::accessibility(cpu, memory) == hd::accessible::yes, ours != hd::memory::device);
    const auto values = hd::out(q, memory, 100);
    hd::fill(q, values, 7);
    EXPECT_EQ(total(q, hd::in(q, memory, 100)).get(), 700);
    q.wait();
    sycl::free(memory, own);
  }
}

DEVICE_TEST(SyclQueue, OrdersTheProgramsOwnKernels) {
  sycl::queue own{native_of(q).get_device(), sycl::property::queue::in_order{}};
  for (const hd::queue& each : {q, hd::queue::adopt(q.device(), &own)}) {
    hd::array<int> x = array_of(each, counting(100));
    add(each, x, 1);
    each.enqueue_native([data = x.data()](void* stream) {
      static_cast<sycl::queue*>(stream)->parallel_for(100, [=](sycl::id<1> i) { data[i] *= 2; });
    });
    EXPECT_EQ(total(each, x).get(), 10100);
  }
}

DEVICE_TEST(SyclQueue, ThrowsAnAsynchronousErrorOnce) {
  q.enqueue_native([](void* stream) {
    static_cast<sycl::queue*>(stream)->submit([](sycl::handler& commands) {
      commands.host_task([] { throw sycl::exception{sycl::errc::kernel, "late news"}; });
    });
  });
  const hd::error thrown = error_from([&] { q.wait(); });
  EXPECT_EQ(thrown.code(), hd::errc::vendor);
  EXPECT_EQ(thrown.vendor_name(), "sycl::errc::kernel");
  EXPECT_TRUE(mentions(thrown, "late news"));
  EXPECT_EQ(total(q, array_of(q, counting(100, 1))).get(), 5050);
}

}  // namespace

void stamp_from_other_file(const hd::queue& q, hd::view<int> target) { hd::single(q, stamp{target}); }

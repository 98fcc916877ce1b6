// Errors, devices, queues, memory and graphs.
#include <algorithm>
#include <array>
#include <heddle/handles.hpp>
#include <numeric>
#include <random>
#include <set>
#include <thread>

#include "support.hpp"

namespace {

using Runtime = capi_test;
using ints = std::vector<int>;
constexpr std::array all_kinds{HEDDLE_MEMORY_HOST, HEDDLE_MEMORY_PINNED, HEDDLE_MEMORY_DEVICE,
                               HEDDLE_MEMORY_UNIFIED};

TEST_F(Runtime, GetClearsTheLastErrorAndPeekDoesNot) {
  heddle_get_last_error();
  EXPECT_EQ(heddle_queue_wait(nullptr), HEDDLE_STATUS_INVALID_ARGUMENT);
  ok(heddle_queue_wait(q));
  EXPECT_EQ(heddle_peek_last_error(), HEDDLE_STATUS_INVALID_ARGUMENT);
  EXPECT_EQ(heddle_get_last_error(), HEDDLE_STATUS_INVALID_ARGUMENT);
  EXPECT_EQ(heddle_get_last_error(), HEDDLE_STATUS_OK);
  EXPECT_STREQ(heddle_last_error_message(), "heddle: heddle_queue_wait can't take null as `queue`.");
}

TEST_F(Runtime, EachThreadHasItsOwnError) {
  heddle_device none = device;
  EXPECT_EQ(heddle_device_select("threads:9", &none), HEDDLE_STATUS_DEVICE_UNAVAILABLE);
  std::thread{[] {
    EXPECT_EQ(heddle_peek_last_error(), HEDDLE_STATUS_OK);
    EXPECT_STREQ(heddle_last_error_message(), "");
    EXPECT_FAILS(INVALID_ARGUMENT, "`event`", heddle_event_wait(nullptr));
  }}.join();
  EXPECT_FAILS(DEVICE_UNAVAILABLE, "there is no threads:9", heddle_peek_last_error());
  EXPECT_EQ(none, nullptr);
}

TEST_F(Runtime, EveryNumberHasANameAndAText) {
  std::set<std::string> distinct;
  for (heddle_status status = 0; status <= HEDDLE_STATUS_INTERRUPTED; ++status)
    distinct.insert({heddle_status_name(status), heddle_status_text(status)});
  EXPECT_EQ(distinct.size(), 44);
  EXPECT_STREQ(heddle_status_name(HEDDLE_STATUS_OUT_OF_MEMORY), "out_of_memory");
  EXPECT_STREQ(heddle_status_text(HEDDLE_STATUS_OUT_OF_MEMORY), "There isn't enough memory.");
  EXPECT_STREQ(heddle_policy_name(HEDDLE_POLICY_CUDA), "cuda");
  for (const int unknown : {-1, 22, 255, 259, INT32_MIN}) {
    EXPECT_STREQ(heddle_status_name(unknown), "unknown");
    EXPECT_STREQ(heddle_status_text(unknown), "An unknown error occurred.");
    EXPECT_STREQ(heddle_policy_name(unknown), "unknown");
  }
  EXPECT_EQ(heddle_abi_version(), HEDDLE_ABI_VERSION);
  EXPECT_EQ(heddle_version(), heddle::version());
}

TEST_F(Runtime, DevicesAreListedAndDescribed) {
  std::array<heddle_device, 64> listed{};
  const auto count = ask<size_t>(heddle_devices, policy, listed.size(), listed.data());
  EXPECT_EQ(listed.at(ask<int32_t>(heddle_device_get_index, device)), device);
  EXPECT_EQ(ask<size_t>(heddle_devices, policy, 0, nullptr), count);
  EXPECT_EQ(ask<heddle_device>(heddle_device_select, ask<const char*>(heddle_device_get_name, device)),
            device);

  listed = {};
  EXPECT_GE(ask<size_t>(heddle_devices, HEDDLE_POLICY_NONE, 1, listed.data()), 2);
  EXPECT_STREQ(ask<const char*>(heddle_device_get_name, listed[0]), "sequential");
  EXPECT_EQ(listed[1], nullptr);

  const auto info = ask<heddle_device_info>(heddle_device_get_info, device);
  const heddle::device_info expected = heddle::from_handle(device).info();
  EXPECT_EQ(info.name, expected.name);
  EXPECT_EQ(info.architecture, expected.architecture);
  EXPECT_EQ(info.total_memory, expected.total_memory);
  EXPECT_EQ(info.multiprocessors, expected.multiprocessors);
  EXPECT_EQ(info.max_grid_size[1], expected.max_grid_size[1]);

  for (heddle_policy each = HEDDLE_POLICY_SEQUENTIAL; each <= HEDDLE_POLICY_SIM; ++each) {
    int32_t available = -1;
    const std::string reason = ask<const char*>(heddle_backend_available, each, &available);
    EXPECT_EQ(available, ask<size_t>(heddle_devices, each, 0, nullptr) > 0);
    EXPECT_EQ(available, reason.empty());
  }
}

TEST_F(Runtime, WithoutANameAGpuIsChosenThoughThisFileIsPlainCpp) {
  const std::string name = ask<const char*>(heddle_device_get_name, device);
  unsetenv("HEDDLE_DEVICE");
  const auto best =
      ask<heddle_policy>(heddle_device_get_policy, ask<heddle_device>(heddle_device_select, "auto"));
  setenv("HEDDLE_DEVICE", name.c_str(), 1);
  const auto has = [](heddle_policy which) { return ask<size_t>(heddle_devices, which, 0, nullptr) > 0; };
  const heddle_policy expected = has(HEDDLE_POLICY_CUDA)  ? HEDDLE_POLICY_CUDA
                                 : has(HEDDLE_POLICY_HIP) ? HEDDLE_POLICY_HIP
                                                          : HEDDLE_POLICY_THREADS;
  EXPECT_TRUE(best == expected || (best == HEDDLE_POLICY_SYCL && expected == HEDDLE_POLICY_THREADS)) << best;
}

TEST_F(Runtime, QueuesAreSharedWithCpp) {
  heddle_queue shared = own(ask<heddle_queue>(heddle_device_default_queue, device), heddle_queue_release);
  const heddle::queue& same = heddle::default_queue(heddle::from_handle(device));
  EXPECT_TRUE(heddle::from_handle(shared) == same);
  EXPECT_TRUE(ask<int32_t>(heddle_queue_equal, shared, own(heddle::to_handle(same), heddle_queue_release)));
  EXPECT_FALSE(ask<int32_t>(heddle_queue_equal, shared, q));
  EXPECT_EQ(ask<heddle_device>(heddle_queue_get_device, shared), device);
  EXPECT_EQ(ask<void*>(heddle_queue_get_native, q) == nullptr, is_cpu);
  EXPECT_EQ(heddle::to_handle(heddle::device{}), nullptr);
  EXPECT_THROW(heddle::from_handle(heddle_queue{}), heddle::error);
  EXPECT_THROW(heddle::default_queue({}), heddle::error);
}

TEST_F(Runtime, AnEventOrdersTwoQueues) {
  constexpr int count = 100000;
  constexpr int seven = 7;
  int* on_device = new_ints(count);
  int* pinned = new_ints(count, HEDDLE_MEMORY_PINNED);
  heddle_queue other = new_queue(device);
  heddle_event start = own(ask<heddle_event>(heddle_queue_record, q), heddle_event_release);
  ok(heddle_fill_async(q, on_device, count * sizeof(int), &seven, sizeof seven));
  ok(heddle_queue_wait_for(other, own(ask<heddle_event>(heddle_queue_record, q), heddle_event_release)));
  ok(heddle_copy_async(other, on_device, pinned, count * sizeof(int)));
  heddle_event stop = own(ask<heddle_event>(heddle_queue_record, other), heddle_event_release);
  ok(heddle_event_wait(stop));
  EXPECT_TRUE(ask<int32_t>(heddle_event_ready, stop));
  EXPECT_EQ(std::count(pinned, pinned + count, 7), count);
  EXPECT_GE(ask<double>(heddle_event_elapsed_seconds, start, stop), 0);
}

TEST_F(Runtime, AQueueAndAStreamOrderEachOther) {
  if (is_cpu) {
    EXPECT_FAILS(INVALID_ARGUMENT, "no streams", heddle_queue_wait_for_stream(q, nullptr));
    return;
  }
  constexpr size_t count = 1000000;
  heddle_queue other = new_queue(device);
  void* stream = ask<void*>(heddle_queue_get_native, other);
  int* values = new_ints(2 * count);
  const int seven = 7;
  ok(heddle_fill_async(q, values, 4 * count, &seven, 4));
  ok(heddle_queue_hold_stream(q, stream));
  ok(heddle_copy_async(other, values, values + count, 4 * count));
  ok(heddle_queue_wait_for_stream(q, stream));
  EXPECT_TRUE(read(values + count, count) == ints(count, 7));
}

TEST_F(Runtime, RandomCopiesAndFillsMatchAModel) {
  constexpr int count = 3000;
  std::mt19937 random{7};  // NOLINT(bugprone-random-generator-seed)
  std::vector<ints> model(all_kinds.size(), ints(count));
  std::vector<int*> real_ones;
  for (const heddle_memory kind : all_kinds) {
    std::iota(model[kind].begin(), model[kind].end(), kind * count);
    real_ones.push_back(new_ints(count, kind));
    ok(heddle_copy(q, model[kind].data(), real_ones[kind], count * sizeof(int)));
  }
  for (int step = 0; step < 200; ++step) {
    const size_t from = random() % 4, to = random() % 4, length = random() % (count / 40) * 20;
    const size_t source = random() % (count - length + 1), target = random() % (count - length + 1);
    const ints taken(model[from].data() + source, model[from].data() + source + length);
    const size_t period = std::array<size_t, 5>{0, 0, 1, 5, 20}.at(random() % 5);
    if (period == 0) {
      const auto copy = step % 2 == 0 ? heddle_copy : heddle_copy_async;
      ok(copy(q, real_ones[from] + source, real_ones[to] + target, length * sizeof(int)));
    } else if (length > 0) {
      const auto fill = step % 2 == 0 ? heddle_fill : heddle_fill_async;
      ok(fill(q, real_ones[to] + target, length * sizeof(int), taken.data(), period * sizeof(int)));
    }
    for (size_t i = 0; i < length; ++i) model[to][target + i] = taken[period == 0 ? i : i % period];
  }
  for (const heddle_memory kind : all_kinds) EXPECT_EQ(read(real_ones[kind], count), model[kind]);
}

TEST_F(Runtime, BlockingCallsHaveFinishedForEveryQueue) {
  int* first = new_ints(3);
  int* second = new_ints(3);
  const int five = 5;
  ok(heddle_fill(new_queue(device), first, 12, &five, 4));
  ok(heddle_copy(new_queue(device), first, second, 12));
  EXPECT_EQ(read(second, 3), (ints{5, 5, 5}));
}

TEST_F(Runtime, NothingRunsPastTheEndOfABuffer) {
  ints host(11, 1);
  for (const heddle_memory kind : all_kinds) {
    int* ten = new_ints(10, kind);
    const char* words = "past the end of \"numbers\", which has 40 bytes";
    EXPECT_FAILS(OUT_OF_BOUNDS, words, heddle_copy(q, host.data(), ten, 41));
    EXPECT_FAILS(OUT_OF_BOUNDS, words, heddle_copy(q, ten + 9, host.data(), 8));
    EXPECT_FAILS(OUT_OF_BOUNDS, words, heddle_copy_async(q, ten, ten + 10, 1));
    EXPECT_FAILS(OUT_OF_BOUNDS, words, heddle_fill(q, ten + 1, 40, host.data(), 4));
    EXPECT_FAILS(OUT_OF_BOUNDS, words, heddle_fill_async(q, ten, 44, host.data(), 4));
    EXPECT_FAILS(OUT_OF_BOUNDS, words, heddle_prefetch(q, ten, 44, device));
    EXPECT_FAILS(OUT_OF_BOUNDS, "larger than any", heddle_copy(q, ten, host.data(), SIZE_MAX));
    ok(heddle_copy(q, host.data(), ten + 10, 0));
  }
}

TEST_F(Runtime, BadCopiesAndFillsSayWhy) {
  ints host(10);
  int* ten = new_ints(10);
  EXPECT_FAILS(INVALID_ARGUMENT, "source is the caller's own", heddle_copy_async(q, host.data(), ten, 40));
  EXPECT_FAILS(INVALID_ARGUMENT, "destination is the caller's own",
               heddle_copy_async(q, ten, host.data(), 40));
  EXPECT_FAILS(INVALID_ARGUMENT, "the caller's own", heddle_fill_async(q, host.data(), 40, "x", 1));
  EXPECT_FAILS(INVALID_ARGUMENT, "3 bytes doesn't fill 40", heddle_fill(q, ten, 40, "abc", 3));
  EXPECT_FAILS(INVALID_ARGUMENT, "`pattern_size`", heddle_fill(q, ten, 40, "", 0));
  ok(heddle_copy(q, nullptr, nullptr, 0));
  if (is_cpu) return;
  EXPECT_FAILS(NOT_ACCESSIBLE, "pattern is device memory", heddle_fill(q, host.data(), 40, ten, 4));
  heddle_queue cpu = new_queue(ask<heddle_device>(heddle_device_select, "threads"));
  EXPECT_FAILS(NOT_ACCESSIBLE, "threads can't fill \"numbers\"", heddle_fill(cpu, ten, 40, "x", 1));
}

TEST_F(Runtime, SizesThatWrapAreRefused) {
  heddle_buffer buffer = nullptr;
  for (const auto& [count, size] :
       {std::array<size_t, 2>{SIZE_MAX - 3, 1}, {(1UL << 61U) + 1, 8}, {2, SIZE_MAX}}) {
    EXPECT_FAILS(OUT_OF_MEMORY, "than any machine holds",
                 heddle_buffer_create(q, count, size, HEDDLE_MEMORY_DEVICE, nullptr, &buffer));
  }
  EXPECT_EQ(new_ints(0), nullptr);
  EXPECT_EQ(ask<size_t>(heddle_buffer_get_size, new_buffer(1001)), 4004);
}

TEST_F(Runtime, PointersAreKnown) {
  for (const heddle_memory kind : all_kinds) {
    int* inside = new_ints(10, kind) + 3;
    const auto found = ask<heddle_pointer_attributes>(heddle_pointer_info, inside);
    EXPECT_EQ(found.device, device);
    EXPECT_EQ(found.kind, kind);
    EXPECT_EQ(found.host_alias, kind == HEDDLE_MEMORY_DEVICE && !is_cpu ? nullptr : inside);
  }
  EXPECT_EQ(ask<heddle_pointer_attributes>(heddle_pointer_info, &policy).device, nullptr);
  auto* cpu = ask<heddle_device>(heddle_device_select, "sequential");
  EXPECT_EQ(ask<heddle_accessible>(heddle_accessibility, cpu, new_ints(1)),
            is_cpu ? HEDDLE_ACCESSIBLE_YES : HEDDLE_ACCESSIBLE_NO);
  EXPECT_EQ(ask<heddle_accessible>(heddle_accessibility, device, nullptr), HEDDLE_ACCESSIBLE_YES);
}

TEST_F(Runtime, AGraphRunsOnlyWhenLaunched) {
  int* values = new_ints(4);
  ok(heddle_copy(q, ints{1, 2, 3, 4}.data(), values, 16));
  auto shift = [&] { return heddle_copy_async(q, values + 1, values, 12); };
  heddle_graph graph =
      own(ask<heddle_graph>(heddle_capture, q, call_body<decltype(shift)>, &shift), heddle_graph_release);
  EXPECT_EQ(read(values, 4), (ints{1, 2, 3, 4}));
  ok(heddle_graph_launch(graph, q));
  ok(heddle_graph_launch(graph, q));
  EXPECT_EQ(read(values, 4), (ints{3, 4, 4, 4}));
}

TEST_F(Runtime, ABodysStatusAbandonsTheCapture) {
  int* values = new_ints(2);
  heddle_graph graph = nullptr;
  std::function<heddle_status()> body = [&] { return heddle_copy(q, values, values + 1, 4); };
  const auto capture = [&] { return heddle_capture(q, call_body<decltype(body)>, &body, &graph); };
  EXPECT_FAILS(CAPTURING, "can't wait for a copy", capture());
  body = [] { return HEDDLE_STATUS_CAPTURING; };
  EXPECT_FAILS(CAPTURING, "returned status 11", capture());
  body = [] { return -1000; };
  EXPECT_TRUE(failed(capture(), -1000, "returned status -1000"));
  body = []() -> heddle_status { throw 1; };  // NOLINT(bugprone-std-exception-baseclass)
  EXPECT_FAILS(UNKNOWN, "unknown", capture());
  EXPECT_EQ(graph, nullptr);
}

TEST_F(Runtime, ALoopRunsUntilItsConditionOrItsLimit) {
  int* flags = new_ints(5);
  auto shift = [&] { return heddle_copy_async(q, flags + 1, flags, 16); };
  for (const auto& [limit, rounds] : {std::array{100, 4}, {3, 3}, {0, 0}}) {
    ok(heddle_copy(q, ints{1, 1, 1, 1, 0}.data(), flags, 20));
    EXPECT_EQ(ask<int64_t>(heddle_repeat_while, q, flags, limit, call_body<decltype(shift)>, &shift), rounds);
  }
  ok(heddle_repeat_while(q, flags, 2, call_body<decltype(shift)>, &shift, nullptr));
  EXPECT_EQ(read(flags, 5), (ints{1, 1, 0, 0, 0}));
}

TEST_F(Runtime, AnyThreadReleasesInAnyOrder) {
  const auto in_use = [&] {
    ok(heddle_device_wait(device));
    return ask<heddle_pool_statistics>(heddle_statistics, device, HEDDLE_MEMORY_DEVICE).in_use;
  };
  const size_t before = in_use();
  std::array order{0, 1, 2, 3, 4};
  do {
    auto* queue = ask<heddle_queue>(heddle_queue_create, device, HEDDLE_PRIORITY_HIGH);
    auto* buffer = ask<heddle_buffer>(heddle_buffer_create, queue, 1000, 1, HEDDLE_MEMORY_DEVICE, nullptr);
    auto fill = [&] {
      return heddle_fill_async(queue, ask<void*>(heddle_buffer_get_data, buffer), 1000, "x", 1);
    };
    auto* graph = ask<heddle_graph>(heddle_capture, queue, call_body<decltype(fill)>, &fill);
    ok(heddle_graph_launch(graph, queue));
    auto* event = ask<heddle_event>(heddle_queue_record, queue);
    const heddle_number one = integer(1), many = integer(100);
    auto* tensor = ask<heddle_tensor>(heddle_tensor_arange, queue, &one, &many, &one, HEDDLE_DTYPE_NONE);
    ok(heddle_tensor_evaluate(tensor));
    const std::array<std::function<heddle_status()>, 5> releases{
        [&] { return heddle_queue_release(queue); }, [&] { return heddle_buffer_release(buffer); },
        [&] { return heddle_graph_release(graph); }, [&] { return heddle_tensor_release(tensor); },
        [&] { return heddle_event_wait(event) + heddle_event_release(event); }};
    for (const int k : order) std::thread{[&] { EXPECT_EQ(releases.at(k)(), HEDDLE_STATUS_OK); }}.join();
  } while (std::ranges::next_permutation(order).found);
  EXPECT_EQ(in_use(), before);
}

}  // namespace

// Eight threads, what they share, and how they hand things to each other.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <functional>
#include <heddle/handles.hpp>
#include <heddle/heddle.hpp>
#include <heddle/runtime_kernel.hpp>
#include <heddle/tensor.hpp>
#include <mutex>
#include <random>
#include <utility>

#include "stress.hpp"

namespace ts = hd::tensors;

inline constexpr int thread_count = 8;
/// The length of the shared arrays and tensors.
inline constexpr int width = 1000;
/// A stronger order would hide races from ThreadSanitizer.
inline constexpr auto relaxed = std::memory_order_relaxed;

inline hd::tensor ramp_tensor(const hd::queue& q, int base, int n) {
  return ts::arange(q, base, base + n, 1, hd::dtype::int32);
}

struct worker;
/// The rest of a job, for another thread to do. Destroying it releases what it captured.
using parcel = std::function<void(worker&)>;

/// Each `_count` is of the times that some thread has added one to every element of the data above it.
struct commons {
  explicit commons(const hd::device& on) : device{on} {
    hd::fill(queues[0], ones, 1);
    hd::fill(queues[0], by_kernel, 0);
    hd::fill(queues[0], by_graph, 0);
    queues[0].wait();
  }

  hd::device device;
  std::array<hd::queue, 2> queues{hd::queue{device}, hd::default_queue(device)};
  // Nothing compiles these ahead, so the threads race to.
  hd::runtime_kernel ramp{"ramp", "int base, int* y", "HEDDLE_CHECK(base >= 0); y[i] = base + int(i);"};
  hd::runtime_kernel add{"add", "const int* x, int* y", "y[i] += x[i];"};
  hd::array<int> ones{queues[0], width};
  /// One on each shared queue, never written.
  std::array<hd::tensor, 2> ramps{ramp_tensor(queues[0], 0, width), ramp_tensor(queues[1], 0, width)};
  /// A row for each thread.
  hd::tensor rows = ts::full(queues[1], {thread_count, width}, 0, hd::dtype::int32);

  hd::array<int> by_kernel{queues[0], width};
  std::atomic<int> kernel_count{0};

  hd::array<int> by_graph{queues[0], width};
  std::atomic<int> graph_count{0};
  std::once_flag captured;
  hd::graph add_ones;

  hd::tensor by_tensor = ts::full(queues[0], {width}, 0, hd::dtype::int32);
  std::atomic<int> tensor_count{0};

  /// Adopted memory whose deleter hasn't been called.
  std::atomic<int> adopted{0};

  struct mailbox {
    std::mutex mutex;
    std::deque<parcel> parcels;
  };
  std::array<mailbox, thread_count> mail;
};

struct worker {
  int below(int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); }
  /// Mostly short, and now and then long enough for several threads or blocks.
  int any_length() { return 1 + below(below(16) == 0 ? 100'000 : 2000); }
  hd::queue any_queue() { return below(2) == 0 ? own : all.queues.at(below(2)); }

  void send(parcel rest) {
    auto& [mutex, parcels] = all.mail.at((id + 1 + below(thread_count - 1)) % thread_count);
    const std::scoped_lock lock{mutex};
    parcels.push_back(std::move(rest));
  }

  void open_mail() {
    std::deque<parcel> arrived;
    {
      const std::scoped_lock lock{all.mail.at(id).mutex};
      arrived.swap(all.mail.at(id).parcels);
    }
    for (; !arrived.empty(); arrived.pop_front()) arrived.front()(*this);
  }

  commons& all;
  int id;
  std::minstd_rand random;
  hd::queue own{all.device};
};

// Every call is thread-safe: jobs that eight threads do in random order, each of which checks its results.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <memory_resource>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

#include "crew.hpp"

namespace {

/// Element `i` of `n` must be `base + step * i`.
void check(const std::vector<int>& found, int n, int base, int step, int line = __builtin_LINE()) {
  require_equal(std::ssize(found), n, line);
  for (const int each : found) require_equal(each, std::exchange(base, base + step), line);
}

std::vector<int> read(const hd::tensor& x) {
  std::vector<int> values(x.size());
  copy_to(x, values.data(), values.size() * sizeof(int));
  return values;
}

std::vector<int> ramp_vector(int base, int n) {
  std::vector<int> values(n);
  std::iota(values.begin(), values.end(), base);
  return values;
}

using shared_array = std::shared_ptr<hd::array<int>>;

shared_array ramp_array(worker& me, const hd::queue& q, int base, int n) {
  constexpr std::array kinds{hd::memory::device, hd::memory::device, hd::memory::pinned, hd::memory::unified};
  auto made = std::make_shared<hd::array<int>>(q, n, hd::array_options{.kind = kinds.at(me.below(4))});
  me.all.ramp.launch(q, n, {base, *made});
  return made;
}

// ---- Queues, events, pools and copies ----

void hand_over_array(worker& me, const hd::queue& q, int base, int n) {
  shared_array x = ramp_array(me, q, base, n);
  const hd::event filled = q.record();
  me.send([=, x = std::move(x)](worker& you) mutable {
    const hd::queue next = you.any_queue();
    you.below(2) == 0 && filled.ready() ? filled.wait() : next.wait_for(filled);
    const hd::array<int> twin = x->clone(next);
    x.reset();  // The copy may not have run yet.
    check(hd::to_vector(next, twin), n, base, 1);
  });
}

/// If the pool reused this memory too early, other jobs would find wrong values.
void free_while_queued(worker& me, const hd::queue& q, int base, int n) {
  const shared_array x = ramp_array(me, q, base, n);
  const hd::queue next = me.any_queue();
  next.wait_for(q.record());
  for (int k = 0; k < 4; ++k) hd::fill(next, *x, -1);
}

void copy_around(worker& me, const hd::queue& q, int base, int n) {
  if (me.below(32) == 0) n += 600'000;  // This goes through the staging buffers.
  const std::vector<int> values = ramp_vector(base, n);
  hd::array<int> x{q, n};
  hd::array<int> pinned{q, n, {.kind = hd::memory::pinned}};
  hd::copy(q, values, x);
  hd::copy_async(q, x, pinned);
  x.resize(q, 2 * n);
  q.record().wait();
  require(std::ranges::equal(pinned.span(), values), "the pinned copy differs");
  require(hd::to_vector(q, hd::in(q, x).sub(hd::box{n})) == values, "the resized array differs");
}

void lend_host_data(worker& me, const hd::queue& q, int base, int n) {
  const std::vector<int> x = ramp_vector(0, n);
  std::vector<int> y = ramp_vector(base, n);
  me.all.add.pipeline(q, n, {x, y});
  check(y, n, base, 2);
  {
    hd::mirror lent{q, y, hd::access::inout};
    me.all.ramp.launch(q, n, {base, lent});
  }
  check(y, n, base, 1);
}

void use_whole_device(worker& me, const hd::queue& q, int base, int n) {
  const hd::device& device = me.all.device;
  const shared_array x = ramp_array(me, q, base, n);
  const std::pmr::vector<int> held(n, base, hd::memory_resource(device, hd::memory::pinned));
  if (me.below(4) == 0) hd::trim(device);
  const hd::pool_statistics pool = hd::statistics(device, hd::memory::pinned);
  require(pool.in_use >= n * sizeof(int) && pool.peak >= pool.in_use, "the statistics are impossible");
  require(hd::pointer_info(x->data()).kind == x->kind(), "a pointer has another kind than its array");
  device.wait();
  check(hd::to_vector(me.own, *x), n, base, 1);
  require_equal(std::ranges::count(held, base), n);
}

/// Another thread ends the old queue, perhaps with work still on it.
void replace_queue(worker& me, const hd::queue& /*q*/, int base, int n) {
  const shared_array x = ramp_array(me, me.own, base, n);
  const hd::event filled = me.own.record();
  me.send([old = me.own](worker&) {});
  me.own =
      hd::queue{me.all.device, {.priority = me.below(2) == 0 ? hd::priority::high : hd::priority::normal}};
  // The pool takes another path for a queue whose stream it has given out.
  if (me.below(4) == 0) static_cast<void>(me.own.native());
  me.own.wait_for(filled);
  check(hd::to_vector(me.own, *x), n, base, 1);
}

void add_on_shared_queue(worker& me, const hd::queue& /*q*/, int /*base*/, int /*n*/) {
  me.all.add.launch(me.all.queues[0], width, {me.all.ones, me.all.by_kernel});
  me.all.kernel_count.fetch_add(1, relaxed);
}

// ---- Graphs ----

/// Other threads go on giving the queue work while it captures, and none of that may be recorded.
void hand_over_graph(worker& me, const hd::queue& q, int base, int n) {
  const shared_array sum = ramp_array(me, q, 0, n);
  const hd::graph add_ramp = hd::capture(q, [&] {
    const shared_array temporary = ramp_array(me, q, base, n);
    me.all.add.launch(q, n, {*temporary, *sum});
  });
  add_ramp.launch(q);
  me.send([=](worker& you) {
    const hd::queue next = you.any_queue();
    add_ramp.launch(next);
    check(hd::to_vector(next, *sum), n, 2 * base, 3);
  });
}

/// One graph's launches never overlap, so no addition is lost.
void launch_shared_graph(worker& me, const hd::queue& q, int /*base*/, int /*n*/) {
  commons& all = me.all;
  std::call_once(all.captured, [&] {
    all.add_ones = hd::capture(q, [&] { all.add.launch(q, width, {all.ones, all.by_graph}); });
  });
  (me.below(4) == 0 ? hd::capture(q, [&] { all.add_ones.launch(q); }) : all.add_ones).launch(q);
  all.graph_count.fetch_add(1, relaxed);
}

void repeat_on_tensor(worker& /*me*/, const hd::queue& q, int base, int n) {
  const hd::tensor x = ramp_tensor(q, base, n);
  const hd::scalar<bool> again{q, true};
  require_equal(hd::repeat_while(q, again, 3, [&] { x += 2; }).get(), 3);
  check(read(x), n, base + 6, 1);
}

// ---- Tensors ----

/// Two threads get one waiting step, while a third overwrites its input.
void hand_over_steps(worker& me, const hd::queue& q, int base, int n) {
  const hd::tensor x = ramp_tensor(q, base, n);
  const hd::tensor waiting = x * 3 + 1;
  me.send([=](worker&) { check(read(waiting - 1), n, 3 * base, 3); });
  me.send([=](worker& you) { check(read(clone(you.any_queue(), waiting)), n, 3 * base + 1, 3); });
  me.send([dropped = waiting + x](worker&) {});
  x *= 2;
  check(read(x), n, 2 * base, 2);
}

/// A step sees each write to its queue's tensor whole or not at all, and in order.
void write_shared_tensor(worker& me, const hd::queue& /*q*/, int /*base*/, int /*n*/) {
  const hd::tensor before = me.all.by_tensor * 1;
  me.all.by_tensor += 1;
  me.all.tensor_count.fetch_add(1, relaxed);
  me.send([rise = me.all.by_tensor - before](worker&) {
    const std::vector<int> found = read(rise);
    require(found[0] >= 1, "a waiting step has missed a write, or seen a later one");
    check(found, width, found[0], 0);
  });
}

void write_own_row(worker& me, const hd::queue& q, int base, int /*n*/) {
  const hd::tensor row = index(me.all.rows, {me.id});
  assign(flip(row), ramp_tensor(q, base, width));
  row += 1;
  check(read(index(permute_dims(me.all.rows), {ts::slice{.step = -1}, me.id})), width, base + 1, 1);
}

/// Threads take the same two queues in both orders.
void mix_queues(worker& me, const hd::queue& q, int base, int /*n*/) {
  const int first = me.below(2);
  const hd::tensor& a = me.all.ramps.at(first);
  const hd::tensor& b = me.all.ramps.at(1 - first);
  const hd::tensor sum = a + b + base;
  me.all.add.launch(q, width, {b, sum});
  check(read(sum), width, base, 3);
  check(read(concat(std::array{a, b + width})), 2 * width, 0, 1);
}

void lend_and_adopt(worker& me, const hd::queue& q, int base, int n) {
  const hd::tensor x = ramp_tensor(q, 0, n);
  const hd::tensor earlier = x + 1;
  const ts::loan lent = lend(x);
  hd::array<int> same = ts::as_array<int>(q, lent);
  me.all.ramp.launch(q, n, {base, same});
  me.all.adopted.fetch_add(1, relaxed);
  const hd::tensor alias =
      ts::adopt(q, lent.elements, [lent, &all = me.all] { all.adopted.fetch_sub(1, relaxed); });
  me.send([=](worker&) { check(read(alias + earlier), n, base + 1, 2); });
}

void run_algorithms(worker& me, const hd::queue& q, int base, int n) {
  n = 1 + n % 2000;
  const hd::tensor x = ramp_tensor(q, base, n);
  check(read(sort(flip(x))), n, base, 1);
  check(read(cumulative_sum(ts::full(q, {n}, 2, hd::dtype::int32), 0, hd::dtype::int32)), n, 2, 2);
  check(read(index(x, {x > base})), n - 1, base + 1, 1);
  require_equal(item(sum(x)).as<std::int64_t>(), hd::index_t{n} * base + n * (n - 1) / 2);
  const int side = 20 + me.below(20);
  const hd::tensor square = reshape(ts::arange(q, 0, side * side, 1, hd::dtype::float32), {side, side});
  const hd::tensor product = matmul(square, ts::eye(q, side, side, 0, hd::dtype::float32) * 2);
  check(read(astype(product, hd::dtype::int32)), side * side, 0, 2);
}

// ---- C handles, and errors ----

void ok(heddle_status status, int line = __builtin_LINE()) {
  require(status == HEDDLE_STATUS_OK, heddle_last_error_message(), line);
}

void hand_over_handles(worker& me, const hd::queue& q, int base, int n) {
  const std::size_t bytes = n * sizeof(int);
  heddle_queue queue = hd::to_handle(q);
  heddle_tensor x = hd::to_handle(ramp_tensor(q, base, n));
  const std::array operands{heddle_operand{x, {}}, heddle_operand{x, {}}};
  heddle_tensor doubled = nullptr;
  heddle_buffer buffer = nullptr;
  heddle_event filled = nullptr;
  void* data = nullptr;
  ok(heddle_tensor_apply(HEDDLE_OP_ADD, operands.data(), 2, &doubled));
  ok(heddle_buffer_create(queue, n, sizeof(int), HEDDLE_MEMORY_DEVICE, "handed over", &buffer));
  ok(heddle_buffer_get_data(buffer, &data));
  ok(heddle_fill_async(queue, data, bytes, &base, sizeof base));
  ok(heddle_queue_record(queue, &filled));
  me.send([=](worker&) { ok(heddle_tensor_release(x)); });
  me.send([=](worker&) {
    std::vector<int> found(n);
    ok(heddle_event_wait(filled));
    ok(heddle_event_release(filled));
    ok(heddle_copy(queue, data, found.data(), bytes));
    ok(heddle_queue_release(queue));
    ok(heddle_buffer_release(buffer));
    check(found, n, base, 0);
    ok(heddle_tensor_copy_to(doubled, found.data(), bytes));
    ok(heddle_tensor_release(doubled));
    check(found, n, 2 * base, 2);
  });
}

/// An error reaches its own thread, once.
void fail_alone(worker& me, const hd::queue& q, int base, int n) {
  heddle_device absent = nullptr;
  const std::string name = "absent" + std::to_string(base);
  require(heddle_device_select(name.c_str(), &absent) != HEDDLE_STATUS_OK, "an unknown name gave a device");
  check(hd::to_vector(q, *ramp_array(me, q, base, n)), n, base, 1);
  require(std::string{heddle_last_error_message()}.find(name) != std::string::npos, "another's message");
  require(heddle_get_last_error() != HEDDLE_STATUS_OK, "the status is lost");
}

struct job {
  const char* name;
  void (*run)(worker& me, const hd::queue& q, int base, int n);
};

#define JOB(name) \
  job { #name, name }
constexpr std::array jobs{JOB(hand_over_array),     JOB(free_while_queued), JOB(copy_around),
                          JOB(lend_host_data),      JOB(use_whole_device),  JOB(replace_queue),
                          JOB(add_on_shared_queue), JOB(hand_over_graph),   JOB(launch_shared_graph),
                          JOB(repeat_on_tensor),    JOB(hand_over_steps),   JOB(write_shared_tensor),
                          JOB(write_own_row),       JOB(mix_queues),        JOB(lend_and_adopt),
                          JOB(run_algorithms),      JOB(hand_over_handles), JOB(fail_alone)};
#undef JOB

/// Returns how many jobs it did.
std::size_t work(worker& me, std::chrono::steady_clock::time_point end) {
  std::size_t done = 0;
  const char* doing = "";
  try {
    for (auto order = jobs; done == 0 || std::chrono::steady_clock::now() < end; done += order.size()) {
      std::ranges::shuffle(order, me.random);
      for (const job& each : order) {
        doing = each.name;
        each.run(me, me.any_queue(), me.below(1'000'000), me.any_length());
        doing = "another thread's parcel";
        me.open_mail();
      }
    }
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "Thread %d failed in %s: %s\n", me.id, doing, failure.what());
    std::_Exit(1);
  }
  return done;
}

std::size_t run_crew(const hd::device& device, double seconds) {
  const auto end =
      std::chrono::steady_clock::now() + std::chrono::milliseconds{static_cast<long long>(seconds * 1000)};
  commons all{device};
  std::vector<worker> crew;
  crew.reserve(thread_count);
  std::atomic<std::size_t> done{0};
  {
    std::vector<std::jthread> threads;
    threads.reserve(thread_count);
    for (int id = 0; id < thread_count; ++id) {
      crew.push_back({.all = all, .id = id, .random = std::minstd_rand(id + 1U)});
      threads.emplace_back([&done, end, &me = crew.back()] { done.fetch_add(work(me, end), relaxed); });
    }
  }
  for (worker& each : crew) each.open_mail();
  device.wait();
  check(hd::to_vector(all.queues[0], all.by_kernel), width, all.kernel_count, 0);
  check(hd::to_vector(all.queues[0], all.by_graph), width, all.graph_count, 0);
  check(read(all.by_tensor), width, all.tensor_count, 0);
  require_equal(all.adopted, 0);
  return done;
}

}  // namespace

void run_threads(const hd::device& device, double seconds) {
  const std::size_t done = run_crew(device, seconds);
  hd::trim(device);
  for (const auto kind : {hd::memory::host, hd::memory::pinned, hd::memory::device, hd::memory::unified}) {
    const hd::pool_statistics left = hd::statistics(device, kind);
    require(left.in_use == 0 && left.cached == 0,
            std::to_string(left.in_use) + " bytes of " + std::string{to_string(kind)} +
                " memory are in use, and " + std::to_string(left.cached) + " cached");
  }
  std::printf("%s: %d threads did %zu jobs\n", std::string{device.name()}.c_str(), thread_count, done);
}

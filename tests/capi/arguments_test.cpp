// Every function is given a call that works, and then each pointer, count and enumeration value goes wrong.
#include <bit>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <set>
#include <utility>

#include "support.hpp"

namespace {

/// An argument of any type, as its bits, and the values in its place that must be refused.
struct argument {
  // NOLINTBEGIN(google-explicit-constructor)
  argument(const void* pointer) : good{std::bit_cast<int64_t>(pointer)}, bad{0} {}
  argument(heddle_body body) : good{std::bit_cast<int64_t>(body)}, bad{0} {}
  argument(int value) : good{value} {}
  argument(double value) : good{std::bit_cast<int64_t>(value)} {}
  // NOLINTEND(google-explicit-constructor)

  int64_t good;
  std::vector<int64_t> bad;
  bool is_new_handle = false;
};

argument with_bad(argument plain, std::vector<int64_t> bad) {
  plain.bad = std::move(bad);
  return plain;
}
argument one_of(int value) { return with_bad(value, {-1, 100, 256 + value, INT32_MAX}); }
argument count(int value) { return with_bad(value, {-2, INT32_MIN}); }
argument optional(const void* pointer) { return with_bad(pointer, {}); }

template <class T>
T from_bits(int64_t bits) {
  T value;
  std::memcpy(static_cast<void*>(&value), &bits, sizeof value);  // NOLINT(bugprone-sizeof-expression)
  return value;
}

template <class... T>
std::function<heddle_status(const int64_t*)> erased(heddle_status (*function)(T...)) {
  return [function](const int64_t* bits) {
    return [&]<size_t... K>(std::index_sequence<K...>) {
      return function(from_bits<T>(bits[K])...);
    }(std::index_sequence_for<T...>{});
  };
}

class arguments_test : public capi_test {
 protected:
  void check(const std::string& name, const std::function<heddle_status(const int64_t*)>& call,
             const std::vector<argument>& arguments) {
    checked.insert(name);
    std::vector<int64_t> bits;
    bits.reserve(arguments.size());
    for (const argument& each : arguments) bits.push_back(each.good);
    for (size_t k = 0; k < arguments.size(); ++k) {
      for (const int64_t bad : arguments[k].bad) {
        bits[k] = bad;
        handle = this;
        EXPECT_FAILS(INVALID_ARGUMENT, "", call(bits.data())) << name << ", argument " << k << " as " << bad;
        const bool gives_handle = arguments.back().is_new_handle && k + 1 < arguments.size();
        EXPECT_EQ(handle == nullptr, gives_handle) << name;
      }
      bits[k] = arguments[k].good;
    }
    const heddle_status status = call(bits.data());
    // Neither kernels from text nor whole CUDA kernels run on every device.
    if (status == HEDDLE_STATUS_UNSUPPORTED && name.starts_with("heddle_kernel_")) return;
    EXPECT_EQ(status, HEDDLE_STATUS_OK) << name << ": " << heddle_last_error_message();
  }

  void check_runtime();
  void check_memory();
  void check_tensors();
  void check_kernels();

  std::set<std::string> checked;
  void* handle = nullptr;
  const argument new_handle = [this] {
    argument slot{static_cast<void*>(&handle)};
    slot.is_new_handle = true;
    return slot;
  }();
  /// Room for any other result.
  int64_t out[32]{};
};

#define CHECK(function, ...) check("heddle_" #function, erased(heddle_##function), {__VA_ARGS__})
#define CHECK_NEW(kind, function, ...)      \
  CHECK(function, __VA_ARGS__, new_handle); \
  CHECK(kind##_release, handle)
#define CHECK_TENSOR(function, ...) CHECK_NEW(tensor, tensor_##function, __VA_ARGS__)

void arguments_test::check_runtime() {
  CHECK(backend_available, with_bad(1, {0, -1, 7}), out, out + 1);
  CHECK(tools, count(1), out, out + 1);
  CHECK(devices, one_of(1), count(1), out, out + 1);
  CHECK(device_select, optional("sim"), new_handle);
  CHECK(device_get_name, device, out);
  CHECK(device_get_policy, device, out);
  CHECK(device_get_index, device, out);
  CHECK(device_get_info, device, out);
  CHECK(device_wait, device);
  CHECK_NEW(queue, device_default_queue, device);
  CHECK_NEW(queue, queue_create, device, one_of(1));
  CHECK_NEW(queue, queue_adopt, device, optional(ask<void*>(heddle_queue_get_native, q)));
  CHECK(queue_get_device, q, new_handle);
  CHECK(queue_get_native, q, out);
  CHECK(queue_equal, q, q, out);
  CHECK(queue_wait, q);
  CHECK_NEW(event, queue_record, q);
  heddle_event event = own(ask<heddle_event>(heddle_queue_record, q), heddle_event_release);
  CHECK(queue_wait_for, q, event);
  heddle_queue streamed = is_cpu ? new_queue(ask<heddle_device>(heddle_device_select, "sim")) : q;
  const argument stream = optional(ask<void*>(heddle_queue_get_native, streamed));
  CHECK(queue_wait_for_stream, streamed, stream);
  CHECK(queue_wait_for_all_streams, q);
  CHECK(queue_is_body_input, q, optional(q), out);
  CHECK(queue_hold_stream, streamed, stream);
  CHECK(event_ready, event, out);
  CHECK(event_wait, event);
  CHECK(event_elapsed_seconds, event, event, out);
}

void arguments_test::check_memory() {
  CHECK_NEW(buffer, buffer_create, q, 4, with_bad(4, {0}), one_of(2), optional("name"));
  CHECK(buffer_get_data, new_buffer(1), out);
  CHECK(buffer_get_size, new_buffer(1), out);
  int* data = new_ints(2);
  CHECK(fill, q, data, 8, "", 1);
  CHECK(fill_async, q, data, 8, "", 1);
  CHECK(copy, q, data, data + 1, 4);
  CHECK(copy_async, q, data, data + 1, 4);
  CHECK(prefetch, q, data, 8, device);
  CHECK(advise, q, data, 8, one_of(1));
  CHECK(pointer_info, optional(data), out);
  CHECK(accessibility, device, optional(data), out);
  CHECK(statistics, device, one_of(2), out);
  CHECK(trim, device);
  auto clear = [&] { return heddle_fill_async(q, data, 8, "", 1); };
  const heddle_body body = call_body<decltype(clear)>;
  CHECK_NEW(graph, capture, q, body, optional(&clear));
  CHECK(graph_launch, own(ask<heddle_graph>(heddle_capture, q, body, &clear), heddle_graph_release), q);
  CHECK(repeat_while, q, data, count(1), body, optional(&clear), optional(out));
}

void arguments_test::check_tensors() {
  const int64_t ones[] = {1, 1}, axes[] = {1, 0};
  const heddle_number zero = integer(0), one = integer(1);
  const argument type = one_of(HEDDLE_DTYPE_FLOAT32);
  heddle_tensor at = matrix(1, {0});
  heddle_tensor x = made(heddle_tensor_astype, at, HEDDLE_DTYPE_FLOAT32);
  heddle_tensor flat = made(heddle_tensor_reshape, at, ones, 1);
  const heddle_layout layout{new_ints(1), HEDDLE_DTYPE_INT32, 0, {}, {}, 0, 0};
  const heddle_operand operand{x, {}};
  const heddle_subscript subscript{};
  const std::string path = testing::TempDir() + "heddle_arguments_" + std::to_string(getpid()) + ".npy";
  CHECK(result_type, type, type, out);
  CHECK_TENSOR(empty, q, ones, count(2), type);
  CHECK_TENSOR(full, q, ones, count(2), &one, type);
  CHECK_TENSOR(arange, q, &zero, &one, &one, type);
  CHECK_TENSOR(linspace, q, 0.0, 1.0, count(2), 1, type);
  CHECK_TENSOR(eye, q, count(2), count(2), 0, type);
  CHECK_TENSOR(random_unseeded, q, ones, count(2), one_of(1), &zero, &one, type);
  CHECK_TENSOR(random, q, ones, count(2), one_of(1), &zero, &one, 7, type);
  CHECK_TENSOR(copy_from, q, &layout);
  CHECK_TENSOR(adopt, q, &layout, 0, 0);
  CHECK(tensor_save, x, path.c_str());
  CHECK_TENSOR(load, q, path.c_str());
  std::remove(path.c_str());
  CHECK_TENSOR(retain, x);
  CHECK(tensor_get_info, x, out);
  CHECK_NEW(queue, tensor_get_queue, x);
  CHECK(tensor_evaluate, x);
  CHECK(tensor_copy_to, x, out, 4);
  CHECK(tensor_item, x, out);
  CHECK_TENSOR(clone, x, q);
  CHECK_NEW(loan, tensor_lend, x, out);
  CHECK_TENSOR(apply, one_of(0), &operand, with_bad(1, {-1, 0, 4}));
  CHECK(tensor_apply_into, one_of(0), &operand, with_bad(1, {-1, 0, 4}), x);
  CHECK_TENSOR(astype, x, type);
  CHECK_TENSOR(reduce, one_of(0), x, axes, count(2), 0, type, 0.0);
  CHECK_TENSOR(cumulative_sum, x, 0, type, 0);
  CHECK_TENSOR(sort, x, 0, 0);
  CHECK_TENSOR(argsort, x, 0, 0);
  CHECK_TENSOR(matmul, x, x);
  CHECK_TENSOR(softmax, x, 0);
  CHECK_TENSOR(index, x, &subscript, count(1));
  CHECK(tensor_assign, x, &subscript, count(1), &operand);
  CHECK_TENSOR(reshape, x, ones, count(2));
  CHECK_TENSOR(permute_dims, x, axes, count(2));
  CHECK_TENSOR(broadcast_to, x, ones, count(2));
  CHECK_TENSOR(expand_dims, x, 0);
  CHECK_TENSOR(squeeze, x, axes, count(2));
  CHECK_TENSOR(flip, x, axes, count(2));
  CHECK_TENSOR(concat, static_cast<void*>(&x), count(1), 0);
  CHECK_TENSOR(stack, static_cast<void*>(&x), count(1), 0);
  CHECK_TENSOR(take, x, flat, 0);
  CHECK_TENSOR(take_along_axis, x, at, 0);
  CHECK_TENSOR(nonzero, x);
  const heddle_operand once{nullptr, one};
  const argument unwanted = optional(nullptr);
  CHECK_TENSOR(cumulative_prod, x, 0, type, 0);
  CHECK_TENSOR(diff, x, 0, count(1));
  CHECK_TENSOR(tensordot, x, x, axes, axes, count(2));
  CHECK_TENSOR(vecdot, x, x, 0);
  CHECK_TENSOR(moveaxis, x, axes, axes, count(2));
  CHECK_TENSOR(roll, x, 1, 0);
  CHECK_TENSOR(repeat, x, &once, 0);
  CHECK_TENSOR(tile, x, ones, count(2));
  CHECK_TENSOR(tril, x, 0);
  CHECK_TENSOR(triu, x, 0);
  CHECK_TENSOR(searchsorted, flat, x, 0);
  CHECK_TENSOR(isin, x, flat);
  CHECK_TENSOR(unique, x, unwanted, unwanted, unwanted);
  CHECK(tensor_add_at, x, &subscript, count(1), &once);
  CHECK_TENSOR(bincount, flat, unwanted, count(1));
  CHECK_TENSOR(histogram, x, made(heddle_tensor_linspace, q, 0.0, 1.0, 2, 1, 0), optional(x), 1);
}

void arguments_test::check_kernels() {
  int host = 0;
  const heddle_argument on_host{HEDDLE_ARGUMENT_KIND_POINTER, HEDDLE_DTYPE_INT32, &host, 4};
  const heddle_argument on_device{HEDDLE_ARGUMENT_KIND_POINTER, HEDDLE_DTYPE_INT32, new_ints(1), 4};
  const heddle_argument in_place[] = {on_host, on_host};
  const heddle_grid grid{{1, 1, 1}, {1, 1, 1}, 0};
  const char* source = "__global__ void set(int* x) { *x = 1; }";
  CHECK(op_pipeline, one_of(0), q, count(1), in_place, count(2));
  CHECK_NEW(kernel, kernel_create, "set", "int* x", "x[i] = 1;", optional(""));
  CHECK_NEW(kernel, kernel_create_cuda, "set", source);
  heddle_kernel loop =
      own(ask<heddle_kernel>(heddle_kernel_create, "set", "int* x", "x[i] = 1;", ""), heddle_kernel_release);
  heddle_kernel whole =
      own(ask<heddle_kernel>(heddle_kernel_create_cuda, "set", source), heddle_kernel_release);
  CHECK(kernel_get_parameters, loop, 1, out + 1, out);
  CHECK(kernel_compile, loop, device);
  CHECK(kernel_launch, loop, q, count(1), &on_device, count(1));
  const heddle_box range{2, {0, -1}, {1, 0}};
  heddle_kernel term = own(ask<heddle_kernel>(heddle_kernel_create, "term", "int* x", "return x[i];", ""),
                           heddle_kernel_release);
  heddle_kernel in_teams = own(
      ask<heddle_kernel>(heddle_kernel_create, "in_teams", "int* x", "team.single([=] { x[i] = 1; });", ""),
      heddle_kernel_release);
  CHECK_NEW(kernel, kernel_unchecked, loop);
  CHECK(kernel_launch_box, loop, q, &range, &on_device, count(1));
  CHECK(kernel_launch_teams, in_teams, q, &range, count(0), count(0), &on_device, count(1));
  CHECK_NEW(tensor, kernel_reduce, term, q, &range, one_of(0), one_of(0), &on_device, count(1));
  heddle_kernel deposit =
      own(ask<heddle_kernel>(heddle_kernel_create, "deposit", "hd::view<int> x", "x[0] += 1;", ""),
          heddle_kernel_release);
  CHECK(kernel_scatter_sum, deposit, q, &range, 1.0, &on_device, count(1));
  CHECK(kernel_pipeline, loop, q, count(1), &on_host, count(1));
  CHECK(kernel_launch_grid, whole, q, &grid, &on_device, count(1));
}

using Arguments = arguments_test;

TEST_F(Arguments, EveryFunctionRefusesEachBadOne) {
  check_runtime();
  check_memory();
  check_tensors();
  check_kernels();

  std::ifstream header{HEDDLE_HEADER};
  const std::string start = "HEDDLE_C_API heddle_status ";
  for (std::string line; std::getline(header, line);) {
    if (!line.starts_with(start) || line.ends_with("(void);")) continue;
    const std::string name = line.substr(start.size(), line.find('(') - start.size());
    EXPECT_EQ(checked.erase(name), 1) << name << " has no line in this test";
  }
  EXPECT_TRUE(checked.empty());
}

}  // namespace

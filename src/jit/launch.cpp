// From checked arguments to a task.
#include <cstdint>
#include <cstring>
#include <new>

#include "heddle/detail/indexing.hpp"
#include "heddle/detail/task.hpp"
#include "heddle/view.hpp"
#include "jit/kernel.hpp"

namespace heddle::detail::jit {
namespace {

/// Below this many indices a card has threads to spare, so each takes one.
constexpr index_t large_loop = index_t{1} << 19;

/// A closure is this, and then the arguments. A pointer goes as a view of its bytes: by it the pool learns
/// which block the launch uses, and `sim` which bytes, and whether it may write them.
struct header {
  /// The complement of the code's address, since `sim` closes off whatever host memory a closure points to.
  std::uintptr_t hidden;
  indices_to_run range;
  grid shape;

  const compiled_kernel& code() const { return *reinterpret_cast<const compiled_kernel*>(~hidden); }
};

using pointer_slot = view<std::byte>;

/// Calls `visit(k, offset)` for each argument, and returns the closure's size.
template <class Visit>
std::size_t for_each_slot(const compiled_kernel& code, const Visit& visit) {
  std::size_t end = sizeof(header);
  for (std::size_t k = 0; k < code.parameters.size(); ++k) {
    const type_facts& own = code.parameters[k];
    // At least a word, so that the pointers within a struct are found too.
    const std::size_t alignment =
        own.is_pointer != 0 || own.alignment < sizeof(void*) ? sizeof(void*) : own.alignment;
    const std::size_t offset = (end + alignment - 1) & ~(alignment - 1);
    visit(k, offset);
    end = offset + (own.is_pointer != 0 ? sizeof(pointer_slot) : own.size);
  }
  return (end + sizeof(void*) - 1) & ~(sizeof(void*) - 1);
}

class closure {
 public:
  closure(const compiled_kernel& code, const indices_to_run& range, const grid& shape,
          argument_span arguments)
      : size_{for_each_slot(code, [](std::size_t, std::size_t) {})} {
    std::memset(bytes_, 0, size_);  // Padding could hold an old pointer.
    new (bytes_) header{~reinterpret_cast<std::uintptr_t>(&code), range, shape};
    for_each_slot(code, [&](std::size_t k, std::size_t offset) {
      put(code.parameters[k], arguments[k], bytes_ + offset);
    });
  }

  task_info info(const definition& text, source_location where) const {
    return {.closure = bytes_, .closure_size = size_, .name = text.name, .where = where};
  }

 private:
  static void put(const type_facts& parameter, const erased_argument& given, std::byte* slot) {
    auto* data = static_cast<std::byte*>(const_cast<void*>(given.data));
    const box<1> bounds{static_cast<index_t>(given.bytes)};
    if (parameter.is_pointer == 0) {
      std::memcpy(slot, data != nullptr ? data : given.small, given.bytes);
    } else if (given.bytes == erased_argument::unknown_size) {
      std::memcpy(slot, &data, sizeof data);
    } else if (parameter.is_const != 0) {
      new (slot) view<const std::byte>{trusted{}, data, bounds, 1};
    } else {
      new (slot) pointer_slot{trusted{}, data, bounds, 1};
    }
  }

  static constexpr std::size_t most_padding = closure_alignment;

  alignas(closure_alignment) std::byte
      bytes_[sizeof(header) + most_argument_bytes + most_parameters * (sizeof(pointer_slot) + most_padding)];
  std::size_t size_;
};

/// The address of each argument, with room before them for a GPU loop's own.
class unpacked {
 public:
  static constexpr std::size_t room = 5;

  explicit unpacked(const void* bytes) : head{*static_cast<const header*>(bytes)} {
    const compiled_kernel& code = head.code();
    for_each_slot(code, [&](std::size_t k, std::size_t offset) {
      void* slot = static_cast<std::byte*>(const_cast<void*>(bytes)) + offset;
      addresses()[k] = slot;
      if (head.range.first == 0 || code.parameters[k].is_pointer == 0) return;
      // A piece of a pipeline holds only its own elements, and the body indexes the whole array.
      std::memcpy(&shifted_[k], slot, sizeof(void*));
      shifted_[k] -= static_cast<std::uintptr_t>(head.range.first) * code.parameters[k].size;
      addresses()[k] = &shifted_[k];
    });
  }

  void** addresses() { return addresses_ + room; }

  const header& head;

 private:
  void* addresses_[room + most_parameters];
  std::uintptr_t shifted_[most_parameters];
};

void run_on_host(const void* bytes, index_t first, index_t last, const host_context& /*context*/) {
  unpacked arguments{bytes};
  const indices_to_run& range = arguments.head.range;
  arguments.head.code().on_host->run(range.first + first, range.first + last, range.n, arguments.addresses());
}

int start_loop(const void* bytes, const native_context& context) {
  unpacked arguments{bytes};
  const compiled_kernel& code = arguments.head.code();
  auto [first, count, n] = arguments.head.range;
  index_t last = 0;
  int steps = count < large_loop ? 1 : loop_batch;
  kernel_context checks = context.kernel;
  void* const own[unpacked::room] = {&first, &last, &n, &steps, &checks};
  const std::size_t used = code.has_checks ? unpacked::room : unpacked::room - 1;
  void** all = arguments.addresses() - used;
  std::memcpy(all, own, used * sizeof(void*));

  // Some cards count a grid's threads in 32 bits.
  constexpr index_t most = index_t{0x7fffffff} / loop_block * loop_block * loop_batch;
  for (; count > 0; count -= last - first, first = last) {
    last = first + lesser(count, most);
    const auto blocks = static_cast<unsigned>(divide_up(last - first, index_t{loop_block} * steps));
    const int status = launch(*code.on_gpu, {{blocks, 1, 1}, {loop_block, 1, 1}, 0}, all, context);
    if (status != 0) return status;
  }
  return 0;
}

int start_grid(const void* bytes, const native_context& context) {
  unpacked arguments{bytes};
  return launch(*arguments.head.code().on_gpu, arguments.head.shape, arguments.addresses(), context);
}

}  // namespace

void submit_loop(const queue& q, const definition& text, const compiled_kernel& code,
                 const indices_to_run& range, argument_span arguments, source_location where) {
  if (range.count == 0) return;
  const closure packed{code, range, {}, arguments};
  if (code.on_gpu != nullptr)
    return submit(q, native_task{.info = packed.info(text, where), .launch = start_loop});
  submit(q, host_task{.info = packed.info(text, where),
                      .run = run_on_host,
                      .count = range.count,
                      .alignment = 64,
                      .cost = &code.cost});
}

void submit_grid(const queue& q, const definition& text, const compiled_kernel& code, const grid& shape,
                 argument_span arguments, source_location where) {
  if (shape.blocks[0] == 0 || shape.blocks[1] == 0 || shape.blocks[2] == 0) return;
  const closure packed{code, {}, shape, arguments};
  submit(q, native_task{.info = packed.info(text, where), .launch = start_grid});
}

}  // namespace heddle::detail::jit

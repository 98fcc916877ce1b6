// The one kernel that runs every program on a device that can't compile one.
#include "heddle/array.hpp"
#include "heddle/for_each.hpp"
#include "tensor/element.hpp"
#include "tensor/kernels/table.hpp"
#include "tensor/program.hpp"
#include "tensor/rules.hpp"
#include "tensor/with_type.hpp"

namespace heddle::detail::fusion {
namespace {

using element::reinterpret;
using tensors::dtype;

/// An element. Integers are extended to 64 bits, and computed so, which keeps the kernel small.
using word = element::u64;

template <class T>
word word_of(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<word>(value);  // NOLINT(bugprone-signed-char-misuse)
  } else {
    return reinterpret<word>(value);
  }
}

/// From the low bytes.
word extend(word bits, dtype type) {
  return with_type(type, [&]<class T>(T /*tag*/) { return word_of(reinterpret<T>(bits)); });
}

template <class F>
word with_value(word bits, dtype type, const F& f) {
  if (type == dtype::float64) return f(reinterpret<double>(bits));
  if (type == dtype::float32) return f(reinterpret<float>(bits));
  return is_signed(type) ? f(static_cast<element::i64>(bits)) : f(bits);
}

template <class Step, class T>
word compute_step(word a, word b, word c) {
  if constexpr (element::computes_in<Step::kind, T>) {
    using first = std::conditional_t<Step::kind == element::rule::choice, word, T>;
    return word_of(Step::on(reinterpret<first>(a), reinterpret<T>(b), reinterpret<T>(c)));
  } else {
    return 0;
  }
}

word compute(tensors::op operation, dtype type, word a, word b, word c) {
  return with_value(a, type, [&]<class T>(T /*tag*/) -> word {
    switch (operation) {
#define HEDDLE_CASE(name, ...) \
  case tensors::op::name:      \
    return compute_step<element::name##_step, T>(a, b, c);
      HEDDLE_DETAIL_TENSOR_OPS(HEDDLE_CASE)
#undef HEDDLE_CASE
    }
    return 0;
  });
}

word convert(word bits, dtype from, dtype to) {
  if (from == dtype::float16) {
    bits = word_of(static_cast<float>(reinterpret<float16>(bits)));
    from = dtype::float32;
  }
  return with_value(bits, from, [&](auto value) -> word {
    if (to == dtype::boolean) return element::truth(value);
    return with_type(to, [&]<class T>(T /*tag*/) { return word_of(element::convert<T>(value)); });
  });
}

/// Only these four, so that the kernel holds `compute` once.
word combine(const program& work, word a, word b) {
  return extend(with_value(a, work.type(),
                           [&]<class T>(T /*tag*/) {
                             switch (work.order.combine) {
                               case tensors::op::add:
                                 return compute_step<element::add_step, T>(a, b, a);
                               case tensors::op::multiply:
                                 return compute_step<element::multiply_step, T>(a, b, a);
                               case tensors::op::minimum:
                                 return compute_step<element::minimum_step, T>(a, b, a);
                               default:
                                 return compute_step<element::maximum_step, T>(a, b, a);
                             }
                           }),
                work.type());
}

word load(const std::byte* data, index_t offset, dtype type) {
  return with_type(type,
                   [&]<class T>(T /*tag*/) { return word_of(reinterpret_cast<const T*>(data)[offset]); });
}

void store(std::byte* data, index_t offset, dtype type, word bits) {
  with_type(type, [&]<class T>(T /*tag*/) { reinterpret_cast<T*>(data)[offset] = reinterpret<T>(bits); });
}

/// An index is a position, or in a reduction a lane of a chunk. A second run then folds each chunk's lanes.
struct interpreter {
  const program* stored;
  word* lanes;
  bool folds;

  static index_t offset_of(const program& work, int slot, index_t position) {
    index_t offset = 0;
    for (int d = work.rank - 1; d > 0; position /= work.extents[d--]) {
      offset += position % work.extents[d] * work.accesses[slot].strides[d];
    }
    return offset + position * work.accesses[slot].strides[0];
  }

  static void evaluate(const program& work, index_t position, word* values) {
    for (int s = 0; s < work.step_count; ++s) {
      const step each = work.steps[s];
      const auto input = [&](int k) { return values[each.inputs[k]]; };
      word result = 0;
      if (each.does <= action::gather) {
        const index_t offset = each.does == action::gather ? static_cast<index_t>(input(0))
                                                           : offset_of(work, each.slot, position);
        result =
            each.does == action::position ? offset : load(work.accesses[each.slot].data, offset, each.type);
      } else if (each.does == action::compute) {
        result = compute(static_cast<tensors::op>(each.slot), each.from, input(0), input(1), input(2));
      } else if (each.does == action::convert) {
        result = convert(input(0), each.from, each.type);
      } else {
        result = each.does == action::constant ? work.constants[each.slot] : input(0);
      }
      values[s] = extend(result, each.type);
    }
  }

  void fold(const program& work, index_t unit) const {
    word* own = lanes + unit * work.order.lanes;
    for (int half = work.order.lanes / 2; half > 0; half /= 2) {
      for (int l = 0; l < half; ++l) own[l] = combine(work, own[l], own[l + half]);
    }
    store(work.accesses[0].data, unit, work.type(), own[0]);
  }

  void operator()(index_t i) const {
    const program& work = *stored;
    const reduction_order& order = work.order;
    if (folds) return fold(work, i);
    const bool reduces = order.lanes > 0;
    const index_t stride = reduces ? order.lanes : 1;
    const index_t unit = i / stride;
    const index_t first = reduces ? unit / order.outputs * order.rows * stride + i % stride : i;
    const index_t last = reduces ? lesser(first + order.rows * stride, order.length) : i + 1;
    word values[most_steps];
    word total = extend(order.identity, work.type());
    for (index_t k = first; k < last; k += stride) {
      evaluate(work, reduces ? order.position(unit % order.outputs, k) : k, values);
      total = reduces ? combine(work, total, values[work.value]) : values[work.value];
    }
    if (stride > 1) {
      lanes[i] = total;
      return;
    }
    const index_t offset = reduces           ? i
                           : work.offset < 0 ? offset_of(work, 0, i)
                                             : static_cast<index_t>(values[work.offset]);
    if (offset != nowhere) store(work.accesses[0].data, offset, work.type(), total);
  }
};

/// A CPU would run a group's work-items in one vector, and so take every branch of every step for each.
/// There, a group is one work-item with a run of indices.
struct interpreter_launch {
  interpreter kernel;
  index_t count;
  index_t run = 1;

  void operator()(native::plane at) const {
    const index_t end = lesser((at.columns + 1) * run, count);
    for (index_t i = at.columns * run; i < end; ++i) kernel(i);
  }

  void start(const native_context& context) const {
    const bool on_cpu = native::on_cpu(context);
    const index_t length = on_cpu ? divide_up(count, 1024) : 1;
    native::launch(interpreter_launch{kernel, count, length}, {1, divide_up(count, length)},
                   {1, on_cpu ? 1 : 64}, context);
  }
};

/// Part of a program, on its way to the device. The whole is larger than a kernel's arguments may be. Since
/// it holds the program's pointers, the pool sees what the queue uses.
struct upload {
  static constexpr std::size_t size = 112;

  word* to;
  word words[size];

  void operator()(index_t i) const { to[i] = words[i]; }
};

}  // namespace

void interpret_program(const queue& q, const program& work) {
  constexpr index_t words = sizeof work / sizeof(word);
  array<word> stored{q, words, {.name = "tensor program"}, {}};
  for (index_t done = 0; done < words; done += upload::size) {
    upload part{stored.data() + done, {}};
    const index_t count = lesser(upload::size, words - done);
    std::memcpy(part.words, reinterpret_cast<const word*>(&work) + done, count * sizeof(word));
    heddle::for_each(q, count, part, {.name = "tensor program"}, {});
  }

  const reduction_order& order = work.order;
  const index_t units = order.outputs * order.chunks;
  array<word> lanes{q, order.lanes > 1 ? units * order.lanes : 0, {.name = "tensor lanes"}, {}};
  const auto launch = [&](index_t count, bool folds) {
    const interpreter kernel{reinterpret_cast<const program*>(stored.data()), lanes.data(), folds};
    native::submit_closure(q, interpreter_launch{kernel, count}, 0, {.name = "tensor interpreter"}, {});
  };
  launch(order.lanes > 0 ? units * order.lanes : work.size, false);
  if (order.lanes > 1) launch(units, true);
}

}  // namespace heddle::detail::fusion

// The one kernel that runs every program on a device that can't compile one.
#include <algorithm>

#include "heddle/array.hpp"
#include "heddle/atomic.hpp"
#include "heddle/for_each.hpp"
#include "tensor/element.hpp"
#include "tensor/kernels/table.hpp"
#include "tensor/locate.hpp"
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
  if (working_type(from) != from) {
    bits = word_of(from == dtype::float16 ? static_cast<float>(reinterpret<float16>(bits))
                                          : static_cast<float>(reinterpret<bfloat16>(bits)));
    from = dtype::float32;
  }
  return with_value(bits, from, [&](auto value) -> word {
    if (to == dtype::boolean) return element::truth(value);
    return with_type(to, [&]<class T>(T /*tag*/) { return word_of(element::convert<T>(value)); });
  });
}

/// Only these four, so that the kernel holds `compute` once.
word combine(const step& fold, word a, word b) {
  return extend(with_value(a, fold.type,
                           [&]<class T>(T /*tag*/) {
                             switch (fold.operation()) {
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
                fold.type);
}

word load(const std::byte* data, index_t offset, dtype type) {
  return with_type(type,
                   [&]<class T>(T /*tag*/) { return word_of(reinterpret_cast<const T*>(data)[offset]); });
}

void store(std::byte* data, index_t offset, dtype type, word bits) {
  with_type(type, [&]<class T>(T /*tag*/) { reinterpret_cast<T*>(data)[offset] = reinterpret<T>(bits); });
}

template <class T>
void accumulate(scattering how, std::byte* data, index_t offset, word value) {
  const atomic_ref cell{reinterpret_cast<T*>(data)[offset]};
  if (how == scattering::add) {
    cell.fetch_add(static_cast<T>(value));
  } else {
    cell.fetch_max(static_cast<T>(value));
  }
}

/// What one launch does. Each fold takes launches of its own, before those that store the outputs.
enum class phase : std::uint8_t { fill_lanes, fold_lanes, take_chunks, store_rows, store_elements };

/// A unit is a chunk of a row. An index is a lane of a unit, a unit or a position, as the phase needs.
struct interpreter {
  const program* stored;
  word* lanes;
  /// The result of each fold, for each unit.
  word* totals;
  phase does;
  int fold;

  static index_t offset_of(const program& work, int slot, index_t position) {
    index_t offset = 0;
    for (int d = work.rank - 1; d > 0; position /= work.extents[d--]) {
      offset += position % work.extents[d] * work.accesses[slot].strides[d];
    }
    return offset + position * work.accesses[slot].strides[0];
  }

  /// Those of a fold step.
  word* totals_of(const program& work, int s) const {
    index_t earlier = 0;
    for (int k = 0; k < s; ++k) earlier += work.steps[k].does == action::fold ? 1 : 0;
    return totals + earlier * work.order.rows * work.order.chunks;
  }

  static word locate(word index, word length) {
    const index_t found = element::located(static_cast<index_t>(index), static_cast<index_t>(length));
    if (found == nowhere) {
      index_failed<1>(nullptr, {static_cast<index_t>(index)}, box{static_cast<index_t>(length)}, {});
    }
    return static_cast<word>(found);
  }

  void evaluate(const program& work, int count, index_t position, index_t unit, word* values) const {
    for (int s = 0; s < count; ++s) {
      const step each = work.steps[s];
      const auto input = [&](int k) { return values[each.inputs[k]]; };
      word result = 0;
      if (each.is_addressed() || each.does == action::gather) {
        const index_t offset = each.does == action::gather ? static_cast<index_t>(input(0))
                                                           : offset_of(work, each.slot, position);
        result =
            each.does == action::position ? offset : load(work.accesses[each.slot].data, offset, each.type);
      } else if (each.does == action::compute) {
        result = compute(each.operation(), each.from, input(0), input(1), input(2));
      } else if (each.does == action::convert) {
        result = convert(input(0), each.from, each.type);
      } else if (each.does == action::locate) {
        result = locate(input(0), input(1));
      } else if (each.does == action::fold) {
        result = totals_of(work, s)[unit];
      } else {
        result = each.does == action::constant ? work.constants[each.slot] : input(0);
      }
      values[s] = extend(result, each.type);
    }
  }

  void fold_lanes(const program& work, index_t unit) const {
    word* own = lanes + unit * work.order.lanes;
    for (int half = work.order.lanes / 2; half > 0; half /= 2) {
      for (int l = 0; l < half; ++l) own[l] = combine(work.steps[fold], own[l], own[l + half]);
    }
    totals_of(work, fold)[unit] = own[0];
  }

  void store_outputs(const program& work, index_t position, index_t ahead, const word* values) const {
    for (int k = 0; k < work.output_count; ++k) {
      const output each = work.outputs[k];
      if (each.per_row != (does == phase::store_rows)) continue;
      const dtype type = work.steps[each.value].type;
      std::byte* data = work.accesses[each.slot].data;
      const bool scatters = work.scatters != scattering::none;
      const index_t offset =
          scatters ? static_cast<index_t>(values[work.offset]) : offset_of(work, each.slot, position) + ahead;
      if (scatters && offset < 0) return;
      if (!work.accumulates()) {
        store(data, offset, type, values[each.value]);
      } else if (size_of(type) == 4) {
        accumulate<std::int32_t>(work.scatters, data, offset, values[each.value]);
      } else {
        accumulate<std::int64_t>(work.scatters, data, offset, values[each.value]);
      }
    }
  }

  void operator()(index_t i) const {
    const program& work = *stored;
    const reduction_order& order = work.order;
    if (does == phase::fold_lanes) return fold_lanes(work, i);
    const bool stores = does == phase::store_rows || does == phase::store_elements;
    const index_t stride = stores ? 1 : order.lanes;
    const index_t unit = does == phase::store_elements ? i / order.length : i / stride;
    const index_t first = does == phase::store_elements
                              ? i % order.length
                              : unit / order.rows * order.chunk_length() + i % stride;
    const index_t last = stores                       ? first + 1
                         : does == phase::take_chunks ? order.chunks
                                                      : lesser(first + order.chunk_length(), order.length);
    const step folding = work.steps[fold];
    word values[most_steps];
    word total = stores ? 0 : extend(work.constants[work.steps[folding.inputs[1]].slot], folding.type);
    for (index_t k = first; k < last; k += stride) {
      const index_t position = unit % order.rows * order.length + k;
      if (does != phase::take_chunks) evaluate(work, stores ? work.step_count : fold, position, unit, values);
      if (stores) return store_outputs(work, position, unit - unit % order.rows, values);
      total = combine(folding, total,
                      does == phase::take_chunks ? totals_of(work, fold)[k] : values[folding.inputs[0]]);
    }
    lanes[i] = total;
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
  const index_t units = order.rows * order.chunks;
  const index_t folds = std::ranges::count(work.all_steps(), action::fold, &step::does);
  array<word> lanes{q, units * order.lanes, {.name = "tensor lanes"}, {}};
  array<word> totals{q, units * folds, {.name = "tensor totals"}, {}};
  const auto launch = [&](phase does, int fold, index_t count) {
    const interpreter kernel{reinterpret_cast<const program*>(stored.data()), lanes.data(), totals.data(),
                             does, fold};
    native::submit_closure(q, interpreter_launch{kernel, count}, 0, {.name = "tensor interpreter"}, {});
  };
  for (int s = 0; s < work.step_count; ++s) {
    if (work.steps[s].does != action::fold) continue;
    launch(phase::fill_lanes, s, units * order.lanes);
    launch(phase::fold_lanes, s, units);
    if (!order.combines_chunks()) continue;
    launch(phase::take_chunks, s, order.lanes);
    launch(phase::fold_lanes, s, 1);
  }
  const auto row_outputs = std::ranges::count(work.all_outputs(), true, &output::per_row);
  if (row_outputs > 0) launch(phase::store_rows, 0, order.combines_chunks() ? 1 : units);
  if (row_outputs < work.output_count) launch(phase::store_elements, 0, work.size);
}

}  // namespace heddle::detail::fusion

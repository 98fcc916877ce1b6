// Kernels from text.
#include "kernels.hpp"

#include <algorithm>
#include <deque>
#include <vector>

#include "values.hpp"

namespace heddle::python {
namespace {

using nb::handle;

/// From triples of a kind, a type, and a tensor or an object with a buffer.
class arguments {
 public:
  explicit arguments(const nb::list& given) {
    for (const handle each : given) {
      heddle_argument& added = values.emplace_back();
      added.kind = from_python<heddle_argument_kind>(each[0]);
      added.dtype = from_python<heddle_dtype>(each[1]);
      if (added.kind == HEDDLE_ARGUMENT_KIND_TENSOR) {
        added.data = tensor_of(each[2]);
      } else {
        const buffer& held = buffers_.emplace_back(each[2], PyBUF_SIMPLE);
        added.data = held.buf;
        added.bytes = held.len;
      }
    }
  }

  std::vector<heddle_argument> values;

 private:
  std::deque<buffer> buffers_;
};

template <class Extent>
void launch(c_function<heddle_kernel, heddle_queue, Extent, const heddle_argument*, std::size_t> function,
            handle kernel, handle queue, std::type_identity_t<Extent> extent, const nb::list& given) {
  const arguments all{given};
  call(function, from_python<heddle_kernel>(kernel), from_python<heddle_queue>(queue), extent,
       all.values.data(), all.values.size());
}

/// The queue of the first tensor among the values.
nb::object first_queue(handle values) {
  for (const handle each : values) {
    if (is_tensor(each)) return to_python(result_of(heddle_tensor_get_queue, tensor_of(each)));
  }
  return nb::none();
}

}  // namespace

heddle_box indices_of(handle given) {
  // Making these names at each launch would take longer than all the rest.
  static const handle start = PyUnicode_InternFromString("start");
  static const handle stop = PyUnicode_InternFromString("stop");
  static const handle step = PyUnicode_InternFromString("step");
  heddle_box made{};
  const auto add = [&](handle axis) {
    const int d = made.rank++;
    if (d >= std::ssize(made.lower))
      fail(HEDDLE_STATUS_INVALID_ARGUMENT, "a loop has one to four dimensions");
    if (!PyRange_Check(axis.ptr())) {
      made.upper[d] = integer_of(axis);
      return;
    }
    if (integer_of(axis.attr(step)) != 1) {
      fail(HEDDLE_STATUS_INVALID_ARGUMENT,
           "a loop's range has no step: multiply the index, or pass a view such as x[::2]");
    }
    made.lower[d] = integer_of(axis.attr(start));
    made.upper[d] = std::max(made.lower[d], integer_of(axis.attr(stop)));
  };
  if (PyTuple_Check(given.ptr()) || PyList_Check(given.ptr())) {
    for (const handle axis : given) add(axis);
  } else if (is_tensor(given) && info_of(tensor_of(given)).rank > 0) {
    refuse(given, "the loop's count, shape or ranges before the kernel's arguments");
  } else {
    add(given);
  }
  if (made.rank == 0) fail(HEDDLE_STATUS_INVALID_ARGUMENT, "a loop has one to four dimensions");
  return made;
}

void define_kernels(nb::module_& module) {
  define_translated(module);
  define(module, "first_queue", first_queue);
  define_query(module, "kernel_create", heddle_kernel_create);
  define_query(module, "kernel_create_cuda", heddle_kernel_create_cuda);
  define_query(module, "kernel_unchecked", heddle_kernel_unchecked);
  define_action(module, "kernel_compile", heddle_kernel_compile);
  define(module, "kernel_parameters", [](handle kernel) {
    nb::list all;
    for (const heddle_parameter& each :
         list_of(heddle_kernel_get_parameters, from_python<heddle_kernel>(kernel))) {
      all.append(
          nb::make_tuple(each.name, each.declaration, each.dtype, each.is_pointer != 0, each.is_const != 0));
    }
    return all;
  });
  define(module, "kernel_launch_box", [](handle kernel, handle queue, handle indices, const nb::list& given) {
    const heddle_box range = indices_of(indices);
    launch(heddle_kernel_launch_box, kernel, queue, &range, given);
  });
  define(module, "kernel_launch_teams",
         [](handle kernel, handle queue, handle indices, handle block_size, handle scratch_bytes,
            const nb::list& given) {
           const heddle_box range = indices_of(indices);
           const arguments all{given};
           call(heddle_kernel_launch_teams, from_python<heddle_kernel>(kernel),
                from_python<heddle_queue>(queue), &range, from_python<std::int32_t>(block_size),
                from_python<std::size_t>(scratch_bytes), all.values.data(), all.values.size());
         });
  define(module, "kernel_reduce",
         [](handle kernel, handle queue, handle indices, heddle_reduction how, heddle_dtype dtype,
            const nb::list& given) {
           const heddle_box range = indices_of(indices);
           const arguments all{given};
           return to_value(result_of(heddle_kernel_reduce, from_python<heddle_kernel>(kernel),
                                     from_python<heddle_queue>(queue), &range, how, dtype, all.values.data(),
                                     all.values.size()));
         });
  define(module, "kernel_pipeline", [](handle kernel, handle queue, handle n, const nb::list& given) {
    launch(heddle_kernel_pipeline, kernel, queue, integer_of(n), given);
  });
  define(module, "kernel_launch_grid",
         [](handle kernel, handle queue, handle blocks, handle threads, handle shared_bytes,
            const nb::list& given) {
           heddle_grid grid{};
           for (int axis = 0; axis < 3; ++axis) {
             grid.blocks[axis] = integer_of(blocks[axis]);
             grid.threads[axis] = from_python<std::int32_t>(threads[axis]);
           }
           grid.shared_bytes = from_python<std::size_t>(shared_bytes);
           launch(heddle_kernel_launch_grid, kernel, queue, &grid, given);
         });
}

}  // namespace heddle::python

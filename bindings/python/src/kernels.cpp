// Kernels from text, and the launches of translated ones.
#include <algorithm>
#include <cstring>
#include <deque>
#include <string>
#include <string_view>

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

/// What a translation depends on: the class of each value, or a tensor's type and rank.
nb::bytes signature_of(handle values) {
  std::string made;
  for (const handle each : values) {
    auto word = reinterpret_cast<std::uintptr_t>(Py_TYPE(each.ptr()));
    if (is_tensor(each)) {
      heddle_tensor_info info{};
      finish(briefly(heddle_tensor_get_info, tensor_of(each), &info));
      word = static_cast<std::uintptr_t>(info.dtype) << 4U | static_cast<std::uintptr_t>(info.rank);
    }
    made.append(reinterpret_cast<const char*>(&word), sizeof word);
  }
  return nb::bytes{made.data(), made.size()};
}

/// The queue of the first tensor among the values, or else among the others.
nb::object first_queue(handle values, handle others) {
  for (const handle list : {values, others}) {
    for (const handle each : list) {
      if (is_tensor(each)) return to_python(result_of(heddle_tensor_get_queue, tensor_of(each)));
    }
  }
  return nb::none();
}

/// A count, a range, or a tuple or list of those.
heddle_range indices_of(handle given) {
  heddle_range made{};
  const auto add = [&](handle axis) {
    const int d = made.rank++;
    if (d >= std::ssize(made.lower))
      fail(HEDDLE_STATUS_INVALID_ARGUMENT, "a loop has one to four dimensions");
    if (!PyRange_Check(axis.ptr())) {
      made.upper[d] = integer_of(axis);
      return;
    }
    if (integer_of(axis.attr("step")) != 1) {
      fail(HEDDLE_STATUS_INVALID_ARGUMENT,
           "a loop's range has no step: multiply the index, or pass a view such as x[::2]");
    }
    made.lower[d] = integer_of(axis.attr("start"));
    made.upper[d] = std::max(made.lower[d], integer_of(axis.attr("stop")));
  };
  if (PyTuple_Check(given.ptr()) || PyList_Check(given.ptr())) {
    for (const handle axis : given) add(axis);
  } else {
    add(given);
  }
  if (made.rank == 0) fail(HEDDLE_STATUS_INVALID_ARGUMENT, "a loop has one to four dimensions");
  return made;
}

/// The numbers and tensors of a translated kernel, which have the signature that it was translated for.
class plain_arguments {
 public:
  /// `types` has the dtype of each number.
  plain_arguments(const nb::list& given, const nb::bytes& types) : numbers_(given.size()) {
    values.reserve(given.size());
    for (const handle each : given) {
      const auto type =
          static_cast<heddle_dtype>(static_cast<const unsigned char*>(types.data())[values.size()]);
      std::int64_t& room = numbers_[values.size()];
      if (is_tensor(each)) {
        values.push_back({HEDDLE_ARGUMENT_KIND_TENSOR, HEDDLE_DTYPE_NONE, tensor_of(each), 0});
        continue;
      }
      values.push_back({HEDDLE_ARGUMENT_KIND_VALUE, type, &room, heddle_dtype_size(type)});
      if (PyFloat_Check(each.ptr())) {
        const double real = PyFloat_AS_DOUBLE(each.ptr());
        std::memcpy(&room, &real, sizeof real);
      } else if (PyLong_Check(each.ptr())) {
        room = integer_of(each);
      } else {
        std::memcpy(&room, buffer{each, PyBUF_SIMPLE}.buf, values.back().bytes);
      }
    }
  }

  std::vector<heddle_argument> values;

 private:
  std::vector<std::int64_t> numbers_;
};

/// `how` is the kind of launch, and `option` its reduction, scratch bytes or largest term.
nb::object run_translated(handle kernel, handle queue, const char* how, handle option, handle indices,
                          const nb::list& given, const nb::bytes& types) {
  const heddle_range range = indices_of(indices);
  const plain_arguments all{given, types};
  const auto text = from_python<heddle_kernel>(kernel);
  const auto on = from_python<heddle_queue>(queue);
  const std::string_view kind{how};
  if (kind == "reduce") {
    return to_python(result_of(heddle_kernel_reduce, text, on, &range, from_python<heddle_reduction>(option),
                               HEDDLE_DTYPE_NONE, all.values.data(), all.values.size()));
  }
  if (kind == "for_each") {
    call(heddle_kernel_launch_range, text, on, &range, all.values.data(), all.values.size());
  } else if (kind == "scatter_sum") {
    call(heddle_kernel_scatter_sum, text, on, &range, real_of(option), all.values.data(), all.values.size());
  } else {
    call(heddle_kernel_launch_teams, text, on, &range, 0, from_python<std::size_t>(option), all.values.data(),
         all.values.size());
  }
  return nb::none();
}

}  // namespace

void define_kernels(nb::module_& module) {
  define(module, "signature_of", signature_of);
  define(module, "first_queue", first_queue);
  define(module, "run_translated", run_translated);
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
  define(module, "kernel_launch", [](handle kernel, handle queue, handle n, const nb::list& given) {
    launch(heddle_kernel_launch, kernel, queue, integer_of(n), given);
  });
  define(module, "kernel_launch_range",
         [](handle kernel, handle queue, handle indices, const nb::list& given) {
           const heddle_range range = indices_of(indices);
           launch(heddle_kernel_launch_range, kernel, queue, &range, given);
         });
  define(module, "kernel_launch_teams",
         [](handle kernel, handle queue, handle indices, handle block_size, handle scratch_bytes,
            const nb::list& given) {
           const heddle_range range = indices_of(indices);
           const arguments all{given};
           call(heddle_kernel_launch_teams, from_python<heddle_kernel>(kernel),
                from_python<heddle_queue>(queue), &range, from_python<std::int32_t>(block_size),
                from_python<std::size_t>(scratch_bytes), all.values.data(), all.values.size());
         });
  define(module, "kernel_reduce",
         [](handle kernel, handle queue, handle indices, heddle_reduction how, heddle_dtype dtype,
            const nb::list& given) {
           const heddle_range range = indices_of(indices);
           const arguments all{given};
           return to_python(result_of(heddle_kernel_reduce, from_python<heddle_kernel>(kernel),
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

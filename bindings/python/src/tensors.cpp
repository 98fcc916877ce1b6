// The functions that make, read, reduce and rearrange tensors.
#include "values.hpp"

namespace heddle::python {
namespace {

using nb::handle;

heddle_queue queue_of(handle object) { return from_python<heddle_queue>(object); }

template <class... P, class... A>
nb::object tensor_from(c_function<P...> function, A... arguments) {
  return to_python(result_of(function, arguments...));
}

/// Two lists of axes, for a function that takes one count for both.
struct paired_axes {
  paired_axes(handle a, handle b) : first{a}, second{b} {
    if (first.count == second.count) return;
    fail(HEDDLE_STATUS_INVALID_ARGUMENT,
         "can't pair " + std::to_string(first.count) + " axes with " + std::to_string(second.count));
  }

  dims first;
  dims second;
};

nb::object copy_from_array(handle queue, handle array, heddle_dtype dtype) {
  const buffer source{array, PyBUF_STRIDES};
  if (source.ndim > HEDDLE_TENSOR_MAX_RANK) {
    fail(HEDDLE_STATUS_INVALID_ARGUMENT, too_many_dimensions(source.ndim));
  }
  heddle_layout layout{.data = source.buf,
                       .dtype = dtype,
                       .rank = source.ndim,
                       .shape = {},
                       .strides = {},
                       .kind = {},
                       .read_only = 1};
  for (int axis = 0; axis < source.ndim; ++axis) {
    layout.shape[axis] = source.shape[axis];
    layout.strides[axis] = source.strides[axis] / source.itemsize;
  }
  return tensor_from(heddle_tensor_copy_from, queue_of(queue), &layout);
}

void define_creation(nb::module_& module) {
  define(module, "empty", [](handle queue, handle shape, heddle_dtype dtype) {
    const dims extents{shape};
    return tensor_from(heddle_tensor_empty, queue_of(queue), extents.values.data(), extents.count, dtype);
  });
  define(module, "full", [](handle queue, handle shape, handle value, heddle_dtype dtype) {
    const dims extents{shape};
    const heddle_number number = number_of(value);
    return tensor_from(heddle_tensor_full, queue_of(queue), extents.values.data(), extents.count, &number,
                       dtype);
  });
  define(module, "arange", [](handle queue, handle start, handle stop, handle step, heddle_dtype dtype) {
    const heddle_number numbers[]{number_of(start), number_of(stop), number_of(step)};
    return tensor_from(heddle_tensor_arange, queue_of(queue), &numbers[0], &numbers[1], &numbers[2], dtype);
  });
  define(module, "random",
         [](handle queue, handle shape, heddle_distribution distribution, handle a, handle b, handle seed,
            heddle_dtype dtype) {
           const dims extents{shape};
           const heddle_number numbers[]{number_of(a), number_of(b)};
           if (seed.is_none()) {
             return tensor_from(heddle_tensor_random_unseeded, queue_of(queue), extents.values.data(),
                                extents.count, distribution, &numbers[0], &numbers[1], dtype);
           }
           return tensor_from(heddle_tensor_random, queue_of(queue), extents.values.data(), extents.count,
                              distribution, &numbers[0], &numbers[1], nb::cast<std::uint64_t>(seed), dtype);
         });
  define_query(module, "linspace", heddle_tensor_linspace);
  define_query(module, "eye", heddle_tensor_eye);
  define_query(module, "load", heddle_tensor_load);
  define_query(module, "clone", heddle_tensor_clone);
  define(module, "copy_from", copy_from_array);
}

void define_reading(nb::module_& module) {
  define(module, "info", [](handle x) {
    const heddle_tensor_info info = info_of(tensor_of(x));
    return nb::make_tuple(info.dtype, tuple_of(info.shape, info.rank), to_python(info.device));
  });
  define(module, "copy_to", [](handle x, handle array) {
    const buffer target{array, PyBUF_WRITABLE};
    call(heddle_tensor_copy_to, tensor_of(x), target.buf, target.len);
  });
  define(module, "lend", [](handle x) {
    heddle_layout memory{};
    const nb::object loan = to_python(result_of(heddle_tensor_lend, tensor_of(x), &memory));
    return nb::make_tuple(loan, to_python(memory.data), tuple_of(memory.strides, memory.rank),
                          memory.read_only != 0);
  });
  define_query(module, "queue_of", heddle_tensor_get_queue);
  define_query(module, "item", heddle_tensor_item);
  define_action(module, "save", heddle_tensor_save);
}

void define_computing(nb::module_& module) {
  define(module, "reduce",
         [](heddle_reduction reduction, handle x, handle axis, bool keepdims, heddle_dtype dtype,
            handle correction) {
           const dims axes{axis, true};
           return to_value(result_of(heddle_tensor_reduce, reduction, tensor_of(x), axes.values.data(),
                                     axes.count, keepdims, dtype, real_of(correction)));
         });
  define_query(module, "result_type", heddle_result_type);
  define_query(module, "astype", heddle_tensor_astype);
  define_query(module, "cumulative_sum", heddle_tensor_cumulative_sum);
  define_query(module, "cumulative_prod", heddle_tensor_cumulative_prod);
  define_query(module, "diff", heddle_tensor_diff);
  define_query(module, "sort", heddle_tensor_sort);
  define_query(module, "argsort", heddle_tensor_argsort);
  define(module, "matmul", [](handle a, handle b) {
    return to_value(result_of(heddle_tensor_matmul, tensor_of(a), tensor_of(b)));
  });
  define(module, "tensordot", [](handle a, handle b, handle a_axes, handle b_axes) {
    const paired_axes axes{a_axes, b_axes};
    return tensor_from(heddle_tensor_tensordot, tensor_of(a), tensor_of(b), axes.first.values.data(),
                       axes.second.values.data(), axes.first.count);
  });
  define(module, "vecdot", [](handle a, handle b, handle axis) {
    return to_value(result_of(heddle_tensor_vecdot, tensor_of(a), tensor_of(b), integer_of(axis)));
  });
  define_query(module, "softmax", heddle_tensor_softmax);
}

void define_rearranging(nb::module_& module) {
  const auto define_view = [&](const char* name, decltype(&heddle_tensor_flip) view, bool takes_axes) {
    define(module, name, [=](handle x, handle shape_or_axes) {
      const dims given{shape_or_axes, takes_axes};
      return tensor_from(view, tensor_of(x), given.values.data(), given.count);
    });
  };
  define_view("reshape", heddle_tensor_reshape, false);
  define_view("broadcast_to", heddle_tensor_broadcast_to, false);
  define_view("tile", heddle_tensor_tile, false);
  define_view("permute_dims", heddle_tensor_permute_dims, true);
  define_view("squeeze", heddle_tensor_squeeze, true);
  define_view("flip", heddle_tensor_flip, true);
  for (const auto& [name, function] :
       {std::pair{"concat", &heddle_tensor_concat}, {"stack", &heddle_tensor_stack}}) {
    define(module, name, [join = function](const nb::tuple& parts, handle axis) {
      std::vector<heddle_tensor> tensors;
      for (const handle part : parts) tensors.push_back(tensor_of(part));
      return tensor_from(join, tensors.data(), tensors.size(), integer_of(axis));
    });
  }
  define_query(module, "expand_dims", heddle_tensor_expand_dims);
  define_query(module, "take", heddle_tensor_take);
  define_query(module, "take_along_axis", heddle_tensor_take_along_axis);
  define_query(module, "nonzero", heddle_tensor_nonzero);
  define(module, "moveaxis", [](handle x, handle source, handle destination) {
    const paired_axes axes{source, destination};
    return tensor_from(heddle_tensor_moveaxis, tensor_of(x), axes.first.values.data(),
                       axes.second.values.data(), axes.first.count);
  });
  define(module, "repeat", [](handle x, handle counts, handle axis) {
    const heddle_operand given = is_tensor(counts) ? heddle_operand{tensor_of(counts), {}}
                                                   : heddle_operand{nullptr, number_of(counts)};
    return tensor_from(heddle_tensor_repeat, tensor_of(x), &given, integer_of(axis));
  });
  define_query(module, "roll", heddle_tensor_roll);
  define_query(module, "tril", heddle_tensor_tril);
  define_query(module, "triu", heddle_tensor_triu);
}

heddle_tensor tensor_or_null(handle object) { return object.is_none() ? nullptr : tensor_of(object); }

void define_searching(nb::module_& module) {
  define(module, "bincount", [](handle x, handle weights, handle min_length) {
    return tensor_from(heddle_tensor_bincount, tensor_of(x), tensor_or_null(weights), integer_of(min_length));
  });
  define(module, "histogram", [](handle x, handle edges, handle weights, bool evenly_spaced) {
    return tensor_from(heddle_tensor_histogram, tensor_of(x), tensor_of(edges), tensor_or_null(weights),
                       evenly_spaced);
  });
  define_query(module, "searchsorted", heddle_tensor_searchsorted);
  define_query(module, "isin", heddle_tensor_isin);
  define(module, "unique", [](handle x, bool indices, bool inverse_indices, bool counts) {
    heddle_tensor more[3]{};
    nb::list found;
    found.append(tensor_from(heddle_tensor_unique, tensor_of(x), indices ? &more[0] : nullptr,
                             inverse_indices ? &more[1] : nullptr, counts ? &more[2] : nullptr));
    for (heddle_tensor each : more) {
      if (each != nullptr) found.append(to_python(each));
    }
    return found;
  });
}

}  // namespace

void define_tensors(nb::module_& module) {
  define_creation(module);
  define_reading(module);
  define_computing(module);
  define_rearranging(module);
  define_searching(module);
}

}  // namespace heddle::python

#include "tensor/kernels/table.hpp"
#include "heddle/for_each.hpp"

namespace heddle::detail::fusion {

namespace {

struct power_check {
  const bool* is_negative;

  HEDDLE_FUNCTION void operator()() const {
    detail::check(!*is_negative, "an integer isn't raised to a negative power", {});
  }
};

}  // namespace

void refuse_negative_power(const queue& q, const bool* is_negative) {
  heddle::single(q, power_check{is_negative}, {.name = "tensor power"}, {});
}

const kernel_table& own_kernels() {
  static constexpr kernel_table table{
      .version = kernel_table_version,
      .release = HEDDLE_VERSION_STRING,
      .sort = sort_rows,
      .search = search_sorted,
      .scan = scan_rows,
      .select = select_flagged,
      .multiply = multiply_tiles,
#ifdef HEDDLE_HAS_BLAS
      .find_blas = find_blas,
#else
      .find_blas = nullptr,
#endif
      .draw = draw_random,
      .refuse_negative_power = refuse_negative_power,
#ifdef HEDDLE_DETAIL_SYCL
      .interpret = interpret_program,
#else
      .interpret = nullptr,
#endif
  };
  return table;
}

}  // namespace heddle::detail::fusion

#ifdef HEDDLE_DETAIL_NATIVE_HEADER
const heddle::detail::fusion::kernel_table* heddle_tensor_kernels() {
  return &heddle::detail::fusion::own_kernels();
}
#endif

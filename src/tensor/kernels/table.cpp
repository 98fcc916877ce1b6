#include "tensor/kernels/table.hpp"

namespace heddle::detail::fusion {

const kernel_table& own_kernels() {
  static constexpr kernel_table table{
      .version = kernel_table_version,
      .release = HEDDLE_VERSION_STRING,
      .sort = sort_rows,
      .scan = scan_rows,
      .multiply = multiply_tiles,
#ifdef HEDDLE_HAS_BLAS
      .find_blas = find_blas,
#else
      .find_blas = nullptr,
#endif
      .draw = draw_random,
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

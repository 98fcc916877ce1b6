// Advice for a compiler's error. A deleted function names one of these types in its signature, which is all
// of it that every compiler prints. Unlike a `static_assert`, that leaves `requires` and the traits truthful.
#pragma once

namespace heddle::detail::hint {

struct capture_a_view_or_call_clone {};
struct capture_a_view_from_in_out_or_inout {};
struct capture_a_view_that_the_arena_made {};
struct call_as_const_for_a_read_only_view;
struct take_a_strided_view_for_a_column_or_a_pointer_with_strides;
struct index_a_view_from_in_out_or_inout;
struct give_one_index_for_each_dimension;
struct a_view_cannot_outlive_a_temporary;
struct const_data_can_only_be_viewed_with_in;
struct the_kernel_must_be_const_and_take_one_index_for_each_dimension;
struct compare_elements_with_equal_or_not_equal;
struct a_scatter_cell_takes_only_plus_equals_and_minus_equals;
struct the_kernel_takes_the_indices_then_by_value_a_scatter_view_of_the_cells_type_and_rank;
struct give_the_axis_before_descending;
struct test_item_of_any_or_all_or_call_valid;

}  // namespace heddle::detail::hint

// A copy of an array's values that can be compared with one from another run or device.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "heddle/detail/storage.hpp"

namespace heddle::detail {

/// For each byte of an element, what `mark_fields` gives it.
using field_marks = std::vector<unsigned char>;

/// Compound elements have the marks that `note_fields` was last given for their address, if any.
field_marks marks_of(const region& elements, bool is_compound);

/// The elements in index order, with their padding and addresses cleared, and all NaNs made alike.
class snapshot {
 public:
  /// `elements` are in the host's memory.
  snapshot(const region& elements, const field_marks& marks);

  std::uint64_t hash() const;
  bool has_reals() const { return !reals_.empty(); }
  /// The position of the first element with a NaN where `before`, if it isn't null, had none.
  std::optional<index_t> first_new_nan(const snapshot* before) const;

 private:
  struct real_field {
    std::size_t offset;
    std::size_t size;
    bool is_bfloat16;
  };

  bool is_nan(std::size_t start, real_field field) const;

  std::size_t element_size_;
  std::vector<real_field> reals_;
  std::vector<unsigned char> bytes_;
};

}  // namespace heddle::detail

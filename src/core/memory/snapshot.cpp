#include "core/memory/snapshot.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <mutex>
#include <string_view>

#include "core/base/fork_safe_mutex.hpp"
#include "core/memory/transfers.hpp"
#include "heddle/detail/buffer.hpp"
#include "heddle/detail/inspection.hpp"

namespace heddle::detail {
namespace {

struct noted_elements {
  const std::byte* end;
  std::size_t element_size;
  void (*mark)(unsigned char*);
};

struct field_notes {
  fork_safe_mutex mutex;
  /// They don't overlap.
  std::map<const std::byte*, noted_elements> by_start;
};

field_notes& notes() {
  static auto* const one = new field_notes;
  return *one;
}

/// Returns the end of what it has written.
unsigned char* pack(const region& elements, int dim, const std::byte* from, unsigned char* to) {
  const std::size_t size = elements.element_size;
  if (dim >= max_rank || dim == elements.rank)
    return static_cast<unsigned char*>(std::memcpy(to, from, size)) + size;
  const auto extent = static_cast<std::size_t>(elements.extents[dim]);
  if (dim + 1 == elements.rank && elements.strides[dim] == static_cast<index_t>(size))
    return static_cast<unsigned char*>(std::memcpy(to, from, extent * size)) + extent * size;
  for (index_t k = 0; k < elements.extents[dim]; ++k)
    to = pack(elements, dim + 1, from + k * elements.strides[dim], to);
  return to;
}

}  // namespace

void note_fields(const region& elements, void (*mark)(unsigned char*)) {
  auto [begin, end] = span_of(elements);
  const std::byte* first = begin;
  const std::byte* last = end;
  const std::scoped_lock held{notes().mutex};
  auto& all = notes().by_start;
  auto next = all.lower_bound(begin);
  if (next != all.begin() && std::prev(next)->second.end > begin) --next;
  // Other views of the same array join this one, and whatever else was here has been freed.
  for (; next != all.end() && next->first < end; next = all.erase(next)) {
    if (next->second.mark != mark) continue;
    first = std::min(first, next->first);
    last = std::max(last, next->second.end);
  }
  all[first] = {last, elements.element_size, mark};
}

field_marks marks_of(const region& elements, bool is_compound) {
  const std::size_t size = elements.element_size;
  if (is_compound) {
    const auto* const address = static_cast<const std::byte*>(elements.data);
    const std::scoped_lock held{notes().mutex};
    if (const auto next = notes().by_start.upper_bound(address); next != notes().by_start.begin()) {
      const noted_elements& noted = std::prev(next)->second;
      if (address < noted.end && noted.element_size == size) {
        // Room to align an element of any type.
        field_marks room(size + buffer_alignment, padding_byte);
        unsigned char* const start =
            room.data() + -reinterpret_cast<std::uintptr_t>(room.data()) % buffer_alignment;
        noted.mark(start);
        return {start, start + size};
      }
    }
  }
  return field_marks(size, elements.is_real ? static_cast<unsigned char>(size) : plain_byte);
}

snapshot::snapshot(const region& elements, const field_marks& marks)
    : element_size_{elements.element_size},
      bytes_(static_cast<std::size_t>(count_of(elements)) * element_size_) {
  pack(elements, 0, static_cast<const std::byte*>(elements.data), bytes_.data());
  std::vector<std::size_t> ignored;
  for (std::size_t at = 0; at < marks.size(); ++at) {
    const bool is_bfloat16 = marks[at] == bfloat16_byte;
    const std::size_t size = is_bfloat16 ? 2 : marks[at];
    if (size == padding_byte || size == address_byte) ignored.push_back(at);
    if ((size != 2 && size != 4 && size != 8) || at + size > marks.size()) continue;
    if (std::count(&marks[at], &marks[at] + size, marks[at]) != static_cast<index_t>(size)) continue;
    reals_.push_back({at, size, is_bfloat16});
    at += size - 1;
  }
  for (std::size_t start = 0; start < bytes_.size(); start += element_size_) {
    for (const std::size_t at : ignored) bytes_[start + at] = 0;
    for (const real_field field : reals_) {
      if (is_nan(start, field)) std::memset(&bytes_[start + field.offset], 0xff, field.size);
    }
  }
}

bool snapshot::is_nan(std::size_t start, real_field field) const {
  const auto above = [&]<class Bits>(Bits infinity) {
    Bits bits;
    std::memcpy(&bits, &bytes_[start + field.offset], sizeof bits);
    return static_cast<Bits>(bits << 1U) > static_cast<Bits>(infinity << 1U);
  };
  if (field.size == 8) return above(std::uint64_t{0x7ff} << 52U);
  if (field.is_bfloat16) return above(std::uint16_t{0x7f80});
  return field.size == 4 ? above(std::uint32_t{0x7f800000}) : above(std::uint16_t{0x7c00});
}

std::uint64_t snapshot::hash() const {
  return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes_.data()), bytes_.size()});
}

std::optional<index_t> snapshot::first_new_nan(const snapshot* before) const {
  for (std::size_t start = 0; has_reals() && start < bytes_.size(); start += element_size_) {
    for (const real_field field : reals_) {
      if (is_nan(start, field) && (before == nullptr || !before->is_nan(start, field)))
        return static_cast<index_t>(start / element_size_);
    }
  }
  return std::nullopt;
}

}  // namespace heddle::detail

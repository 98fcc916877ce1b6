// How a text's views and pointers check their subscripts.
#pragma once

#include "heddle/kernel/box.hpp"
#include "heddle/kernel/config.hpp"
#include "heddle/kernel/view_checks.hpp"

namespace heddle::detail {
inline namespace HEDDLE_DETAIL_CHECKING {

/// A GPU thread's first bad subscript. Noting it here takes no branch, so the loads of a batch still overlap.
/// The thread reports it when it has finished.
struct fault {
  int parameter = -1;
  source_location where;
  indices<max_text_rank> index;

  template <int Rank>
  HEDDLE_FUNCTION HEDDLE_INLINE void report(int of, const char* name, const box<Rank>& bounds) const {
    if (parameter != of) return;
    indices<Rank> own;
    for (int d = 0; d < Rank; ++d) own[d] = index[d];
    index_failed(name, own, bounds, where);
  }
};

class view_checks {
 public:
  view_checks() = default;
  /// The launch has shown that a `proven` parameter's subscripts are all in bounds.
  HEDDLE_FUNCTION view_checks(const char* name, int parameter, bool proven, fault* record)
      : name_{name}, record_{record}, parameter_{parameter}, proven_{proven} {}

  /// Every view calls this as it is made. A part of a parameter has other bounds, and so reports for itself.
  template <class T, int Rank>
  HEDDLE_FUNCTION view_checks marked() const {
    view_checks result = *this;
    if (is_in_use_) result.record_ = nullptr;
    result.is_in_use_ = true;
    return result;
  }

  HEDDLE_FUNCTION const char* name() const { return name_; }

  template <class T, int Rank>
  HEDDLE_FUNCTION HEDDLE_INLINE T* element(T* data, index_t offset, const indices<Rank>& index,
                                           const box<Rank>& bounds, const subscript& first) const {
    if (proven_) return data + offset;
    bool inside = true;
    HEDDLE_UNROLL
    for (int d = 0; d < Rank; ++d)
      inside &= static_cast<uint64_t>(index[d]) - static_cast<uint64_t>(bounds.lower(d)) <
                static_cast<uint64_t>(bounds.extent(d));
#ifdef HEDDLE_DETAIL_GPU_PASS
    if (record_ != nullptr) {
      note(!inside && record_->parameter < 0, index, first.where);
    } else if (!inside) {
      index_failed(name_, index, bounds, first.where);
    }
    return inside ? data + offset : gpu::spare_element<T>();
#else
    if (!inside) [[unlikely]] {
      index_failed(name_, index, bounds, first.where);
    }
#ifdef HEDDLE_DETAIL_TELLS_SIM
    if (name_ != nullptr) HEDDLE_DETAIL_CORE(note_access)(data + offset, traits_of<T>, first.where);
#endif
    return data + offset;
#endif
  }

 private:
  template <int Rank>
  HEDDLE_FUNCTION HEDDLE_INLINE void note(bool is_first, const indices<Rank>& index,
                                          source_location where) const {
    fault& record = *record_;
    record.parameter = is_first ? parameter_ : record.parameter;
    record.where = {is_first ? where.file_name() : record.where.file_name(),
                    is_first ? where.line() : record.where.line()};
    HEDDLE_UNROLL
    for (int d = 0; d < Rank; ++d) record.index[d] = is_first ? index[d] : record.index[d];
  }

  const char* name_ = nullptr;
  fault* record_ = nullptr;
  int parameter_ = 0;
  bool proven_ = false;
  bool is_in_use_ = false;
};

}  // namespace HEDDLE_DETAIL_CHECKING
}  // namespace heddle::detail

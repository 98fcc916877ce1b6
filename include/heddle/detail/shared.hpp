// Shared ownership without <memory>, which would add a tenth to the time that a kernel's file takes to
// compile.
#pragma once

#include "heddle/config.hpp"

namespace heddle::detail {

struct internals;

/// A `std::shared_ptr` that only the library can make or look into.
class HEDDLE_API shared_owner {
 public:
  shared_owner() noexcept;
  shared_owner(const shared_owner& other) noexcept;
  shared_owner(shared_owner&& other) noexcept;
  shared_owner& operator=(shared_owner other) noexcept;
  ~shared_owner();

  void* get() const noexcept { return address_; }

 private:
  friend internals;
  void* address_ = nullptr;
  alignas(void*) unsigned char owner_[2 * sizeof(void*)]{};
};

template <class T>
struct shared {
  shared_owner owner;

  T* get() const noexcept { return static_cast<T*>(owner.get()); }
  T* operator->() const noexcept { return get(); }
  T& operator*() const noexcept { return *get(); }
  explicit operator bool() const noexcept { return get() != nullptr; }
};

}  // namespace heddle::detail

#include "heddle/detail/shared.hpp"

#include <memory>
#include <utility>

#include "core/internals.hpp"

namespace heddle::detail {

shared_owner::shared_owner() noexcept {
  static_assert(sizeof owner_ == sizeof(internals::owner) && alignof(void*) == alignof(internals::owner));
  new (owner_) internals::owner;
}

shared_owner::shared_owner(const shared_owner& other) noexcept : address_{other.address_} {
  new (owner_) internals::owner{internals::owner_in(other)};
}

shared_owner::shared_owner(shared_owner&& other) noexcept : address_{std::exchange(other.address_, nullptr)} {
  new (owner_) internals::owner{std::move(internals::owner_in(other))};
}

shared_owner& shared_owner::operator=(shared_owner other) noexcept {
  std::swap(address_, other.address_);
  internals::owner_in(*this).swap(internals::owner_in(other));
  return *this;
}

shared_owner::~shared_owner() { std::destroy_at(&internals::owner_in(*this)); }

}  // namespace heddle::detail

#include "core/queue/team_watch.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "core/base/words.hpp"
#include "heddle/detail/team_launch.hpp"
#include "heddle/kernel/failure.hpp"
#include "os/faults.hpp"

namespace heddle::detail {
namespace {

thread_local bool between_phases = false;
/// The frame that called the team's kernel, whose variables lie below it on the stack.
thread_local std::uintptr_t team_frame = 0;

/// An element that the code between phases was handed, and how it began then.
struct handed_out {
  const void* element;
  std::size_t size;
  std::array<std::byte, 32> before;
  source_location where;
};
thread_local std::array<handed_out, 16> latest_handed_out;
thread_local std::size_t handed_out_count = 0;

void require_unchanged() {
  const std::size_t count = std::min(std::exchange(handed_out_count, 0), latest_handed_out.size());
  for (const auto& [element, size, before, where] : std::span{latest_handed_out}.first(count)) {
    if (std::memcmp(element, before.data(), size) != 0)
      host_check_failed("a team writes memory only in a phase, such as team.single", where);
  }
}

class team_part {
 public:
  explicit team_part(bool is_phase) : outer_{std::exchange(between_phases, !is_phase)} {}
  team_part(const team_part&) = delete;
  team_part& operator=(const team_part&) = delete;
  ~team_part() { between_phases = outer_; }

 private:
  bool outer_;
};

/// The word may reach past a small variable, into padding.
[[gnu::no_sanitize_address, gnu::noinline]] std::uint64_t word_at(std::uintptr_t address) {
  return *reinterpret_cast<const volatile std::uint64_t*>(address);
}

}  // namespace

void watch_team(const void* closure, std::size_t size, void (*run)(const void*), const void* state) {
  const auto frame = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (closure == nullptr) team_frame = frame;
  // A closure's pointers into the frames between this and that are references to the kernel's variables.
  std::array<std::pair<std::uintptr_t, std::uint64_t>, 32> variables;
  std::size_t count = 0;
  for_each_word(closure, size, [&](const std::byte* pointer) {
    const std::uintptr_t address = reinterpret_cast<std::uintptr_t>(pointer) & ~std::uintptr_t{7};
    const std::uintptr_t moved_from = os::stack_place_of_moved(pointer);
    const bool is_variable =
        moved_from != 0 ? moved_from < team_frame : frame < address && address < team_frame;
    if (is_variable && count < variables.size()) variables.at(count++) = {address, word_at(address)};
  });
  if (closure != nullptr) require_unchanged();
  handed_out_count = 0;
  const team_part part{closure != nullptr};
  run(state);
  require_unchanged();
  for (const auto& [address, before] : std::span{variables}.first(count)) {
    if (word_at(address) != before)
      host_check_failed(
          "a phase writes no variable of its kernel: use the result of team.reduce or team.single", {});
  }
}

void abandon_team(const char* why, source_location where) {
  host_check_failed(why, where);
  raise(errc::check_failed, why, "", where);
}

void note_team_access(const void* element, std::size_t size, source_location where) {
  if (!between_phases) return;
  handed_out& noted = latest_handed_out.at(handed_out_count++ % latest_handed_out.size());
  noted = {element, std::min(size, noted.before.size()), {}, where};
  std::memcpy(noted.before.data(), element, noted.size);
}

void note_team_atomic() {
  if (between_phases) host_check_failed("a team uses an atomic only in a phase, such as team.single", {});
}

}  // namespace heddle::detail

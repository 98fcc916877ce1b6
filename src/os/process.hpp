// The process, and the machine that it runs on.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

namespace heddle::os {

/// The value of the first "key : value" line with this key.
std::string proc_field(const std::string& path, std::string_view key);

/// From the system, so that a forked child gets other ones.
std::uint64_t random_word();

std::string processor_name();
std::string processor_architecture();

/// Empty if it isn't set.
std::string_view environment(const char* name);
/// Whether the variable is set to anything but "0".
bool is_switched_on(const char* name);

bool standard_error_is_terminal();

/// A bit for each core that Linux can have.
using core_set = std::bitset<8192>;
/// The cores that this thread may run on.
core_set allowed_cores();

/// For the child of a fork: whether it may lack threads that its parent had.
bool has_had_threads();

/// Runs `handler` in the child of every later fork.
void after_fork(void (*handler)());
void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

/// `std::atexit` for a handler that is told the exit status.
void at_exit(void (*handler)(int status, void* argument), void* argument = nullptr);

}  // namespace heddle::os

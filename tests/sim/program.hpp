// Small programs, each with a bug that `fixed` mends. bugs.sh runs them: `bugs NAME [fixed]`.
//
// Above a program, each "Says:" line is text that its report must hold. The line that the report must
// name ends in "// Here".
#pragma once

#include <cstdlib>
#include <heddle/heddle.hpp>
#include <map>
#include <string>

namespace hd = heddle;

using program = void (*)(const hd::queue& q, bool fixed);

inline std::map<std::string, program>& programs() {
  static std::map<std::string, program> all;
  return all;
}

#define PROGRAM(name)                                                              \
  namespace {                                                                      \
  struct name##_program {                                                          \
    static void run(const hd::queue& q, bool fixed);                               \
  };                                                                               \
  const bool name##_known = programs().emplace(#name, name##_program::run).second; \
  }                                                                                \
  void name##_program::run([[maybe_unused]] const hd::queue& q, bool fixed)

inline constexpr hd::index_t n = 1000;

template <class T = float>
hd::array<T> filled(const hd::queue& q, const char* name, T value, hd::memory kind = hd::memory::device,
                    hd::source_location where = hd::source_location::current()) {
  hd::array<T> made{q, n, {.name = name, .kind = kind}, where};
  hd::fill(q, made, value, where);
  q.wait();
  return made;
}

/// Ends the program in silence if a result is wrong, so that only `sim` can make a report.
inline void require(bool right) {
  if (!right) std::_Exit(3);
}

#include "diff_command.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <system_error>
#include <vector>

#include "matrix/input_error.hpp"
#include "support/formatted.hpp"

namespace command {
namespace {

using heddle::formatted;
using nlohmann::json;

struct array_digest {
  std::string name;
  std::string shape;   ///< Empty where the kernel held only a pointer.
  std::string before;  ///< A hash, or empty if there is none.
  std::string after;
};

struct launch {
  std::string kernel;
  std::string place;
  std::string device;
  std::vector<array_digest> arrays;
  bool has_failed;

  /// A named kernel is still the same one when an edit has moved it.
  const std::string& identity() const { return kernel.empty() ? place : kernel; }

  std::string description() const {
    if (kernel.empty()) return "the kernel at " + place;
    return formatted("kernel \"{}\"{}{}", kernel, place.empty() ? "" : " at ", place);
  }
};

struct run {
  std::string path;
  std::vector<launch> launches{};
  bool is_cut_short = false;
  /// Each kernel's launches are compared in their own order, so threads may interleave theirs in any way.
  std::map<std::string, std::vector<std::size_t>> by_kernel{};

  std::size_t count_of(const launch& like) const {
    const auto found = by_kernel.find(like.identity());
    return found == by_kernel.end() ? 0 : found->second.size();
  }
};

launch parse_launch(const json& line) {
  launch parsed{line.at("kernel"), line.at("place"), line.at("device"), {}, line.value("failed", false)};
  for (const json& each : line.at("arrays"))
    parsed.arrays.push_back(
        {each.at("name"), each.at("shape"), each.value("before", ""), each.value("after", "")});
  return parsed;
}

run read_run(const std::string& path) {
  std::ifstream file{path};
  std::string text;
  if (!file) throw input_error{path, 0, "can't read it: " + std::generic_category().message(errno)};
  std::getline(file, text);
  const json header = json::parse(text, nullptr, false);
  if (!header.contains("heddle_digest"))
    throw input_error{path, 0, "this isn't a digest. Run a program with HEDDLE_DIGEST=FILE to make one"};
  if (header["heddle_digest"] != 1) throw input_error{path, 1, "a later release of Heddle wrote this digest"};

  run found{path};
  for (std::int64_t number = 2; std::getline(file, text); ++number) {
    if (text.find_first_not_of(" \t\r") == std::string::npos) continue;
    try {
      found.launches.push_back(parse_launch(json::parse(text)));
    } catch (const json::exception&) {
      found.is_cut_short = file.eof();
      if (found.is_cut_short) break;
      throw input_error{path, number, "this line doesn't describe a launch"};
    }
    found.by_kernel[found.launches.back().identity()].push_back(found.launches.size() - 1);
  }
  return found;
}

using hash_field = std::string array_digest::*;

/// An array of `own` whose hash no array of `other` has. Compilers may order a kernel's captures differently.
const array_digest* unmatched(const launch& own, const launch& other, hash_field hash) {
  std::vector<array_digest> left = other.arrays;
  for (const array_digest& each : own.arrays) {
    if ((each.*hash).empty()) continue;
    const auto twin = std::ranges::find_if(
        left, [&](const array_digest& it) { return it.shape == each.shape && it.*hash == each.*hash; });
    if (twin != left.end()) {
      left.erase(twin);
      continue;
    }
    // What looked like a pointer in one run may have been only the padding between two captures.
    const auto is_same_array = [&](const array_digest& it) {
      return it.shape.empty() && it.name == each.name;
    };
    const bool is_known = !each.name.empty() || std::ranges::count_if(own.arrays, is_same_array) ==
                                                    std::ranges::count_if(other.arrays, is_same_array);
    if (!each.shape.empty() || (is_known && std::ranges::any_of(other.arrays, is_same_array))) return &each;
  }
  return nullptr;
}

std::optional<std::string> differing_array(const launch& a, const launch& b, hash_field hash) {
  const array_digest* in_a = unmatched(a, b, hash);
  const array_digest* in_b = unmatched(b, a, hash);
  const array_digest* found = in_a != nullptr ? in_a : in_b;
  if (found == nullptr) return std::nullopt;
  if (found->shape == "result")
    return found->name.empty() ? "its result" : formatted("its result \"{}\"", found->name);
  const std::string array = found->name.empty() ? "an array with no name" : formatted("\"{}\"", found->name);
  if (in_a != nullptr && in_b != nullptr && in_a->name == in_b->name && in_a->shape != in_b->shape)
    return formatted("{} ({} elements in one run, and {} in the other)", array, in_a->shape, in_b->shape);
  return found->shape.empty() ? array : formatted("{} ({} elements)", array, found->shape);
}

std::string likely_cause(const launch& a, const launch& b) {
  if (const auto given = differing_array(a, b, &array_digest::before)) {
    return formatted(
        "Before it, {} differed already. Look for host code, a copy or a library that set it, or for host "
        "threads that launch this kernel in another order.",
        *given);
  }
  if (a.has_failed || b.has_failed)
    return "A check or an index had failed by then, which leaves arrays half done. Mend that first.";
  return "Its arrays were the same before it. Look for a function that isn't hd::math's, a race, an atomic "
         "sum of floats, "
         "a build without REPRODUCIBLE, or a captured value that differs.";
}

/// Prints the first launch of `a` that wrote something else in `b`, if there is one.
bool report_different_values(const run& a, const run& b) {
  std::map<std::string, std::size_t> calls;
  for (std::size_t at = 0; at < a.launches.size(); ++at) {
    const launch& own = a.launches[at];
    const std::size_t call = calls[own.identity()]++;
    if (call >= b.count_of(own)) continue;
    const launch& other = b.launches[b.by_kernel.at(own.identity())[call]];
    const auto written = differing_array(own, other, &array_digest::after);
    if (!written) continue;
    print_line(formatted("The runs part at launch {}: call {} of {}.", at + 1, call + 1, own.description()));
    print_line(formatted("After it, {} differs between {} in {} and {} in {}.", *written, own.device, a.path,
                         other.device, b.path));
    print_line(likely_cause(own, other));
    return true;
  }
  return false;
}

/// Prints the first launch of `a` that `b` lacks, if there is one.
bool report_extra_launch(const run& a, const run& b) {
  std::map<std::string, std::size_t> calls;
  for (std::size_t at = 0; at < a.launches.size(); ++at) {
    const launch& own = a.launches[at];
    if (calls[own.identity()]++ < b.count_of(own)) continue;
    print_line(formatted("The runs part at launch {} of {}: {} has {} calls there, and {} in {}.", at + 1,
                         a.path, own.description(), a.count_of(own), b.count_of(own), b.path));
    if (b.is_cut_short)
      print_line(formatted("{} ends in the middle of a line: its program may have been stopped.", b.path));
    return true;
  }
  return false;
}

}  // namespace

exit_status run_diff(const std::string& first, const std::string& second) {
  const run a = read_run(first);
  const run b = read_run(second);
  const bool values_differ = report_different_values(a, b);
  const bool launches_differ = !values_differ && (report_extra_launch(a, b) || report_extra_launch(b, a));
  if (values_differ || launches_differ) return exit_status::runs_differ;
  print_line(formatted("The runs agree in all {} launches.", a.launches.size()));
  return exit_status::success;
}

}  // namespace command

#include "backends/sim/settings.hpp"

#include <limits>
#include <optional>
#include <random>
#include <string_view>

#include "heddle/sim.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"
#include "support/sizes.hpp"

namespace heddle::detail::sim {
namespace {

struct variable {
  const char* name;
  const char* expected;
  std::uint64_t least = 0;
  std::uint64_t most = std::numeric_limits<index_t>::max();
  bool has_units = false;
};

std::optional<std::uint64_t> read(const variable& wanted, std::string& complaint) {
  const std::string_view text = os::environment(wanted.name);
  if (text.empty()) return std::nullopt;
  const bool has_unit = text.find_first_not_of("0123456789") != std::string_view::npos;
  const std::optional<std::uint64_t> number = parse_size(text);
  if (number && (wanted.has_units || !has_unit) && *number >= wanted.least && *number <= wanted.most)
    return number;
  complaint = formatted("{} is \"{}\", and must be {}", wanted.name, text, wanted.expected);
  return std::nullopt;
}

void arm(fuse& which, index_t n, source_location where) {
  if (n < 0)
    raise(errc::invalid_argument, "a fault's number is negative", "1 is the next, and 0 is none.", where);
  which.arm(n);
}

}  // namespace

configuration::configuration() {
  const auto number = [&](const variable& wanted, std::uint64_t otherwise) {
    return read(wanted, complaint).value_or(otherwise);
  };
  seed = number({"HEDDLE_SIM_SEED", "a whole number", 0, std::numeric_limits<std::uint64_t>::max()},
                std::random_device{}());
  devices = static_cast<int>(number({"HEDDLE_SIM_DEVICES", "a number from 1 to 64", 1, most_devices}, 1));
  memory_size = number({"HEDDLE_SIM_MEMORY", "a size from 2M to 16T, such as 512M or 8G",
                        std::uint64_t{2} << 20U, std::uint64_t{16} << 40U, true},
                       std::uint64_t{16} << 30U);
  allocations.arm(static_cast<index_t>(number({"HEDDLE_SIM_FAIL_ALLOCATION", "a whole number"}, 0)));
  launches.arm(static_cast<index_t>(number({"HEDDLE_SIM_LOSE_DEVICE_AT_LAUNCH", "a whole number"}, 0)));
}

configuration& settings() {
  static auto* const all = new configuration;
  return *all;
}

const char* how_to_repeat() {
  static const auto* const text =
      new std::string{formatted("Repeat this run with HEDDLE_SIM_SEED={}.", settings().seed)};
  return text->c_str();
}

}  // namespace heddle::detail::sim

namespace heddle::sim {

std::uint64_t seed() { return detail::sim::settings().seed; }

index_t allocations() { return detail::sim::settings().allocations.count(); }

void fail_allocation(index_t n, source_location where) {
  detail::sim::arm(detail::sim::settings().allocations, n, where);
}

void lose_device_at_launch(index_t n, source_location where) {
  detail::sim::arm(detail::sim::settings().launches, n, where);
}

}  // namespace heddle::sim

// What SYCL's exceptions mean. The launch headers and the plug-in share it.
#pragma once

#include <exception>
#include <new>
#include <string>
#include <sycl/exception.hpp>
#include <system_error>

#include "heddle/error.hpp"

namespace heddle::detail {

struct sycl_failure {
  errc code = errc::vendor;
  const char* name = "std::exception";
  std::string text;
};

inline sycl_failure explain_sycl(const sycl::exception& thrown) {
  struct meaning {
    sycl::errc theirs;
    errc ours;
    const char* name;
  };
  static constexpr meaning meanings[] = {
      {sycl::errc::runtime, errc::vendor, "sycl::errc::runtime"},
      {sycl::errc::kernel, errc::vendor, "sycl::errc::kernel"},
      {sycl::errc::nd_range, errc::invalid_argument, "sycl::errc::nd_range"},
      {sycl::errc::kernel_argument, errc::invalid_argument, "sycl::errc::kernel_argument"},
      {sycl::errc::build, errc::vendor, "sycl::errc::build"},
      {sycl::errc::invalid, errc::vendor, "sycl::errc::invalid"},
      {sycl::errc::memory_allocation, errc::out_of_memory, "sycl::errc::memory_allocation"},
      {sycl::errc::feature_not_supported, errc::unsupported, "sycl::errc::feature_not_supported"},
      {sycl::errc::kernel_not_supported, errc::unsupported, "sycl::errc::kernel_not_supported"}};

  sycl_failure found{.name = "sycl::exception", .text = thrown.what()};
  for (const meaning& each : meanings) {
    if (thrown.code() != each.theirs) continue;
    found.code = each.ours;
    found.name = each.name;
  }
  const auto mentions = [&](const char* word) { return found.text.find(word) != std::string::npos; };
  // SYCL has no code for this, and passes on only the name of the driver's.
  if (mentions("DEVICE_LOST")) found.code = errc::device_lost;
  if (found.code != errc::unsupported) return found;
  if (mentions("fp64")) found.text = "the kernel uses double, which this device lacks (" + found.text + ")";
  if (mentions("atomic64")) {
    found.text = "the kernel uses 64-bit atomics, which this device lacks (" + found.text + ")";
  }
  return found;
}

/// The exception that is being handled.
inline sycl_failure current_sycl_failure() {
  try {
    throw;
  } catch (const sycl::exception& thrown) {
    return explain_sycl(thrown);
  } catch (const std::bad_alloc& thrown) {
    return {errc::out_of_memory, "std::bad_alloc", thrown.what()};
  } catch (const std::exception& thrown) {
    return {.text = thrown.what()};
  } catch (...) {
    return {.name = "exception", .text = "its type is unknown"};
  }
}

}  // namespace heddle::detail

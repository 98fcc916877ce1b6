#include <cstdio>
#include <cstdlib>
#include <exception>
#include <heddle/error.hpp>
#include <string>
#include <string_view>

#include "stress.hpp"

int main(int argc, char** argv) try {
  const std::string_view part = argc == 2 ? argv[1] : "";
  require(part == "threads" || part == "flat", "usage: stress threads|flat");
  hd::device device;
  try {
    device = hd::device::select();
  } catch (const hd::error& absent) {
    if (absent.code() != hd::errc::device_unavailable) throw;
    std::printf("Skipped. %s\n", absent.what());
    return HEDDLE_SKIP_STATUS;
  }
  const char* seconds = std::getenv("HEDDLE_STRESS_SECONDS");  // NOLINT(concurrency-mt-unsafe)
  part == "flat" ? run_flat(device) : run_threads(device, seconds != nullptr ? std::stod(seconds) : 2);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "Failed: %s\n", failure.what());
  return 1;
}

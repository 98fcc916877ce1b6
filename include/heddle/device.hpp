// Finding, choosing and describing devices.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "heddle/config.hpp"
#include "heddle/error.hpp"

namespace heddle {

/// A way of running loops. Each but `none` has a back end.
enum class policy : std::uint8_t { none, sequential, threads, cuda, hip, sycl, sim };

/// What a device is and what it can do.
struct device_info {
  std::string name;          ///< The product, such as "NVIDIA H100 80GB HBM3".
  std::string uuid;          ///< Empty where the device has none.
  std::string architecture;  ///< What kernels are compiled for, such as "sm_90".
  int compute_capability_major = 0;
  int compute_capability_minor = 0;
  std::size_t total_memory = 0;
  std::size_t free_memory = 0;  ///< At the time of the call. Heddle's cached memory is not free.
  int multiprocessors = 0;      ///< Threads, on a CPU.
  int warp_size = 0;
  int max_block_size = 0;
  std::array<index_t, 3> max_grid_size{};
  std::size_t shared_memory_per_block = 0;
  std::size_t max_shared_memory_per_block = 0;  ///< For a kernel that opts in.
  bool unified_memory = false;
  bool concurrent_unified_access = false;  ///< The host may use unified memory while kernels run.
  bool pageable_memory_access = false;     ///< Kernels can reach ordinary host memory.
  std::string pci_address{};               ///< Such as "0000:3b:00.0". Empty where the device has none.
  std::size_t constant_memory = 0;         ///< Zero where the device has none, or doesn't say.
  double peak_bandwidth = 0;               ///< Of its memory, in bytes a second. Zero where it doesn't say.
};

namespace detail {
struct device_state;
struct internals;

inline namespace HEDDLE_DETAIL_BUILD {
/// The vendor back end that the including file can launch on.
#if defined(HEDDLE_DETAIL_HIP)
inline constexpr policy native_policy = policy::hip;
#elif defined(__CUDACC__)
inline constexpr policy native_policy = policy::cuda;
#elif defined(HEDDLE_DETAIL_SYCL)
inline constexpr policy native_policy = policy::sycl;
#else
inline constexpr policy native_policy = policy::none;
#endif
}  // namespace HEDDLE_DETAIL_BUILD

/// As a default argument, this is evaluated in the caller's file.
struct caller {
  policy native;
  source_location where;
};
}  // namespace detail

/// A handle to a device, valid for the life of the process. The default one has `policy::none`.
class HEDDLE_API device {
 public:
  device() = default;

  /// The device with this name, such as "threads", "cuda" or "cuda:1", or an error that says why it isn't
  /// there. The empty name and "auto" mean the device in HEDDLE_DEVICE, else the best one that the calling
  /// file can launch on.
  ///
  /// Names ignore case.
  static device select(std::string_view name = {},
                       detail::caller from = {detail::native_policy, source_location::current()});
  static device select(heddle::policy which, int index = 0,
                       source_location where = source_location::current());

  heddle::policy policy() const noexcept;
  /// The position among its back end's devices.
  int index() const noexcept;
  /// The name that selects it.
  const std::string& name() const noexcept;
  device_info info(source_location where = source_location::current()) const;

  /// Waits for all of Heddle's queues on this device.
  void wait(source_location where = source_location::current()) const;

  friend bool operator==(const device&, const device&) = default;

 private:
  friend detail::internals;
  detail::device_state* state_ = nullptr;
};

struct backend_info {
  heddle::policy policy = policy::none;
  bool available = false;
  std::string reason;  ///< Why it is unavailable.
};

/// Every back end, available or not.
HEDDLE_API std::vector<backend_info> backends();
/// Every real device. `sim` is listed only when asked for by policy.
HEDDLE_API std::vector<device> devices();
HEDDLE_API std::vector<device> devices(policy which);

/// The library's version, such as "0.1.0".
HEDDLE_API std::string_view version();

HEDDLE_API std::string_view to_string(policy which);
HEDDLE_API std::ostream& operator<<(std::ostream& out, policy which);
HEDDLE_API std::ostream& operator<<(std::ostream& out, const device& which);

}  // namespace heddle

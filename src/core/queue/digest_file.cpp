#include "core/queue/digest_file.hpp"

#include <atomic>
#include <cerrno>
#include <fstream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <system_error>

#include "core/base/fork_safe_mutex.hpp"
#include "core/base/text.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"

namespace heddle::detail {
namespace {

using json = nlohmann::ordered_json;

/// Each rank of an MPI job but the first adds its number.
std::string own_path() {
  std::string path{os::environment("HEDDLE_DIGEST")};
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    const std::string_view rank = os::environment(variable);
    if (!rank.empty()) return rank == "0" ? path : formatted("{}.{}", path, rank);
  }
  return path;
}

/// The parent's lines would be mixed with those of its child.
std::atomic<bool> has_forked{false};

class digest_file {
 public:
  digest_file() { file_ << json{{"heddle_digest", 1}}.dump() << '\n'; }

  void add(const json& line) {
    const std::scoped_lock held{mutex_};
    file_ << line.dump(-1, ' ', false, json::error_handler_t::replace) << '\n' << std::flush;
    if (file_) return;
    throw error{errc::file,
                formatted("can't write the digest \"{}\": {}", path_, std::generic_category().message(errno)),
                "Set HEDDLE_DIGEST to a file that can be written."};
  }

 private:
  fork_safe_mutex mutex_;
  std::string path_ = own_path();
  std::ofstream file_{path_};
};

}  // namespace

bool wants_digest() {
  static const bool wanted = [] {
    if (os::environment("HEDDLE_DIGEST").empty()) return false;
    os::after_fork([] { has_forked = true; });
    return true;
  }();
  return wanted && !has_forked;
}

void log_launch(const site& kernel, std::string_view device, bool has_failed,
                std::span<const array_digest> arrays) {
  json line{{"kernel", kernel.name},
            {"place", kernel.where.line() > 0 ? location_text(kernel.where) : ""},
            {"device", device},
            {"arrays", json::array()}};
  if (has_failed) line["failed"] = true;
  for (const array_digest& each : arrays) {
    json entry{{"name", each.name}, {"shape", each.shape}};
    if (each.before) entry["before"] = formatted("{:016x}", *each.before);
    if (each.after) entry["after"] = formatted("{:016x}", *each.after);
    line["arrays"].push_back(std::move(entry));
  }
  // Only a program that launches opens it, so `heddle diff` can run with the variable still set.
  static auto* const file = new digest_file;
  file->add(line);
}

}  // namespace heddle::detail

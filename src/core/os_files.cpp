// Files that only this user can reach: the cache, temporary ones, and those in memory.
#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <limits>
#include <memory>

#include "core/os.hpp"
#include "heddle/error.hpp"

namespace heddle::detail::os {
namespace {

std::int64_t nanoseconds(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

/// Calls `step(done)`, which is a read or a write, until `bytes` have been moved.
template <class Step>
bool move_all(std::size_t bytes, const Step& step) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t moved = step(done);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    done += static_cast<std::size_t>(moved);
  }
  return true;
}

/// Sets the time from the fine clock, since the file system's own can't order uses that come close together.
void mark_used(int descriptor) {
  timespec now[2]{};
  clock_gettime(CLOCK_REALTIME, &now[0]);
  now[1] = now[0];
  futimens(descriptor, now);
}

bool write_all(int descriptor, std::string_view bytes) {
  // Writing past this limit would end the process with a signal.
  if (rlimit most{}; getrlimit(RLIMIT_FSIZE, &most) == 0 && bytes.size() > most.rlim_cur) {
    errno = EFBIG;
    return false;
  }
  return move_all(bytes.size(), [&](std::size_t done) {
    return write(descriptor, bytes.data() + done, bytes.size() - done);
  });
}

std::string read_own(int folder, const std::string& name, std::uint64_t most) {
  const int opened = openat(folder, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (opened < 0) return {};
  std::string bytes;
  struct stat about{};
  if (fstat(opened, &about) == 0 && S_ISREG(about.st_mode) && about.st_uid == geteuid() &&
      static_cast<std::uint64_t>(about.st_size) <= most) {
    bytes.resize(static_cast<std::size_t>(about.st_size));
    const auto step = [&](std::size_t done) { return ::read(opened, &bytes[done], bytes.size() - done); };
    if (!move_all(bytes.size(), step)) bytes.clear();
    mark_used(opened);
  }
  close(opened);
  return bytes;
}

bool write_new(int folder, const std::string& name, std::string_view bytes) {
  const int opened = openat(folder, name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (opened < 0) return false;
  const bool written = write_all(opened, bytes);
  mark_used(opened);
  return close(opened) == 0 && written;
}

std::string last_complaint() { return std::generic_category().message(errno); }

}  // namespace

std::string file_stamp(const std::string& path) {
  struct stat about{};
  if (stat(path.c_str(), &about) != 0) return {};
  return fmt::format("{} bytes at {}", about.st_size, nanoseconds(about.st_mtim));
}

private_folder::private_folder(const std::string& parent, std::string_view name) {
  std::error_code ignored;
  std::filesystem::create_directories(parent, ignored);
  const std::string path = fmt::format("{}/{}-{}", parent, name, geteuid());
  mkdir(path.c_str(), S_IRWXU);
  const int opened = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (opened < 0) return;
  struct stat about{};
  if (fstat(opened, &about) == 0 && about.st_uid == geteuid() && (about.st_mode & (S_IRWXG | S_IRWXO)) == 0) {
    descriptor_ = opened;
  } else {
    close(opened);
  }
}

private_folder::~private_folder() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::string private_folder::read(const std::string& name, std::uint64_t most) const {
  return read_own(descriptor_, name, most);
}

bool private_folder::replace(const std::string& name, std::string_view bytes) const {
  static std::atomic<unsigned> count{0};
  // The time tells apart processes that share a number, on other machines or in other containers.
  const std::string draft = fmt::format("{}.{}-{}-{}", name, getpid(), count++,
                                        std::chrono::system_clock::now().time_since_epoch().count());
  if (write_new(descriptor_, draft, bytes) &&
      renameat(descriptor_, draft.c_str(), descriptor_, name.c_str()) == 0) {
    return true;
  }
  remove(draft);
  return false;
}

void private_folder::remove(const std::string& name) const { unlinkat(descriptor_, name.c_str(), 0); }

std::vector<private_folder::file> private_folder::files() const {
  std::vector<file> found;
  const int opened = openat(descriptor_, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (opened < 0) return found;
  const std::unique_ptr<DIR, int (*)(DIR*)> listing{fdopendir(opened), closedir};
  if (listing == nullptr) {
    close(opened);
    return found;
  }
  while (const dirent* entry = readdir(listing.get())) {
    struct stat about{};
    if (fstatat(descriptor_, entry->d_name, &about, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(about.st_mode)) {
      found.push_back({entry->d_name, static_cast<std::uint64_t>(about.st_size), nanoseconds(about.st_mtim)});
    }
  }
  return found;
}

scratch_folder::scratch_folder() {
  for (const std::string_view parent : {environment("TMPDIR"), std::string_view{"/tmp"}}) {
    path_ = fmt::format("{}/heddle-XXXXXX", parent);
    if (parent.starts_with('/') && mkdtemp(path_.data()) != nullptr) return;
  }
  throw error{errc::file, fmt::format("can't make a folder in /tmp: {}", last_complaint()),
              "Set TMPDIR to a folder that can be written."};
}

scratch_folder::~scratch_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string scratch_folder::path(std::string_view name) const { return fmt::format("{}/{}", path_, name); }

void scratch_folder::write(std::string_view name, std::string_view bytes) const {
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path{path(name)}.parent_path(), ignored);
  if (!write_new(AT_FDCWD, path(name), bytes)) {
    throw error{errc::file, fmt::format("can't write {}: {}", path(name), last_complaint())};
  }
}

std::string scratch_folder::read(std::string_view name) const {
  return read_own(AT_FDCWD, path(name), std::numeric_limits<std::uint64_t>::max());
}

// Not from a file, which another process could replace, and which may lie where nothing can be executed.
void* load_symbol_from(std::string_view library, const char* symbol, bool inspectable,
                       std::string& complaint) {
  const int held = memfd_create("heddle kernel", MFD_CLOEXEC);
  void* found = nullptr;
  static std::atomic<std::uint64_t> count{0};
  const std::uint64_t number = ++count;
  if (held >= 0 && write_all(held, library)) {
    std::error_code ignored;
    std::string path =
        fmt::format("/proc/{}/fd/", std::filesystem::read_symlink("/proc/self", ignored).native());
    // The loader knows libraries by their paths, and descriptors are reused. So each path spells a new
    // number.
    for (std::uint64_t bits = number; bits != 0; bits >>= 1U) path += (bits & 1U) != 0 ? "./" : ".//";
    found = load_symbol(path + std::to_string(held), symbol, complaint);
  } else {
    complaint = last_complaint();
  }
  // Debuggers read the library through its descriptor too, so a program's first few keep theirs.
  constexpr std::uint64_t few = 32;
  if (held >= 0 && (found == nullptr || (!inspectable && number > few))) close(held);
  return found;
}

}  // namespace heddle::detail::os

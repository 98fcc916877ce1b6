#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <filesystem>
#include <limits>
#include <memory>

#include "heddle/error.hpp"
#include "os/files.hpp"
#include "os/libraries.hpp"
#include "os/pending_file.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"

namespace heddle::os {
namespace {

std::int64_t nanoseconds(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

bool read_all(int descriptor, std::string& bytes) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t moved = ::read(descriptor, &bytes[done], bytes.size() - done);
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

std::string read_own(int folder, const std::string& name, std::uint64_t most) {
  const int opened = openat(folder, name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (opened < 0) return {};
  std::string bytes;
  struct stat about{};
  if (fstat(opened, &about) == 0 && S_ISREG(about.st_mode) && about.st_uid == geteuid() &&
      static_cast<std::uint64_t>(about.st_size) <= most) {
    bytes.resize(static_cast<std::size_t>(about.st_size));
    if (!read_all(opened, bytes)) bytes.clear();
    mark_used(opened);
  }
  close(opened);
  return bytes;
}

std::string last_complaint() { return std::generic_category().message(errno); }

}  // namespace

std::string file_stamp(const std::string& path) {
  struct stat about{};
  if (stat(path.c_str(), &about) != 0) return {};
  return formatted("{} bytes at {}", about.st_size, nanoseconds(about.st_mtim));
}

private_folder::private_folder(const std::string& parent, std::string_view name) {
  std::error_code ignored;
  std::filesystem::create_directories(parent, ignored);
  const std::string path = formatted("{}/{}-{}", parent, name, geteuid());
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

bool private_folder::replace(const std::string& name, std::string_view bytes) const try {
  pending_file entry{descriptor_, name};
  entry.write(bytes);
  mark_used(entry.descriptor());
  entry.commit();
  return true;
} catch (const std::system_error&) {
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
    path_ = formatted("{}/heddle-XXXXXX", parent);
    if (parent.starts_with('/') && mkdtemp(path_.data()) != nullptr) return;
  }
  throw error{errc::file, formatted("can't make a folder in /tmp: {}", last_complaint()),
              "Set TMPDIR to a folder that can be written."};
}

scratch_folder::~scratch_folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string scratch_folder::path(std::string_view name) const { return formatted("{}/{}", path_, name); }

void scratch_folder::write(std::string_view name, std::string_view bytes) const try {
  std::filesystem::create_directories(std::filesystem::path{path(name)}.parent_path());
  pending_file made{AT_FDCWD, path(name)};
  made.write(bytes);
  made.commit();
} catch (const std::system_error& failure) {
  throw error{errc::file, formatted("can't write {}: {}", path(name), failure.code().message())};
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
        formatted("/proc/{}/fd/", std::filesystem::read_symlink("/proc/self", ignored).native());
    // The loader knows libraries by their paths, and descriptors are reused. So each path spells a new
    // number.
    for (std::uint64_t bits = number; bits != 0; bits >>= 1U) path += (bits & 1U) != 0 ? "./" : ".//";
    complaint = find_library({.chosen = path + std::to_string(held)},
                             [&](const os::library& loaded) { return loaded.bind(found, symbol); });
  } else {
    complaint = last_complaint();
  }
  // Debuggers read the library through its descriptor too, so a program's first few keep theirs.
  constexpr std::uint64_t few = 32;
  if (held >= 0 && (found == nullptr || (!inspectable && number > few))) close(held);
  return found;
}

}  // namespace heddle::os

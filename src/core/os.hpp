// Every call that the core makes to the operating system.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::detail::os {

/// Pages that nothing has touched yet, or null.
void* map_pages(std::size_t bytes);
void unmap_pages(void* pages, std::size_t bytes);

struct memory_size {
  std::size_t free;
  std::size_t total;
};
/// Within the limits of the process's control groups. A test names another `root` for /proc and /sys.
memory_size host_memory(const std::string& root = "");
/// Whether those limits leave room for `bytes`, beside `held` that may not have been touched yet. The system
/// grants more, and kills the process when it uses them.
bool groups_allow(std::size_t bytes, std::size_t held, const std::string& root = "");

/// The value of the first "key : value" line with this key.
std::string proc_field(const std::string& path, std::string_view key);

/// From the system, so that a forked child gets other ones.
std::uint64_t random_word();

std::string processor_name();
std::string processor_architecture();

/// Empty if it isn't set.
std::string_view environment(const char* name);

/// The absolute path of the folder that holds the core library.
const std::string& library_folder();

/// Loads a library for the life of the process. Returns the symbol, or null and the loader's complaint.
void* load_symbol(const std::string& path, const char* symbol, std::string& complaint);

/// A file's size and time of change as text, to tell its versions apart. Empty if it isn't there.
std::string file_stamp(const std::string& path);

/// A folder that only this user can enter. It is held open, so nobody can put another in its place. Nothing
/// here throws: where the folder can't be had, it is empty and refuses to be written.
class private_folder {
 public:
  struct file {
    std::string name;
    std::uint64_t bytes;
    std::int64_t last_use;
  };

  /// The folder `name-UID` in `parent`. Both are made if need be.
  private_folder(const std::string& parent, std::string_view name);
  private_folder(const private_folder&) = delete;
  private_folder& operator=(const private_folder&) = delete;
  ~private_folder();

  /// The file's bytes, or none if it is missing or longer than `most`. This counts as a use.
  std::string read(const std::string& name, std::uint64_t most) const;
  /// Readers see the old file or the whole new one.
  bool replace(const std::string& name, std::string_view bytes) const;
  void remove(const std::string& name) const;
  std::vector<file> files() const;

 private:
  int descriptor_ = -1;
};

/// A new folder for temporary files, which is removed with all in it. Throws `errc::file` if it can't be made
/// or written.
class scratch_folder {
 public:
  scratch_folder();
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder();

  std::string path(std::string_view name) const;
  void write(std::string_view name, std::string_view bytes) const;
  /// Empty if it isn't there.
  std::string read(std::string_view name) const;

 private:
  std::string path_;
};

struct program_result {
  std::string obstacle;  ///< Why it didn't start, or empty.
  bool failed = false;
  std::string output;  ///< Standard output and standard error, in English.
};
/// Runs a program from PATH, with no shell, and waits for it.
program_result run_program(const std::vector<std::string>& command);

/// `load_symbol` for a library that is held in memory. For `users_place` to find its lines, it must be
/// `inspectable`, which takes a file descriptor for good.
void* load_symbol_from(std::string_view library, const char* symbol, bool inspectable,
                       std::string& complaint);

// The rest of the pages and faults serve `sim`.

std::size_t page_size();
enum class protection : std::uint8_t { closed, read_only, open };
/// Applies to every page that the bytes touch.
bool protect(const void* begin, std::size_t bytes, protection allowed);
/// Closed addresses with no memory behind them, or null. Given `at`, they replace what was there.
std::byte* reserve_addresses(std::size_t bytes, void* at = nullptr);
/// Faults the pages in with one call, which is quicker than touching each.
void populate(void* pages, std::size_t bytes);

/// Memory without an address, of which any part can be mapped any number of times. It is never closed.
class memory_file {
 public:
  memory_file();
  bool resize(std::size_t bytes) const;
  /// Gives these bytes' memory back to the system.
  void discard(std::size_t offset, std::size_t bytes) const;
  /// Maps open pages in place of what was at `at`.
  bool map(void* at, std::size_t offset, std::size_t bytes) const;

 private:
  int descriptor_;
};

/// Whether the address is in memory that the process has used, other than its code and constants.
bool is_live_data(const void* address);

struct fault {
  std::byte* address;
  enum class action : std::uint8_t { unknown, read, write } doing;
  /// x86-64 doesn't report an address that no page could have. `address` is then null, and these are the
  /// general registers, one of which probably holds it.
  std::span<const long long> registers{};
};
/// Shows `handler` each invalid access, on the thread that made it. If it returns true, the access is tried
/// again. If not, the fault goes to whoever handled them before. Call it once.
void intercept_faults(bool (*handler)(const fault&));

/// For a signal handler that is short of stack. `call_stack` sees through it. On processors other than x86-64
/// and AArch64, or with no memory to be had, the function runs on the present stack.
void call_on_spare_stack(void (*function)(void*), void* argument);

/// The instructions that this thread is in, innermost first.
std::vector<std::uintptr_t> call_stack();
struct code_place {
  std::string file;  ///< The source file, or if `line` is zero, the binary and the offset in it.
  int line = 0;
};
/// The innermost of these instructions that is neither Heddle's nor the system's. It is slow.
code_place users_place(const std::vector<std::uintptr_t>& stack);

/// Whether this process, or the parent that it was forked from, has ever started a thread.
bool has_had_threads();

/// Has every thread of the process run a memory fence. The first call can take milliseconds.
void fence_all_threads();
/// Old kernels and some sandboxes can't.
bool can_fence_all_threads();

/// Runs `handler` in the child of every later fork.
void after_fork(void (*handler)());
void around_fork(void (*before)(), void (*in_parent)(), void (*in_child)());

/// `std::atexit` for a handler that is told the exit status.
void at_exit(void (*handler)(int status, void* argument), void* argument = nullptr);

}  // namespace heddle::detail::os

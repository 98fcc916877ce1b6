// Mapping one piece of memory at several addresses, and opening and closing them.
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/pages.hpp"

namespace heddle::os {
namespace {

std::byte* page_of(const void* address) {
  return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(address) & ~(page_size() - 1));
}

int holds_constant(dl_phdr_info* image, std::size_t /*size*/, void* address) {
  for (int i = 0; i < image->dlpi_phnum; ++i) {
    const auto& part = image->dlpi_phdr[i];
    const bool constant =
        part.p_type == PT_GNU_RELRO || (part.p_type == PT_LOAD && (part.p_flags & PF_W) == 0);
    if (constant &&
        reinterpret_cast<std::uintptr_t>(address) - image->dlpi_addr - part.p_vaddr < part.p_memsz)
      return 1;
  }
  return 0;
}

}  // namespace

std::size_t page_size() {
  static const auto size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return size;
}

bool protect(const void* begin, std::size_t bytes, protection allowed) {
  const int flags = allowed == protection::open        ? PROT_READ | PROT_WRITE
                    : allowed == protection::read_only ? PROT_READ
                                                       : PROT_NONE;
  std::byte* first = page_of(begin);
  return mprotect(first, bytes + static_cast<std::size_t>(static_cast<const std::byte*>(begin) - first),
                  flags) == 0;
}

std::byte* reserve_addresses(std::size_t bytes, void* at) {
  const int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at != nullptr ? MAP_FIXED : 0);
  void* pages = mmap(at, bytes, PROT_NONE, flags, -1, 0);
  return pages == MAP_FAILED ? nullptr : static_cast<std::byte*>(pages);
}

void populate(void* pages, std::size_t bytes) {
  constexpr int populate_write = 23;  // MADV_POPULATE_WRITE, which glibc names only from 2.35.
  madvise(pages, bytes, populate_write);
}

memory_file::memory_file() : descriptor_{memfd_create("heddle", MFD_CLOEXEC)} {}

bool memory_file::resize(std::size_t bytes) const {
  return ftruncate(descriptor_, static_cast<off_t>(bytes)) == 0;
}

void memory_file::discard(std::size_t offset, std::size_t bytes) const {
  fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
            static_cast<off_t>(bytes));
}

bool memory_file::map(void* at, std::size_t offset, std::size_t bytes) const {
  return mmap(at, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, descriptor_,
              static_cast<off_t>(offset)) != MAP_FAILED;
}

bool is_live_data(const void* address) {
  unsigned char resident = 0;
  return mincore(page_of(address), 1, &resident) == 0 && (resident & 1U) != 0 &&
         dl_iterate_phdr(holds_constant, const_cast<void*>(address)) == 0;
}

}  // namespace heddle::os

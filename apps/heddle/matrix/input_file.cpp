#include "matrix/input_file.hpp"

#include <zlib.h>

#include <cerrno>
#include <new>
#include <system_error>
#include <utility>
#include <vector>

#include "matrix/input_error.hpp"

namespace command {

input_file::input_file(std::string path)
    : path_{std::move(path)}, file_{::gzopen(path_.c_str(), "rbe"), ::gzclose} {
  if (!file_) throw input_error{path_, 0, "can't open it: " + std::generic_category().message(errno)};
}

std::size_t input_file::read(std::span<char> to) {
  const int count = ::gzread(file_.get(), to.data(), static_cast<unsigned>(to.size()));
  int status = Z_OK;
  ::gzerror(file_.get(), &status);
  switch (status) {
    case Z_OK:
      return static_cast<std::size_t>(count);
    case Z_ERRNO:
      throw input_error{path_, 0, "can't read it: " + std::generic_category().message(errno)};
    case Z_MEM_ERROR:
      throw std::bad_alloc{};
    case Z_BUF_ERROR:
      throw input_error{path_, 0, "the gzip archive is cut short. Copy or download it again"};
    default:
      throw input_error{path_, 0, "the gzip archive is damaged. Copy or download it again"};
  }
}

void input_file::check_archive() {
  if (::gzdirect(file_.get()) != 0) return;
  std::vector<char> unwanted(std::size_t{1} << 16U);
  while (read(unwanted) > 0) {
  }
}

}  // namespace command

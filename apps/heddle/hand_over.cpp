#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "solve_command.hpp"

namespace command {

exit_status run_distributed(const solve_request& /*request*/, char** argv) {
  const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("heddle-mpi");
  ::execv(program.c_str(), argv);
  if (errno != ENOENT)
    throw std::system_error{errno, std::generic_category(), "can't start " + program.string()};
  throw std::runtime_error{"--distributed needs " + program.string() +
                           ", which isn't there.\nInstall MPI, and build Heddle again with -DHEDDLE_MPI=ON."};
}

}  // namespace command

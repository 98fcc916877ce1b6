#include <filesystem>
#include <stdexcept>
#include <system_error>

#include "os/programs.hpp"
#include "solve_command.hpp"

namespace command {

exit_status run_distributed(const solve_request& /*request*/, char** argv) try {
  heddle::os::become_sibling("heddle-mpi", argv);
} catch (const std::filesystem::filesystem_error& failure) {
  const std::string program = failure.path1();
  if (failure.code() != std::errc::no_such_file_or_directory)
    throw std::system_error{failure.code(), "can't start " + program};
  throw std::runtime_error{"--distributed needs " + program +
                           ", which isn't there.\nInstall MPI, and build Heddle again with -DHEDDLE_MPI=ON."};
}

}  // namespace command

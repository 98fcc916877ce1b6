#include "heddle/tools.hpp"

#include <optional>
#include <utility>

#include "core/device/registry.hpp"
#include "jit/gpu_code.hpp"
#include "jit/host_compiler.hpp"
#include "jit/shipped.hpp"
#include "os/process.hpp"
#include "tensor/kernels/blas.hpp"

namespace heddle {

std::vector<tool_info> tools() {
  const bool uses_blas = os::environment("HEDDLE_BLAS") != "off";
  std::vector<tool_info> all{
      detail::jit::describe_host_compiler(),
      uses_blas ? detail::fusion::describe_host_blas() : tool_info{"blas", false, "HEDDLE_BLAS is off"}};
  const auto add = [&](std::optional<tool_info> tool) {
    if (tool) all.push_back(std::move(*tool));
  };
  for (const policy vendor : {policy::cuda, policy::hip}) {
    if (detail::load_backend(vendor).table == nullptr) continue;
    all.push_back(detail::jit::describe_gpu_compiler(vendor));
    if (uses_blas) add(detail::fusion::describe_module_blas(vendor));
  }
  add(detail::jit::describe_shipped_kernels());
  return all;
}

}  // namespace heddle

#include "jit/gpu_code.hpp"

#include <exception>
#include <memory>
#include <vector>

#include "core/base/internals.hpp"
#include "core/device/device_state.hpp"
#include "core/device/registry.hpp"
#include "jit/disk_cache.hpp"
#include "jit/library.hpp"
#include "jit/made_once.hpp"
#include "jit/shipped.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "support/formatted.hpp"
#include "support/split.hpp"

namespace heddle::detail::jit {
namespace {

compiler_description compiler_of(policy vendor) {
  const backend& loaded = load_backend(vendor);
  compiler_description description{"the back end has no run-time compiler", "", ""};
  if (loaded.table == nullptr) {
    description.obstacle = loaded.reason.c_str();
  } else if (loaded.table->describe_compiler != nullptr) {
    loaded.table->describe_compiler(&description);
  }
  return description;
}

struct outcome {
  std::string log;
  std::string packed;  ///< The symbol, a null, and the code. Empty if the source doesn't compile.
  std::exception_ptr thrown;

  static void receive(void* state, const char* log, const char* symbol, const char* code,
                      std::size_t bytes) noexcept {
    auto& self = *static_cast<outcome*>(state);
    try {
      self.log = log;
      if (code != nullptr) self.packed.append(symbol).append(1, '\0').append(code, bytes);
    } catch (...) {
      self.thrown = std::current_exception();
    }
  }
};

std::string_view advice_for(policy vendor) {
  return vendor == policy::cuda
             ? "Install the CUDA toolkit, name NVRTC's file in HEDDLE_RTC_LIBRARY, or in Python "
               "run: pip install \"heddle[cuda13]\""
             : "Install ROCm's hipRTC (on an NVIDIA card, NVRTC), or name its file in "
               "HEDDLE_RTC_LIBRARY.";
}

/// An NVIDIA card also runs the code of earlier cards with its major number: "sm_86" that of "sm_80".
std::vector<std::string> architectures_that_suit(std::string_view architecture) {
  std::vector<std::string> all{std::string{architecture}};
  while (architecture.starts_with("sm_") && all.back().back() > '0' && all.back().back() <= '9') {
    std::string earlier = all.back();
    --earlier.back();
    all.push_back(std::move(earlier));
  }
  return all;
}

/// Those of HEDDLE_SAVE_ARCHITECTURES that are for the same maker's cards.
std::vector<std::string> architectures_to_save(std::string_view own) {
  if (!saves_kernels()) return {};
  std::vector<std::string> named = split(os::environment("HEDDLE_SAVE_ARCHITECTURES"), ",; ");
  for (const std::string& each : named) {
    if (each.starts_with("sm_") || each.starts_with("gfx")) continue;
    throw error{errc::invalid_argument,
                formatted("HEDDLE_SAVE_ARCHITECTURES has \"{}\", which is not an architecture", each),
                "Write, for example, sm_80,sm_90 or gfx942."};
  }
  std::erase_if(named,
                [&](const std::string& each) { return each.starts_with("sm_") != own.starts_with("sm_"); });
  return named;
}

/// What `outcome` packs, from the disk cache or the compiler.
std::string compile_packed(policy vendor, std::string_view architecture, std::string_view source,
                           std::string_view entry, const origin& from) {
  const compiler_description compiler = compiler_of(vendor);
  if (*compiler.obstacle != '\0') {
    throw error{errc::unsupported,
                formatted("can't compile {} for {}: {}", from.subject, to_string(vendor), compiler.obstacle),
                advice_for(vendor),
                {.where = from.where}};
  }
  // A version number leaves out the patch level, so the library's own stamp is in the key too.
  const std::string key = formatted("{}\n{}\n{}\n{}\n{}\n{}", kernel_library_digest(), compiler.settings,
                                    os::file_stamp(compiler.library), architecture, entry, source);
  return cached_on_disk(key, [&] {
    const std::string texts[] = {std::string{source}, std::string{entry}, std::string{architecture}};
    outcome made;
    std::vector<const char*> names;
    std::vector<const char*> contents;
    for (const header& each : kernel_library()) {
      names.push_back(each.name);
      contents.push_back(each.text);
    }
    const compile_job job{texts[0].c_str(),
                          texts[1].c_str(),
                          texts[2].c_str(),
                          from.is_whole_cuda,
                          static_cast<int>(names.size()),
                          names.data(),
                          contents.data(),
                          &made,
                          outcome::receive};
    load_backend(vendor).table->compile(&job);
    if (made.thrown) std::rethrow_exception(made.thrown);
    if (!made.packed.empty()) return std::move(made.packed);
    made.log.erase(made.log.find_last_not_of(" \n") + 1);
    throw error{errc::compile_failed,
                formatted("{} doesn't compile for {}", from.subject, architecture),
                made.log,
                {.where = from.where, .vendor_text = made.log}};
  });
}

}  // namespace

tool_info describe_gpu_compiler(policy vendor) {
  const compiler_description compiler = compiler_of(vendor);
  const char* name = vendor == policy::cuda ? "nvrtc" : "hiprtc";
  if (*compiler.obstacle != '\0')
    return {name, false, formatted("{}. {}", compiler.obstacle, advice_for(vendor))};
  const std::string_view settings = compiler.settings;
  return {name, true, formatted("{}, in {}", settings.substr(0, settings.find(" -")), compiler.library)};
}

std::string gpu_compiler_obstacle(policy vendor) { return compiler_of(vendor).obstacle; }

gpu_image compile_image(policy vendor, std::string_view architecture, std::string_view source,
                        std::string_view entry, const origin& from) {
  const shippable kernel{formatted("{} {} {}", to_string(vendor), from.is_whole_cuda, entry), source,
                         architectures_that_suit(architecture), architectures_to_save(architecture)};
  const std::string packed = shipped_or_compiled(
      kernel, [&](const std::string& target) { return compile_packed(vendor, target, source, entry, from); });
  const std::size_t symbol_size = packed.find('\0');
  return {.symbol = packed.substr(0, symbol_size), .code = packed.substr(symbol_size + 1)};
}

const gpu_function& compile_for_gpu(const device& on, std::string_view source, std::string_view entry,
                                    const origin& from) {
  static auto& known = *new made_once<gpu_function>;
  device_state& state = state_of(on, from.where);
  return known.get(formatted("{}\n{}\n{}", state.name, entry, source), [&] {
    const std::string action = formatted("load {}", from.subject);
    state.require_usable({action, from.where});
    auto function = std::make_unique<gpu_function>();
    function->image = compile_image(state.policy, state.properties.architecture, source, entry, from);
    function->table = &state.table;
    state.call({action, from.where}, &backend_table::load_function, function->image.code.data(),
               function->image.symbol.c_str(), &function->loaded);
    return function;
  });
}

}  // namespace heddle::detail::jit

// HEDDLE_CHECK. On a GPU it fills in a `failure_report`, whose layout it is given as macros.
R"text(
#define HEDDLE_CHECK(...) ::heddle::detail::check(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

#ifdef HEDDLE_ON_GPU
namespace heddle::detail {
struct kernel_context {
  char* report;
  unsigned* claim;
  const void* kernel;
};
__shared__ kernel_context context;

inline void copy_text(const char* from, char* to) {
  for (int left = HEDDLE_REPORT_text_size - 1; left > 0 && *from != 0; --left) *to++ = *from++;
  *to = 0;
}

__device__ __attribute__((noinline)) void fail(const char* condition, const char* file, int line) {
  const atomic_ref claim{*context.claim};
  if (claim.load() != 0 || claim.exchange(1) != 0) return;
  char* const report = context.report;
  *reinterpret_cast<int*>(report + HEDDLE_REPORT_line) = line;
  *reinterpret_cast<const void**>(report + HEDDLE_REPORT_kernel) = context.kernel;
  *reinterpret_cast<int*>(report + HEDDLE_REPORT_rank) = 0;
  copy_text(file, report + HEDDLE_REPORT_file);
  copy_text(condition, report + HEDDLE_REPORT_condition);
  __threadfence_system();
  *reinterpret_cast<volatile unsigned*>(report + HEDDLE_REPORT_complete) = 1;
  __threadfence_system();
}
}  // namespace heddle::detail
#else
namespace heddle::detail {
inline void fail(const char* condition, const char* file, int line) { heddle_exports.fail(condition, file, line); }
}  // namespace heddle::detail
#endif

namespace heddle::detail {
inline bool check(bool holds, const char* condition, const char* file, int line) {
  if (!holds) fail(condition, file, line);
  return holds;
}
}  // namespace heddle::detail
)text"

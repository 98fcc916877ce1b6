// The function that a launch calls. The macros list the loop's own parameters, each after a comma.
R"text(
#ifdef HEDDLE_ON_GPU
// Each thread of a large loop takes a batch of indices, whose loads are then all in flight together.
extern "C" __global__ void __launch_bounds__(HEDDLE_BLOCK)
heddle_loop(long first, long last, long n, int steps
#if HEDDLE_HAS_CHECKS
            , heddle::detail::kernel_context context
#endif
            HEDDLE_PARAMETERS) {
#if HEDDLE_HAS_CHECKS
  if (threadIdx.x == 0) heddle::detail::context = context;
  __syncthreads();
#endif
  long i = first + long(blockIdx.x) * (HEDDLE_BLOCK * steps) + long(threadIdx.x);
  if (HEDDLE_UNROLLED && steps == HEDDLE_BATCH && last - i > (HEDDLE_BATCH - 1) * HEDDLE_BLOCK) {
#pragma unroll
    for (int k = 0; k < HEDDLE_BATCH; ++k) heddle::text::heddle_body(i + k * HEDDLE_BLOCK, n HEDDLE_ARGUMENTS);
  } else {
#pragma unroll 1
    for (; steps > 0 && i < last; --steps, i += HEDDLE_BLOCK) heddle::text::heddle_body(i, n HEDDLE_ARGUMENTS);
  }
}
#else
// Inlining would lose what the parameters promise about overlap.
static __attribute__((noinline, flatten)) void heddle_run(long first, long last, long n HEDDLE_PARAMETERS) {
  for (long i = first; i < last; ++i) heddle::text::heddle_body(i, n HEDDLE_ARGUMENTS);
}

void heddle_loop(long first, long last, long n, void* const* addresses) {
  heddle_run(first, last, n HEDDLE_UNPACKED);
}
#endif
)text"

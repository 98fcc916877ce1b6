// CUDA's own graphs, with loops whose condition never leaves the device.
#include <memory>
#include <vector>

#include "backends/gpu/runtime.hpp"
#include "heddle/kernel/gpu/intrinsics.hpp"

namespace heddle::detail::gpu {
namespace {

struct native_graph {
  cudaGraph_t nodes = nullptr;
  cudaGraphExec_t executable = nullptr;
};

/// A stream captures into one graph at a time. For a loop it leaves the outer graph, captures the body, and
/// comes back behind the loop's node. So a library that is bound to the stream is captured in bodies too.
struct capture_state {
  struct open_loop {
    graph_loop loop;
    cudaGraphConditionalHandle handle;
    cudaGraph_t outer;
    cudaGraphNode_t node;
  };

  stream_type stream;
  cudaGraph_t root;
  cudaGraph_t current;
  std::vector<open_loop> loops;
};

/// Reading the host's memory takes longer than a short round, so this looks only now and then.
__device__ bool is_stopped(const graph_loop& loop, bool first) {
  if (loop.stop == nullptr) return false;
  constexpr index_t nanoseconds_between_looks = 10'000'000;
  index_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  index_t& last_look = loop.rounds[1];
  if (!first && now - last_look < nanoseconds_between_looks) return false;
  last_look = now;
  return !first && *static_cast<const volatile unsigned*>(loop.stop) != 0;
}

__global__ void decide(cudaGraphConditionalHandle handle, graph_loop loop, bool first) {
  const index_t rounds = first ? 0 : *loop.rounds + 1;
  const bool again = *loop.condition && rounds < loop.limit && !is_stopped(loop, first);
  *loop.rounds = rounds;
  cudaGraphSetConditional(handle, again ? 1 : 0);
  if (again) return;
  *loop.result = rounds;
  signal_host(loop.ready);
}

/// Relaxed, so that the pool can still allocate and other threads aren't restricted.
int capture_into(capture_state& state, cudaGraph_t graph, const cudaGraphNode_t* after) {
  state.current = graph;
  HEDDLE_GPU_TRY(StreamBeginCaptureToGraph, state.stream, graph, after, nullptr, after != nullptr ? 1 : 0,
                 cudaStreamCaptureModeRelaxed);
  return 0;
}

int stop_capturing(const capture_state& state) {
  cudaGraph_t same = nullptr;
  HEDDLE_GPU_TRY(StreamEndCapture, state.stream, &same);
  return 0;
}

/// Adds a node behind all that has been captured.
int append_node(const capture_state& state, cudaGraphNodeParams& parameters, cudaGraphNode_t& node) {
  cudaStreamCaptureStatus status{};
  const cudaGraphNode_t* last = nullptr;
  std::size_t count = 0;
#if CUDART_VERSION >= 13000
  HEDDLE_GPU_TRY(StreamGetCaptureInfo, state.stream, &status, nullptr, nullptr, &last, nullptr, &count);
  HEDDLE_GPU_TRY(GraphAddNode, &node, state.current, last, nullptr, count, &parameters);
  HEDDLE_GPU_TRY(StreamUpdateCaptureDependencies, state.stream, &node, nullptr, 1,
                 cudaStreamSetCaptureDependencies);
#else
  HEDDLE_GPU_TRY(StreamGetCaptureInfo, state.stream, &status, nullptr, nullptr, &last, &count);
  HEDDLE_GPU_TRY(GraphAddNode, &node, state.current, last, count, &parameters);
  HEDDLE_GPU_TRY(StreamUpdateCaptureDependencies, state.stream, &node, 1, cudaStreamSetCaptureDependencies);
#endif
  return 0;
}

int capture_begin(void* stream, void** capture) {
  auto state = std::make_unique<capture_state>();
  state->stream = as_stream(stream);
  HEDDLE_GPU_TRY(GraphCreate, &state->root, 0);
  if (const int status = capture_into(*state, state->root, nullptr); status != 0) {
    take_status(cudaGraphDestroy(state->root));
    return status;
  }
  *capture = state.release();
  return 0;
}

int capture_end(void* capture, void** graph) {
  const std::unique_ptr<capture_state> state{static_cast<capture_state*>(capture)};
  // The driver disposes of a graph whose capture was broken.
  int status = stop_capturing(*state);
  if (status != 0) return status;
  native_graph made{.nodes = state->root};
  if (graph != nullptr) status = take_status(cudaGraphInstantiate(&made.executable, made.nodes, 0));
  if (made.executable != nullptr) {
    *graph = new native_graph{made};
  } else {
    take_status(cudaGraphDestroy(made.nodes));
  }
  return status;
}

int capture_loop_begin(void* capture, const graph_loop* loop) {
  capture_state& state = *static_cast<capture_state*>(capture);
  capture_state::open_loop opened{.loop = *loop, .handle = {}, .outer = state.current, .node = {}};
  HEDDLE_GPU_TRY(GraphConditionalHandleCreate, &opened.handle, state.current, 0, 0);
  if (const int status = launch(decide, 1, 1, state.stream, opened.handle, *loop, true); status != 0)
    return status;
  cudaGraphNodeParams parameters{};
  parameters.type = cudaGraphNodeTypeConditional;
  parameters.conditional.handle = opened.handle;
  parameters.conditional.type = cudaGraphCondTypeWhile;
  parameters.conditional.size = 1;
  if (const int status = append_node(state, parameters, opened.node); status != 0) return status;
  if (const int status = stop_capturing(state); status != 0) return status;
  state.loops.push_back(opened);
  return capture_into(state, parameters.conditional.phGraph_out[0], nullptr);
}

int capture_loop_end(void* capture) {
  capture_state& state = *static_cast<capture_state*>(capture);
  const capture_state::open_loop closed = state.loops.back();
  state.loops.pop_back();
  if (const int status = launch(decide, 1, 1, state.stream, closed.handle, closed.loop, false); status != 0)
    return status;
  if (const int status = stop_capturing(state); status != 0) return status;
  return capture_into(state, closed.outer, &closed.node);
}

int capture_graph(void* capture, void* graph) {
  cudaGraphNodeParams parameters{};
  parameters.type = cudaGraphNodeTypeGraph;
  parameters.graph.graph = static_cast<native_graph*>(graph)->nodes;
  cudaGraphNode_t node = nullptr;
  return append_node(*static_cast<capture_state*>(capture), parameters, node);
}

int pin(void* pointer, std::size_t bytes) {
  return take_status(cudaHostRegister(pointer, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped));
}

int unpin(void* pointer) { return take_status(cudaHostUnregister(pointer)); }

int graph_launch(void* stream, void* graph) {
  return take_status(cudaGraphLaunch(static_cast<native_graph*>(graph)->executable, as_stream(stream)));
}

int graph_destroy(void* graph) {
  const std::unique_ptr<native_graph> done{static_cast<native_graph*>(graph)};
  HEDDLE_GPU_TRY(GraphExecDestroy, done->executable);
  HEDDLE_GPU_TRY(GraphDestroy, done->nodes);
  return 0;
}

}  // namespace

void add_graphs(backend_table& table) {
  table.capture_begin = entry<capture_begin>;
  table.capture_end = entry<capture_end>;
  table.capture_loop_begin = entry<capture_loop_begin>;
  table.capture_loop_end = entry<capture_loop_end>;
  table.capture_graph = entry<capture_graph>;
  table.pin = entry<pin>;
  table.unpin = entry<unpin>;
  table.graph_launch = entry<graph_launch>;
  table.graph_destroy = entry<graph_destroy>;
}

}  // namespace heddle::detail::gpu

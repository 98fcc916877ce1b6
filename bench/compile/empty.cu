// The least that launches a lambda, to time the compiler on.
template <class F>
__global__ void run(F f) {
  f();
}

void launch() {
  run<<<1, 1>>>([] __device__() {});
}

// The baseline of `host-add`, in a library of its own so that the C# benchmark can call it too.
#pragma once

/// Allocates, copies, launches and copies back. `n` is a multiple of 256. Returns CUDA's status.
extern "C" int add_the_plain_way(const float* a, const float* b, float* sum, int n);

// The index type, and the macros that mark code for devices.
#pragma once

#include <cstddef>
#include <cstdint>

#include "heddle/kernel/config.hpp"

// A program's own products can't be guarded as Heddle's are, so the assembler refuses the instructions.
#if defined(HEDDLE_DETAIL_FUSES_NEIGHBOURS) && defined(__x86_64__) && !defined(HEDDLE_ALLOW_FMADDSUB)
asm(R"(.ifndef .Lheddle_watches_products
.set .Lheddle_watches_products, 1
.irp steps, addsub, subadd
.irp form, 132ps, 213ps, 231ps, 132pd, 213pd, 231pd
.macro vfm\steps\form operands:vararg
.error "heddle: this g++ has fused a product and a sum in a REPRODUCIBLE file, so the CPU's bits would differ from a GPU's. Use g++ 12.3 or later, or hd::complex, or give this file -fno-tree-vectorize. If you wrote the instruction yourself, define HEDDLE_ALLOW_FMADDSUB."
.endm
.endr
.endr
.endif)");
#endif

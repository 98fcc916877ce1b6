// The index type, and the macros that mark code for devices.
#pragma once

#include <cstddef>
#include <cstdint>

#include "heddle/kernel/config.hpp"

// A program's own products can't be guarded as Heddle's are, so the assembler refuses the instructions.
#if defined(HEDDLE_DETAIL_FUSES_NEIGHBOURS) && !defined(HEDDLE_ALLOW_FUSED_PRODUCTS)
asm(R"(.ifndef .Lheddle_watches_products
.set .Lheddle_watches_products, 1
.irp instruction, fcmla, vfmaddsub132ps, vfmaddsub213ps, vfmaddsub231ps, vfmaddsub132pd, vfmaddsub213pd, vfmaddsub231pd, vfmsubadd132ps, vfmsubadd213ps, vfmsubadd231ps, vfmsubadd132pd, vfmsubadd213pd, vfmsubadd231pd
.macro \instruction operands:vararg
.error "heddle: this g++ has fused a product and a sum in a REPRODUCIBLE file, so the CPU's bits would differ from a GPU's. Use hd::complex, or give this file -fno-tree-vectorize. On x86-64, g++ 12.3 mends it, and on AArch64, -march=armv8-a. If you wrote the instruction yourself, define HEDDLE_ALLOW_FUSED_PRODUCTS."
.endm
.endr
.endif)");
#endif

// Written by scripts/generate-coefficients. Change that script, not this file.
#pragma once

#include "heddle/kernel/math/arithmetic.hpp"

// clang-format off
// NOLINTBEGIN(modernize-use-std-numbers)
namespace heddle::detail::portable {

// A name that ends in `_low` is what rounding took from the one before it.
template <class T> inline constexpr T ln2 = by_type<T>(0x1.62e43p-1F, 0x1.62e42fefa39efp-1);
template <class T> inline constexpr T ln2_low = by_type<T>(-0x1.05c61p-29F, 0x1.abc9e3b39803fp-56);
template <class T> inline constexpr T log2_e = by_type<T>(0x1.715476p+0F, 0x1.71547652b82fep+0);
template <class T> inline constexpr T log2_e_low = by_type<T>(0x1.4ae0cp-26F, 0x1.777d0ffda0d24p-56);
template <class T> inline constexpr T log10_e = by_type<T>(0x1.bcb7b2p-2F, 0x1.bcb7b1526e50ep-2);
template <class T> inline constexpr T log10_e_low = by_type<T>(-0x1.5b235ep-27F, 0x1.95355baaafad3p-57);
template <class T> inline constexpr T log10_2 = by_type<T>(0x1.344136p-2F, 0x1.34413509f79ffp-2);
template <class T> inline constexpr T log10_2_low = by_type<T>(-0x1.ec10cp-27F, -0x1.9dc1da994fd21p-59);
template <class T> inline constexpr T twelfth = by_type<T>(0x1.555556p-4F, 0x1.5555555555555p-4);
template <class T> inline constexpr T twelfth_low = by_type<T>(-0x1.555556p-29F, 0x1.5555555555555p-58);
template <class T> inline constexpr T root_of_half = by_type<T>(0x1.6a09e6p-1F, 0x1.6a09e667f3bcdp-1);
template <class T> inline constexpr T half_pi = by_type<T>(0x1.921fb6p+0F, 0x1.921fb54442d18p+0);
template <class T> inline constexpr T half_pi_low = by_type<T>(-0x1.777a5cp-25F, 0x1.1a62633145c07p-54);
template <class T> inline constexpr T half_pi_lowest = by_type<T>(-0x1.ee59dap-50F, -0x1.f1976b7ed8fbcp-110);
template <class T> inline constexpr T two_over_pi = by_type<T>(0x1.45f306p-1F, 0x1.45f306dc9c883p-1);

/// In units of 2^-64.
inline constexpr uint64_t quarter_pi_bits = 0xc90fdaa22168c235;

/// Word `k` counts units of 2^(-64 k).
HEDDLE_DETAIL_MATH uint64_t word_of_two_over_pi(unsigned k) {
  static constexpr uint64_t words[] = {
      0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
      0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
      0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
  return words[k];
}

/// exp(x) = 1 + x + x^2 P(x), for x within 0.3467 of zero.
template <class T>
HEDDLE_DETAIL_MATH T exp_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-28.2.
    return horner(x, 0x1.6a5fcap-10F, 0x1.123ab2p-7F, 0x1.5558ap-5F, 0x1.55549p-3F, 0x1.fffffcp-2F);
  } else {  // The fit is within 2^-57.9.
    return horner(x, horner(x, horner(x * x, 0x1.ad9bf9e7a69d4p-26, 0x1.71df1335e99a9p-19,
        0x1.a01a01328346ep-13, 0x1.1111111126374p-7), horner(x * x, 0x1.28ae16b5bf45ap-22,
        0x1.a0199945cc60fp-16, 0x1.6c16c1847ecc5p-10, 0x1.55555555506a4p-5)), 0x1.55555555555p-3,
        0x1.000000000000ap-1);
  }
}

/// The same, with a small error relative to exp(x) - 1.
template <class T>
HEDDLE_DETAIL_MATH T expm1_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-26.1.
    return horner(x, 0x1.6b712p-10F, 0x1.12279ep-7F, 0x1.555718p-5F, 0x1.5554bp-3F, 0x1.fffffep-2F);
  } else {  // The fit is within 2^-55.5.
    return horner(x, horner(x, horner(x * x, 0x1.ae8b40ec85ce1p-26, 0x1.71de7498faa87p-19,
        0x1.a01a017d7c0a1p-13, 0x1.11111111177f5p-7), horner(x * x, 0x1.28a299a0d6161p-22,
        0x1.a019a699ab7a2p-16, 0x1.6c16c17f30abap-10, 0x1.555555555210ap-5)), 0x1.555555555553fp-3,
        0x1.0000000000005p-1);
  }
}

/// 2^x = 1 + x P(x), for x within 0.5 of zero.
template <class T>
HEDDLE_DETAIL_MATH T exp2_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-27.9.
    return horner(x, 0x1.3ec206p-13F, 0x1.5f0ca2p-10F, 0x1.3b31fcp-7F, 0x1.c6af74p-5F, 0x1.ebfbd6p-3F,
        0x1.62e43p-1F);
  } else {  // The fit is within 2^-57.4.
    return horner(x, horner(x, horner(x * x, 0x1.e61af3bc105e4p-28, 0x1.62bfc7d7e1abap-20,
        0x1.4309130ebe978p-13, 0x1.3b2ab6fba01b2p-7), horner(x * x, 0x1.e955750e26a1ep-32,
        0x1.b5253559b8c4fp-24, 0x1.ffcbfc5e6461fp-17, 0x1.5d87fe78a001bp-10, 0x1.c6b08d704a127p-5)),
        0x1.ebfbdff82c5a4p-3, 0x1.62e42fefa39efp-1);
  }
}

/// log(1 + x) = x + x^2 P(x), for 1 + x between the roots of 1/2 and 2.
template <class T>
HEDDLE_DETAIL_MATH T log_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-27.8.
    return horner(x, -0x1.38256ap-4F, 0x1.0858dp-3F, -0x1.0f41c8p-3F, 0x1.226f2p-3F, -0x1.5425b4p-3F,
        0x1.99a41p-3F, -0x1.000432p-2F, 0x1.55555p-2F, -0x1.fffff8p-2F);
  } else {  // The fit is within 2^-56.7.
    return horner(x, horner(x, horner(x * x, horner((x * x) * (x * x), 0x1.0b563da2b60aep-4,
        0x1.11d6e6757a21ap-4, 0x1.745d430295eb7p-4, 0x1.24924922145d7p-3), horner((x * x) * (x * x),
        0x1.aaf94d3f9214fp-6, 0x1.cfc15c9851b2bp-5, 0x1.3b0aebd8a92d6p-4, 0x1.c71c71eb7e408p-4,
        0x1.99999999a201ep-3)), horner(x * x, horner((x * x) * (x * x), -0x1.d18d58765bb63p-5,
        -0x1.24dca59e20b89p-4, -0x1.9999c9297114p-4, -0x1.55555556e2e55p-3), horner((x * x) * (x * x),
        -0x1.eac0ffa2cc621p-5, -0x1.fb661f3c8b0d4p-5, -0x1.55506fef1ef9p-4, -0x1.fffffef62a4eap-4,
        -0x1.fffffffffdedcp-3))), 0x1.5555555555518p-2, -0x1.0000000000003p-1);
  }
}

/// 2 atanh(x / 2) = x + x^3 / 12 + x^5 P(x^2), for x up to 0.3432.
template <class T>
HEDDLE_DETAIL_MATH T long_log_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-36.8.
    return horner(x, 0x1.dfa11ep-12F, 0x1.24528p-9F, 0x1.999ap-7F);
  } else {  // The fit is within 2^-66.3.
    return horner(x, 0x1.0e44f7636ab74p-20, 0x1.0f7fab99c9aa9p-18, 0x1.3b1eeea74a623p-16,
        0x1.745ce9d51e197p-14, 0x1.c71c722d8f654p-12, 0x1.2492492457b8ap-9, 0x1.9999999999b31p-7);
  }
}

/// Roughly x^(-1/3), for x between 2^-1.5 and 2^1.5.
template <class T>
HEDDLE_DETAIL_MATH T inverse_cbrt_guess(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-7.1.
    return horner(x, 0x1.aff9bep-5F, -0x1.a7f9d2p-2F, 0x1.396e44p+0F, -0x1.c2be02p+0F, 0x1.e422bp+0F);
  } else {  // The fit is within 2^-7.1.
    return horner(x, 0x1.aff9bd4423a02p-5, -0x1.a7f9d02772ed3p-2, 0x1.396e42ed4dd77p+0, -0x1.c2be016074bc8p+0,
        0x1.e422afb6afdf6p+0);
  }
}

/// sin(x) = x + x^3 P(x^2), for x up to 0.79.
template <class T>
HEDDLE_DETAIL_MATH T sin_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-27.8.
    return horner(x, -0x1.992462p-13F, 0x1.1106d6p-7F, -0x1.555544p-3F);
  } else {  // The fit is within 2^-57.8.
    return horner(x, 0x1.5d83726946ca3p-33, -0x1.ae5e30038b4c1p-26, 0x1.71de35316690dp-19,
        -0x1.a01a019bbe991p-13, 0x1.111111110f5c9p-7, -0x1.5555555555547p-3);
  }
}

/// cos(x) = 1 + x^2 P(x^2), for x up to 0.79.
template <class T>
HEDDLE_DETAIL_MATH T cos_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-32.9.
    return horner(x, 0x1.99e334p-16F, -0x1.6c0c1ep-10F, 0x1.55554ap-5F, -0x1p-1F);
  } else {  // The fit is within 2^-63.6.
    return horner(x, -0x1.8f9260120620ep-37, 0x1.1ee9b398f4015p-29, -0x1.27e4f7b3d69e4p-22,
        0x1.a01a019c34c9ep-16, -0x1.6c16c16c14c2fp-10, 0x1.5555555555549p-5, -0x1p-1);
  }
}

/// tan(x) = x + x^3 P(x^2), for x up to 0.79.
template <class T>
HEDDLE_DETAIL_MATH T tan_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-29.3.
    return horner(x, 0x1.2385d8p-8F, -0x1.d2ddfap-15F, 0x1.66cfep-7F, 0x1.5bf68ap-6F, 0x1.baee0ap-5F,
        0x1.110d24p-3F, 0x1.555562p-2F);
  } else {  // The fit is within 2^-55.9.
    return horner(x, horner(x, horner(x * x, 0x1.6772a65df0debp-16, 0x1.896884d1c8a5ep-14,
        0x1.25613cb2d9c57p-13, 0x1.3847247b463ddp-11, 0x1.d6d9f547ce359p-9, 0x1.664f49d9ac0eap-6), horner(x *
        x, -0x1.8c1429a44004bp-15, -0x1.0514222f84cf3p-15, 0x1.ceecc1e40a2e6p-13, 0x1.7d52380689b8cp-10,
        0x1.226e0cf6613d1p-7, 0x1.ba1ba1b362ed5p-5)), 0x1.111111111991fp-3, 0x1.55555555554ddp-2);
  }
}

/// asin(x) = x + x^3 P(x^2), for x up to 0.5.
template <class T>
HEDDLE_DETAIL_MATH T asin_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-27.6.
    return horner(x, 0x1.59597ap-5F, 0x1.8c4182p-6F, 0x1.747b7p-5F, 0x1.330206p-4F, 0x1.5555c8p-3F);
  } else {  // The fit is within 2^-55.9.
    return horner(x, horner(x, horner(x * x, 0x1.056919a3d9a9ep-5, 0x1.3fec8c3eac095p-6, 0x1.8ec1a03b1b7dcp-7,
        0x1.1c6bdf14e006bp-6, 0x1.f1c72c376829dp-6), horner(x * x, -0x1.09c676fbba58cp-6,
        0x1.abdb36ba9601cp-8, 0x1.c6fdf5eb1a77cp-7, 0x1.6e89f4698217cp-6, 0x1.6db6db427e674p-5)),
        0x1.333333336e7ccp-4, 0x1.555555555539p-3);
  }
}

/// atan(x) = x + x^3 P(x^2), for x up to 1.0.
template <class T>
HEDDLE_DETAIL_MATH T atan_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-25.8.
    return horner(x, 0x1.7ea0b4p-9F, -0x1.0c1404p-6F, 0x1.61eb02p-5F, -0x1.354f22p-4F, 0x1.b4dddep-4F,
        -0x1.230a7cp-3F, 0x1.9978eap-3F, -0x1.5554dcp-2F);
  } else {  // The fit is within 2^-57.6.
    return horner(x, horner(x, horner(x * x, horner((x * x) * (x * x), 0x1.b38351db31cd5p-11,
        0x1.681bae9fa2dep-6, 0x1.82d90c2d1dd96p-5, 0x1.3b13663651efbp-4), horner((x * x) * (x * x),
        0x1.bb4bff8663ae7p-17, 0x1.d7645681278ccp-8, 0x1.2c25690dcc6bdp-5, 0x1.e1bb851abb13ep-5,
        0x1.c71c717f396b7p-4)), horner(x * x, horner((x * x) * (x * x), -0x1.79e3bdcf54d1p-9,
        -0x1.e9de71b6a24cfp-6, -0x1.ae5de5977cfaap-5, -0x1.745d11a523163p-4), horner((x * x) * (x * x),
        -0x1.3ed02f165e194p-13, -0x1.c752c2c6ce4b2p-7, -0x1.599f75f9509acp-5, -0x1.110e4e2ebfa75p-4,
        -0x1.249249237c6b1p-3))), 0x1.99999999954bap-3, -0x1.5555555555525p-2);
  }
}

/// sinh(x) = x + x^3 P(x^2), for x up to 0.3467.
template <class T>
HEDDLE_DETAIL_MATH T sinh_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-34.1.
    return horner(x, 0x1.a293c8p-13F, 0x1.110fep-7F, 0x1.555556p-3F);
  } else {  // The fit is within 2^-61.7.
    return horner(x, 0x1.af5f39db651fp-26, 0x1.71ddf80863f0bp-19, 0x1.a01a01b005d08p-13, 0x1.111111110f651p-7,
        0x1.5555555555559p-3);
  }
}

/// cosh(x) = 1 + x^2 P(x^2), for x up to 0.3467.
template <class T>
HEDDLE_DETAIL_MATH T cosh_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-33.2.
    return horner(x, 0x1.6d5152p-10F, 0x1.5554e4p-5F, 0x1p-1F);
  } else {  // The fit is within 2^-58.0.
    return horner(x, 0x1.28af83ccce5cdp-22, 0x1.a019978488a76p-16, 0x1.6c16c185410eep-10,
        0x1.555555555025dp-5, 0x1.000000000000bp-1);
  }
}

/// tanh(x) = x + x^3 P(x^2), for x up to 0.3467.
template <class T>
HEDDLE_DETAIL_MATH T tanh_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-31.1.
    return horner(x, 0x1.3f130ap-6F, -0x1.b830aap-5F, 0x1.110c4cp-3F, -0x1.55554ep-2F);
  } else {  // The fit is within 2^-56.7.
    return horner(x, 0x1.f3ae707e521ecp-12, -0x1.774586c213283p-10, 0x1.d6740956e6e0fp-9,
        -0x1.226c8fd21a3b6p-7, 0x1.664f4006d824fp-6, -0x1.ba1ba1a1dc7ebp-5, 0x1.1111111100479p-3,
        -0x1.55555555554d6p-2);
  }
}

/// -log(erfc(x)) = x + x P(x), from zero to where erf(x) rounds to 1.
template <class T>
HEDDLE_DETAIL_MATH T erf_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-27.6.
    return horner(x, -0x1.38b368p-17F, 0x1.efe524p-14F, -0x1.4cf3c8p-11F, 0x1.b622fp-10F, -0x1.5a3cccp-13F,
        -0x1.39c1ep-6F, 0x1.a4f96ep-4F, 0x1.45f2fep-1F, 0x1.06eba8p-3F);
  } else {  // The fit is within 2^-55.3.
    return horner(x, horner(x, horner(x * x, horner((x * x) * (x * x), -0x1.db0fe7634fc86p-39,
        -0x1.736a1ac696241p-27, 0x1.316a59ac31869p-21, -0x1.f03c16926dd14p-16, 0x1.bca691203e253p-10),
        horner((x * x) * (x * x), -0x1.03c2f589683edp-48, -0x1.9ecf52224e99bp-32, -0x1.1c08f2b8eae57p-24,
        0x1.a413ba13684d1p-19, 0x1.b2988a643eec1p-16, -0x1.39668590bfe71p-6)), horner(x * x, horner((x * x) *
        (x * x), 0x1.7b9cbe898c1ffp-35, 0x1.2a3e58de917b3p-25, -0x1.1112fbe304b7bp-19, 0x1.0e3456a5c96b6p-14,
        -0x1.b6b6a0d3e0cb1p-13), horner((x * x) * (x * x), 0x1.6ce1e61da4538p-43, 0x1.4576db1da0e99p-29,
        -0x1.722ec6aff1053p-27, 0x1.a9d3a4b7e777fp-19, -0x1.356635836e018p-11, 0x1.a4f4e2a1aa723p-4))),
        0x1.45f306dc9c8cfp-1, 0x1.06eba8214db68p-3);
  }
}

/// erfc(x) = exp(-x^2) (1 + u P(u - 1/2)) / (1 + 2 x), with u = x / (x + 3), until it rounds to 0.
template <class T>
HEDDLE_DETAIL_MATH T erfc_tail(T x) {
  if constexpr (is_float<T>) {  // The fit is within 2^-26.6.
    return horner(x, horner(x, horner(x * x, -0x1.0db16p-2F, 0x1.4880f6p-1F, -0x1.86cfc6p+0F,
        -0x1.b0fd28p+1F), horner(x * x, -0x1.03195cp-2F, 0x1.73c786p-8F, 0x1.7974f8p+1F, 0x1.5d4088p+1F)),
        -0x1.8df4dp+0F, 0x1.03148cp-1F);
  } else {  // The fit is within 2^-56.2.
    return horner(x, horner(x, horner(x * x, horner((x * x) * (x * x), -0x1.6e040b42ed477p-6,
        -0x1.9c333e39828e8p-5, -0x1.cbda5c463a832p-5, -0x1.b58ad2dc787fap-3, -0x1.86984b2e182ffp+0), horner((x
        * x) * (x * x), 0x1.62049e42a79ebp-5, 0x1.9f4b96e8ddc13p-5, 0x1.6ac34ac556379p-4,
        0x1.426c15209fecfp-1, -0x1.b0fdddbee46f3p+1)), horner(x * x, horner((x * x) * (x * x),
        -0x1.55031f8020dfdp-10, -0x1.bc2f89f6b1374p-5, -0x1.17b586b0a3007p-3, -0x1.2b7898be37a37p-2,
        0x1.79703b4381fc3p+1), horner((x * x) * (x * x), -0x1.124c9d69edf3bp-7, 0x1.a281d3ee77705p-6,
        0x1.6960339b9b459p-4, 0x1.b202edf3bce13p-3, 0x1.238721791028p-7, 0x1.5d40a2324c5aep+1))),
        -0x1.8df4cdbd61a94p+0, 0x1.03148b5f9261dp-1);
  }
}

/// `cos_tail` or `sin_tail` of a double, to the bit. A GPU is quicker to load one row.
template <class T>
HEDDLE_DETAIL_MATH T cos_or_sin_tail(bool is_cos, T x) {
  alignas(64) static constexpr T rows[2][8] = {
      {-0x1.5555555555547p-3, 0x1.111111110f5c9p-7, -0x1.a01a019bbe991p-13, 0x1.71de35316690dp-19,
       -0x1.ae5e30038b4c1p-26, 0x1.5d83726946ca3p-33},
      {-0x1p-1, 0x1.5555555555549p-5, -0x1.6c16c16c14c2fp-10, 0x1.a01a019c34c9ep-16, -0x1.27e4f7b3d69e4p-22,
       0x1.1ee9b398f4015p-29, -0x1.8f9260120620ep-37},
  };
  const auto& c = rows[is_cos ? 1 : 0];
  return horner(x, c[6], c[5], c[4], c[3], c[2], c[1], c[0]);
}

}  // namespace heddle::detail::portable
// NOLINTEND(modernize-use-std-numbers)
// clang-format on

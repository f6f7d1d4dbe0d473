// Comes before the solver's kernels. Highway 1.0.3 has no arithmetic on doubles for WebAssembly, so this adds what the
// kernels use of it.
#pragma once

// Highway needs its headers in this order. With one target, it includes no file again.
#define HWY_TARGET_INCLUDE ""
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if !HWY_HAVE_FLOAT64
namespace hwy::HWY_NAMESPACE {

using Doubles = Vec128<double, 2>;
using TwoFloats = Vec128<float, 2>;

HWY_API Doubles Set(Simd<double, 2, 0> /*tag*/, double value) { return {wasm_f64x2_splat(value)}; }

HWY_API Doubles operator+(Doubles a, Doubles b) { return {wasm_f64x2_add(a.raw, b.raw)}; }
HWY_API Doubles operator-(Doubles a, Doubles b) { return {wasm_f64x2_sub(a.raw, b.raw)}; }
HWY_API Doubles operator*(Doubles a, Doubles b) { return {wasm_f64x2_mul(a.raw, b.raw)}; }
HWY_API Doubles operator/(Doubles a, Doubles b) { return {wasm_f64x2_div(a.raw, b.raw)}; }
HWY_API Doubles Neg(Doubles a) { return {wasm_f64x2_neg(a.raw)}; }
HWY_API Mask128<double, 2> operator==(Doubles a, Doubles b) { return {wasm_f64x2_eq(a.raw, b.raw)}; }

// As on x86, a tie gives `b`, which decides the sign of a zero.
HWY_API Doubles Min(Doubles a, Doubles b) { return {wasm_f64x2_pmin(b.raw, a.raw)}; }
HWY_API Doubles Max(Doubles a, Doubles b) { return {wasm_f64x2_pmax(b.raw, a.raw)}; }

HWY_API Doubles PromoteTo(Simd<double, 2, 0> /*tag*/, TwoFloats a) { return {wasm_f64x2_promote_low_f32x4(a.raw)}; }
HWY_API TwoFloats DemoteTo(Simd<float, 2, 0> /*tag*/, Doubles a) { return {wasm_f32x4_demote_f64x2_zero(a.raw)}; }

}  // namespace hwy::HWY_NAMESPACE
#endif

#pragma once

namespace tumble::physics {

/// A running world can exceed the input limits, by rounding or by sums, and must still restore. So the limits are
/// widened by this factor.
constexpr double leeway = 8;

}  // namespace tumble::physics

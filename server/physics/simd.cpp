#include "server/physics/simd.hpp"

#include <hwy/targets.h>

#include "server/physics/solver/problem.hpp"

namespace tumble::physics {

std::size_t simd_width() { return best_kernels().lanes; }

void limit_simd_width(std::size_t width) {
    hwy::SetSupportedTargetsForTest(0);
    // Highway lists the widest target first.
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        if (simd_width() <= width) return;
    }
}

}  // namespace tumble::physics

// Highway compiles this file once for each SIMD target. Vectors of no fixed size cannot be members of structs.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tumble/physics/solver/kernels.cpp"
#include "tumble/physics/solver/problem.hpp"
// clang-format off
#include <hwy/foreach_target.h>
#include "tumble/physics/solver/contacts-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

template <class Worker, void (Worker::*job)()>
HWY_FLATTEN void each_batch(const Problem& problem, std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) (Worker(problem, index).*job)();
}

using TwistTag = hn::CappedTag<float, 8>;
constexpr std::size_t twist_floats = 8;

HWY_INLINE float* floats(Twist* twists) { return reinterpret_cast<float*>(twists); }

/// Levers stay the same through a step, so what the constraints did to a body in the last substep is exactly their warm
/// start for this one. Repeating it here saves a pass over every constraint.
void accelerate(const Problem& problem, std::size_t begin, std::size_t end) {
    const TwistTag tag;
    float *const velocity = floats(problem.velocity), *const unbound = floats(problem.unbound);
    const float* const gain = floats(problem.gain);
    for (std::size_t i = begin * twist_floats; i < end * twist_floats; i += hn::Lanes(tag)) {
        const auto now = hn::Load(tag, velocity + i);
        const auto repeated = now - hn::Load(tag, unbound + i), gained = now + hn::Load(tag, gain + i);
        hn::Store(gained, tag, unbound + i);
        hn::Store(gained + repeated, tag, velocity + i);
    }
}

void advance(const Problem& problem, std::size_t begin, std::size_t end) {
    const TwistTag tag;
    float* const displacement = floats(problem.displacement);
    const float* const velocity = floats(problem.velocity);
    const auto substep = hn::Set(tag, problem.substep);
    for (std::size_t i = begin * twist_floats; i < end * twist_floats; i += hn::Lanes(tag)) {
        hn::Store(hn::Load(tag, displacement + i) + hn::Load(tag, velocity + i) * substep, tag, displacement + i);
    }
}

const Kernels* kernels() {
    static constexpr Kernels table{
        .lanes = lane_count,
        .head_size = sizeof(ContactHead),
        .row_size = sizeof(ContactRow),
        .prepare = each_batch<ContactBatch, &ContactBatch::prepare>,
        .warm_start = each_batch<ContactBatch, &ContactBatch::warm_start>,
        .push = each_batch<ContactBatch, &ContactBatch::solve<Pass::Push>>,
        .relax = each_batch<ContactBatch, &ContactBatch::solve<Pass::Relax>>,
        .settle = each_batch<ContactBatch, &ContactBatch::solve<Pass::Settle>>,
        .store = each_batch<ContactBatch, &ContactBatch::store>,
        .begin_bounce = each_batch<ContactBatch, &ContactBatch::begin_bounce>,
        .bounce = each_batch<ContactBatch, &ContactBatch::solve<Pass::Bounce>>,
        .store_bounce = each_batch<ContactBatch, &ContactBatch::store_bounce>,
        .accelerate = accelerate,
        .advance = advance,
    };
    return &table;
}

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tumble::physics {

HWY_EXPORT(kernels);

const Kernels& best_kernels() { return *HWY_DYNAMIC_DISPATCH(kernels)(); }

}  // namespace tumble::physics
#endif

// Highway compiles this file once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/physics/solver/kernels.cpp"
#include "server/physics/solver/problem.hpp"
// clang-format off
#include <hwy/foreach_target.h>
#include "server/physics/solver/articulations-inl.hpp"
#include "server/physics/solver/inertia_frames-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

enum class Stage { Prepare, WarmStart, Push, Relax, Settle, Store, Bounce };

template <Stage stage, class Worker>
HWY_INLINE void run_stage(Worker worker) {
    if constexpr (stage == Stage::Prepare) worker.prepare();
    if constexpr (stage == Stage::WarmStart) worker.warm_start();
    if constexpr (stage == Stage::Push) worker.template solve<Pass::Push>();
    if constexpr (stage == Stage::Relax) worker.template solve<Pass::Relax>();
    if constexpr (stage == Stage::Settle) worker.template solve<Pass::Settle>();
    if constexpr (stage == Stage::Store) worker.store();
    if constexpr (stage == Stage::Bounce) worker.template solve<Pass::Bounce>();
}

template <Stage stage>
struct OnContacts {
    HWY_FLATTEN static void run(const Problem& problem, std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) {
            if constexpr (stage == Stage::Prepare || stage == Stage::Store) {
                if (index + 1 < end) ContactBatch(problem, index + 1).prefetch_manifolds();
            }
            run_stage<stage>(ContactBatch(problem, index));
        }
    }
};

template <Stage stage>
struct OnArticulations {
    static void run(const Problem& problem, std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) run_stage<stage>(ArticulationSolver(problem, index));
    }
};

template <template <Stage> class On>
constexpr Stages stages{On<Stage::Prepare>::run, On<Stage::WarmStart>::run, On<Stage::Push>::run,
                        On<Stage::Relax>::run,   On<Stage::Settle>::run,    On<Stage::Store>::run,
                        On<Stage::Bounce>::run};

template <void (ContactBatch::*job)()>
HWY_FLATTEN void on_contacts(const Problem& problem, std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) (ContactBatch(problem, index).*job)();
}

void relax_early(const Problem& problem, std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) ArticulationSolver(problem, index).relax_early();
}

using TwistTag = hn::CappedTag<float, 8>;
constexpr std::size_t twist_floats = 8;

HWY_INLINE float* floats(Twist* twists) { return reinterpret_cast<float*>(twists); }

/// Applies external forces and the warm start. A contact's Jacobian is constant through a step, so a body's change in
/// velocity from contacts in the last substep is exactly their warm start for this one. Repeating it here saves a pass
/// over all contacts.
void accelerate(const Problem& problem, std::size_t begin, std::size_t end) {
    const TwistTag tag;
    float *const velocity = floats(problem.velocity), *const free_velocity = floats(problem.free_velocity);
    const float* const gain = floats(problem.gain);
    for (std::size_t i = begin * twist_floats; i < end * twist_floats; i += hn::Lanes(tag)) {
        const auto now = hn::Load(tag, velocity + i);
        const auto repeated = now - hn::Load(tag, free_velocity + i), gained = now + hn::Load(tag, gain + i);
        hn::Store(gained, tag, free_velocity + i);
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
        .contact_head_bytes = sizeof(ContactHead),
        .contact_row_bytes = sizeof(ContactRow),
        .articulation_bytes = ArticulationState::bytes_for,
        .contacts = stages<OnContacts>,
        .articulations = stages<OnArticulations>,
        .measure_separations = on_contacts<&ContactBatch::measure_separations>,
        .relax_early = relax_early,
        .begin_bounce = on_contacts<&ContactBatch::begin_bounce>,
        .end_bounce = on_contacts<&ContactBatch::end_bounce>,
        .accelerate = accelerate,
        .advance = advance,
        .advance_inertia_frames = advance_inertia_frames,
    };
    return &table;
}

}  // namespace tumble::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tumble::physics {

HWY_EXPORT(kernels);

const Kernels& best_kernels() { return *HWY_DYNAMIC_DISPATCH(kernels)(); }

const Kernels& kernels_for([[maybe_unused]] std::size_t lanes) {
    const Kernels& best = best_kernels();
    // A processor that has one of these targets has the narrower ones too.
#if HWY_TARGETS & HWY_SSE4
    if (lanes <= 4 && best.lanes > 4) return *N_SSE4::kernels();
#endif
#if HWY_TARGETS & HWY_AVX2
    if (lanes <= 8 && best.lanes > 8) return *N_AVX2::kernels();
#endif
    return best;
}

}  // namespace tumble::physics
#endif

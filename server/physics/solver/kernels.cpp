// Highway compiles this file once for each SIMD target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tumble/physics/solver/kernels.cpp"
#include "tumble/physics/solver/problem.hpp"
// clang-format off
#include <hwy/foreach_target.h>
#include "tumble/physics/solver/contacts-inl.hpp"
#include "tumble/physics/solver/ball_joints-inl.hpp"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace tumble::physics::HWY_NAMESPACE {

enum class Stage { Prepare, WarmStart, Push, Relax, Store, Bounce };

template <Stage stage, class Worker>
HWY_INLINE void run_stage(Worker worker) {
    if constexpr (stage == Stage::Prepare) worker.prepare();
    if constexpr (stage == Stage::WarmStart) worker.warm_start();
    if constexpr (stage == Stage::Push) worker.template solve<Pass::Push>();
    if constexpr (stage == Stage::Relax) worker.template solve<Pass::Relax>();
    if constexpr (stage == Stage::Store) worker.store();
    if constexpr (stage == Stage::Bounce) worker.template solve<Pass::Bounce>();
}

template <Stage stage>
struct OnContacts {
    HWY_FLATTEN static void run(const Problem& problem, std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end; ++index) run_stage<stage>(ContactBatch(problem, index));
    }
};

template <Stage stage>
struct OnJoints {
    template <JointForm form>
    static void run_form(const Problem& problem, std::size_t index) {
        run_stage<stage>(JointBatch<form>(problem, index));
    }

    static void run(const Problem& problem, std::size_t begin, std::size_t end) {
        using enum JointForm;
        constexpr std::array forms{run_form<Ball>,  run_form<Socket>, run_form<Fixed>,
                                   run_form<Hinge>, run_form<Slider>, run_form<Distance>};
        for (std::size_t index = begin; index < end; ++index) forms[problem.joints.batches[index].kind](problem, index);
    }
};

template <template <Stage> class On>
constexpr Stages stages{On<Stage::Prepare>::run, On<Stage::WarmStart>::run, On<Stage::Push>::run,
                        On<Stage::Relax>::run,   On<Stage::Store>::run,     On<Stage::Bounce>::run};

template <void (ContactBatch::*job)()>
HWY_FLATTEN void on_contacts(const Problem& problem, std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) (ContactBatch(problem, index).*job)();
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

void advance_turns(const Problem& problem, std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += lane_count) {
        // Idle lanes repeat the last body, and write the same result.
        LaneBodies bodies;
        for (std::size_t lane = 0; lane < lane_count; ++lane)
            bodies.sources[lane] = static_cast<Index>(std::min(first + lane, end - 1));
        const Lanes3 balanced = gather(picked(problem.velocity, bodies.sources, offsetof(Twist, angular))).xyz;
        const Lanes3 half = transpose_times(bodies.load_mobility(problem), balanced) * all(problem.substep / 2);
        // (tan(a) / a) half and 1 are in the ratio of the rotation's sine and cosine.
        const Lanes square = hn::Min(dot(half, half), all(100));
        const Lanes tangent = all(1) + square * (all(1.0F / 3) + square * all(2.0F / 15));
        const Quad turn = compose({half * tangent, all(1)}, gather(picked(problem.turn, bodies.sources, 0)));
        const Lanes shrink = all(1) / hn::Sqrt(dot(turn.xyz, turn.xyz) + turn.w * turn.w);
        scatter({turn.xyz * shrink, turn.w * shrink}, picked(problem.turn, bodies.sources, 0));
    }
}

const Kernels* kernels() {
    using enum JointForm;
    static constexpr Kernels table{
        .lanes = lane_count,
        .contact_layout = {sizeof(ContactHead), sizeof(ContactRow), {4, 3, 2, 1}},
        .joint_layout = {sizeof(JointHead),
                         sizeof(JointUnit),
                         {units_of<Ball>, units_of<Socket>, units_of<Fixed>, units_of<Hinge>, units_of<Slider>,
                          units_of<Distance>}},
        .contacts = stages<OnContacts>,
        .joints = stages<OnJoints>,
        .settle = on_contacts<&ContactBatch::solve<Pass::Settle>>,
        .begin_bounce = on_contacts<&ContactBatch::begin_bounce>,
        .end_bounce = on_contacts<&ContactBatch::end_bounce>,
        .accelerate = accelerate,
        .advance = advance,
        .advance_turns = advance_turns,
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

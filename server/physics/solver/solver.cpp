#include "tumble/physics/solver/solver.hpp"

namespace tumble::physics {
namespace {

/// The angular frequency of the springs in constraints, rad/s. Past 1 / substep, light bodies under heavy ones shake.
constexpr float spring_frequency(float substep) { return 0.7F / substep; }

/// A stack of n bodies is about n times less damped than each of its contacts, and would bounce with much less.
constexpr float contact_damping_ratio = 30;
constexpr float joint_damping_ratio = 6;

constexpr int impact_passes = 12;
constexpr int bounce_passes = 6;

// Less work than this is not worth handing to another thread.
constexpr std::size_t twists_per_job = 4096;
constexpr std::size_t links_per_job = 256;

}  // namespace

void Solver::clear() {
    mobility_.assign(1, {});
    velocity_.assign(1, {});
    gain_.assign(1, {});
    contacts_.clear();
    joints_.clear();
}

Index Solver::add_bodies(std::size_t count) {
    const std::size_t first = mobility_.size();
    reserve_amply(mobility_, first + count);
    for (std::vector<Twist>* twists : {&velocity_, &gain_, &unbound_, &displacement_})
        reserve_amply(*twists, first + count);
    mobility_.resize(first + count);
    velocity_.resize(first + count);
    gain_.resize(first + count);
    return static_cast<Index>(first);
}

void Solver::set_body(Index index, const SolverBody& body) {
    mobility_[index] = body.mobility;
    velocity_[index] = body.velocity;
    gain_[index] = body.acceleration;
}

void Solver::step(const SolveSettings& settings, Workers& workers) {
    set_up(settings, workers);
    overlaps_.resolve(workers, contacts_.links(), mobility_, spring_frequency(problem_.substep), settings.duration);
    run_unordered(&Stages::prepare);
    for (int substep = 0; substep < settings.substeps; ++substep) {
        run_on_bodies(kernels_->accelerate);
        if (substep == 0) run_by_color(&Stages::warm_start);
        run_by_color(&Stages::push);
        run_on_bodies(kernels_->advance);
        if (!turn_.empty()) run_on_bodies(kernels_->advance_turns);
        run_by_color(&Stages::relax);
    }
    run_unordered(&Stages::store);
    if (settings.bounces) bounce();
    drop_overflow();
}

void Solver::impact(const SolveSettings& settings) {
    Workers alone;
    set_up(settings, alone);
    run_unordered(&Stages::prepare);
    run_on_bodies(kernels_->accelerate);
    for (int pass = 0; pass < impact_passes; ++pass) run_by_color(contacts_, kernels_->settle);
    run_unordered(&Stages::store);
    if (settings.bounces) bounce();
    drop_overflow();
}

void Solver::set_up(const SolveSettings& settings, Workers& workers) {
    kernels_ = &best_kernels();
    workers_ = &workers;
    const auto lanes = static_cast<Index>(kernels_->lanes);
    const Batches<Manifold> contacts = contacts_.make_batches(lanes, kernels_->contact_layout);
    const Batches<Linkage> joints = joints_.make_batches(lanes, kernels_->joint_layout);

    const float substep = settings.duration / static_cast<float>(settings.substeps);
    for (Twist& gain : gain_) gain.linear *= substep, gain.angular *= substep;
    unbound_ = velocity_;
    displacement_.assign(mobility_.size(), {});
    turn_.clear();
    if (joints_.batch_count() > 0) reserve_amply(turn_, mobility_.size()), turn_.resize(mobility_.size());
    velocity_.resize(mobility_.size() + std::max(contacts_.batch_count(), joints_.batch_count()));

    problem_ = {.mobility = mobility_.data(),
                .velocity = velocity_.data(),
                .displacement = displacement_.data(),
                .turn = turn_.data(),
                .gain = gain_.data(),
                .unbound = unbound_.data(),
                .body_count = static_cast<Index>(mobility_.size()),
                .contacts = contacts,
                .joints = joints,
                .duration = settings.duration,
                .substep = substep,
                .contact_softness = soften(spring_frequency(substep), contact_damping_ratio, substep),
                .joint_softness = soften(spring_frequency(substep), joint_damping_ratio, substep),
                .bounce_threshold = settings.bounce_threshold};
}

void Solver::bounce() {
    run_on_batches(kernels_->begin_bounce, 0, contacts_.batch_count());
    for (int pass = 0; pass < bounce_passes; ++pass) run_by_color(&Stages::bounce);
    run_by_color(contacts_, kernels_->end_bounce);
}

/// Constraints that contradict each other, between masses many orders apart, can drive an iteration to infinity. The
/// bodies that this happens to are stopped where they were, and their constraints start again from no force.
void Solver::drop_overflow() {
    const auto overflowed = [&](Index body) {
        const Mat3 turn = transpose(mobility_[body].matrix());
        const auto size = [&](const Twist& twist) {
            return length_squared(twist.linear) + length_squared(turn * twist.angular);
        };
        return !(size(velocity_[body]) + size(displacement_[body]) < 1e16F);
    };
    Index first = 0;
    while (first < mobility_.size() && !overflowed(first)) ++first;
    if (first == mobility_.size()) return;

    const auto forget = [&](auto links) {
        for (const auto& link : links) {
            if (overflowed(link.a) || overflowed(link.b)) link.constraint->forget_forces();
        }
    };
    forget(contacts_.links());
    forget(joints_.links());
    for (Index body = first; body < mobility_.size(); ++body) {
        if (!overflowed(body)) continue;
        velocity_[body] = displacement_[body] = {};
        if (!turn_.empty()) turn_[body] = {};
    }
}

void Solver::run_on_bodies(Kernel kernel) const {
    workers_->for_ranges(mobility_.size(), twists_per_job, [&](auto begin, auto end) { kernel(problem_, begin, end); });
}

void Solver::run_on_batches(Kernel kernel, std::size_t first, std::size_t last) const {
    workers_->for_ranges(last - first, links_per_job / kernels_->lanes,
                         [&](auto begin, auto end) { kernel(problem_, first + begin, first + end); });
}

void Solver::run_unordered(Kernel Stages::* stage) const {
    run_on_batches(kernels_->joints.*stage, 0, joints_.batch_count());
    run_on_batches(kernels_->contacts.*stage, 0, contacts_.batch_count());
}

/// Contacts come last, since a stretched joint shows less than a body in the floor.
void Solver::run_by_color(Kernel Stages::* stage) const {
    run_by_color(joints_, kernels_->joints.*stage);
    run_by_color(contacts_, kernels_->contacts.*stage);
}

template <class Constraint>
void Solver::run_by_color(const Coloring<Constraint>& coloring, Kernel kernel) const {
    coloring.for_each_color([&](std::size_t first, std::size_t last) { run_on_batches(kernel, first, last); });
}

}  // namespace tumble::physics

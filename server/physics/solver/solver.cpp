#include "server/physics/solver/solver.hpp"

namespace tumble::physics {
namespace {

/// The angular frequency of the springs in contacts, rad/s. Past 1 / substep, light bodies under heavy ones shake.
constexpr float spring_frequency(float substep) { return 0.7F / substep; }

/// A stack of n bodies is about n times less damped than each of its contacts, and would bounce with much less.
constexpr float contact_damping_ratio = 30;

/// These passes are for friction, since the normal impulses of an impact are solved exactly.
constexpr int impact_passes = 4;
constexpr int bounce_passes = 6;

// Less work than this is not worth handing to another thread.
constexpr std::size_t twists_per_job = 1024;
constexpr std::size_t links_per_job = 128;
constexpr std::size_t joints_per_job = 64;

void add_scaled(Twist& sum, const Twist& twist, float factor) {
    sum.linear += twist.linear * factor, sum.angular += twist.angular * factor;
}

}  // namespace

void Solver::clear(bool turning, std::size_t regions) {
    mobility_.assign(1, {});
    velocity_.assign(1, {});
    gain_.assign(1, {});
    contacts_.clear(regions), coarse_contacts_.clear(regions);
    inertia_frames_.assign(turning ? 1 : 0, {});
    exact_.clear();
    articulations_.clear();
}

Index Solver::add_bodies(std::size_t count) {
    const std::size_t first = mobility_.size();
    reserve_with_slack(mobility_, first + count);
    for (std::vector<Twist>* twists : {&velocity_, &gain_, &free_velocity_, &displacement_})
        reserve_with_slack(*twists, first + count);
    mobility_.resize(first + count);
    velocity_.resize(first + count);
    gain_.resize(first + count);
    if (!inertia_frames_.empty())
        reserve_with_slack(inertia_frames_, first + count), inertia_frames_.resize(first + count);
    return static_cast<Index>(first);
}

void Solver::set_body(Index index, const SolverBody& body) {
    mobility_[index] = body.mobility;
    velocity_[index] = body.velocity;
    gain_[index] = body.acceleration;
    if (!inertia_frames_.empty()) inertia_frames_[index] = body.inertia_frame;
}

void Solver::step(const SolveSettings& settings, Workers& workers, MovingConstraints* moving) {
    set_up(settings, workers, false);
    const std::array<OverlapSolver::Springs, 2> springs{
        {{contacts_.links(), spring_frequency(problem_.substep)},
         {coarse_contacts_.links(), spring_frequency(coarse_problem_.substep)}}};
    overlaps_.resolve(workers, springs, mobility_, settings.duration);
    run_unordered(&Stages::prepare);
    shift_velocities(-settings.delayed_gain);
    const int stride = settings.coarse_stride;
    for (int substep = 0; substep < settings.substeps; ++substep) {
        const bool is_last = substep + 1 == settings.substeps;
        run_on_bodies(kernels_->accelerate);
        if (moving != nullptr) moving->warm_start(problem_, substep, workers);
        if (substep == 0) run_by_color(kernels_->contacts.warm_start, contacts_, problem_);
        if (stride > 1 && substep % stride == 0) push_coarse(substep == 0);
        if (substep == 0 && settings.warm_starts_joints) {
            articulations_.for_each_layer([&](std::size_t first, std::size_t last) {
                run_on_articulations(kernels_->articulations.warm_start, first, last);
            });
        }
        if (moving != nullptr) moving->push(problem_, substep, workers);
        run_in_order(&Stages::push);
        run_on_bodies(kernels_->advance);
        if (!inertia_frames_.empty()) run_on_bodies(kernels_->advance_inertia_frames);
        if (is_last) shift_velocities(settings.delayed_gain);
        if (stride > 1 && (substep + 1) % stride == 0) relax_coarse();
        if (moving != nullptr) moving->relax(problem_);
        if (articulations_.has_contacts()) {
            run_on_batches(kernels_->measure_separations, problem_, 0, contacts_.batch_count());
            run_on_articulations(kernels_->relax_early, 0, articulations_.batch_count());
        }
        problem_.is_last_substep = is_last;
        run_in_order(&Stages::relax);
    }
    run_unordered(&Stages::store);
    if (settings.bounces) bounce();
    drop_overflow();
    if (moving != nullptr) moving->store(problem_);
}

void Solver::shift_velocities(float share_of_gain) {
    for (std::size_t i = 0; i < mobility_.size() && share_of_gain != 0; ++i)
        add_scaled(velocity_[i], gain_[i], share_of_gain), add_scaled(free_velocity_[i], gain_[i], share_of_gain);
}

/// Runs a pass over the coarse contacts, and then calls `adjust(body, change of velocity)` for each fine body.
template <class Adjust>
void Solver::run_coarse(Kernel kernel, const Adjust& adjust) {
    before_coarse_.assign(velocity_.begin(), velocity_.begin() + static_cast<std::ptrdiff_t>(fine_bodies_));
    run_by_color(kernel, coarse_contacts_, coarse_problem_);
    for (std::size_t i = 0; i < fine_bodies_; ++i) {
        Twist change = velocity_[i];
        add_scaled(change, before_coarse_[i], -1);
        adjust(i, change);
    }
}

/// A fine body gets the warm start of its coarse contacts as a steady force, which `accelerate` repeats in each
/// substep. It gets their corrections at once, and those join that force only when the coarse substep ends.
void Solver::push_coarse(bool first) {
    run_on_bodies(coarse_kernels_->accelerate, coarse_problem_, fine_bodies_, mobility_.size());
    if (first) {
        run_coarse(coarse_kernels_->contacts.warm_start,
                   [&](std::size_t i, const Twist& change) { add_scaled(velocity_[i], change, coarse_share_ - 1); });
    }
    coarse_push_.resize(fine_bodies_);
    run_coarse(coarse_kernels_->contacts.push, [&](std::size_t i, const Twist& change) {
        add_scaled(free_velocity_[i], change, 1);
        coarse_push_[i] = change;
    });
}

void Solver::relax_coarse() {
    run_on_bodies(coarse_kernels_->advance, coarse_problem_, fine_bodies_, mobility_.size());
    if (!inertia_frames_.empty())
        run_on_bodies(coarse_kernels_->advance_inertia_frames, coarse_problem_, fine_bodies_, mobility_.size());
    run_coarse(coarse_kernels_->contacts.relax, [&](std::size_t i, const Twist& change) {
        add_scaled(free_velocity_[i], change, 1 - coarse_share_);
        add_scaled(free_velocity_[i], coarse_push_[i], -coarse_share_);
    });
}

void Solver::impact(const SolveSettings& settings) {
    Workers alone;
    set_up(settings, alone, true);
    run_unordered(&Stages::prepare);
    run_on_bodies(kernels_->accelerate);
    for (int pass = 0; pass < impact_passes; ++pass) run_in_order(&Stages::settle);
    run_unordered(&Stages::store);
    if (settings.bounces) bounce();
    drop_overflow();
}

void Solver::set_up(const SolveSettings& settings, Workers& workers, bool instant) {
    kernels_ = &kernels_for(settings.lanes), coarse_kernels_ = &best_kernels();
    workers_ = &workers;
    const ContactBatches contacts = contacts_.make_batches(*kernels_);
    add_exact_contacts();
    const ArticulationBatches articulations = articulations_.make_batches(mobility_, *kernels_);

    const float substep = settings.duration / static_cast<float>(settings.substeps);
    const float coarse_substep = substep * static_cast<float>(settings.coarse_stride);
    coarse_share_ = 1 / static_cast<float>(settings.coarse_stride);
    fine_bodies_ = std::min<std::size_t>(settings.first_coarse_body, mobility_.size());
    for (std::size_t i = 0; i < gain_.size(); ++i) {
        const float time = i < fine_bodies_ ? substep : coarse_substep;
        gain_[i].linear *= time, gain_[i].angular *= time;
    }
    const ContactBatches coarse_contacts = coarse_contacts_.make_batches(*coarse_kernels_);
    free_velocity_ = velocity_;
    displacement_.assign(mobility_.size(), {});
    velocity_.resize(mobility_.size() +
                     std::max({contacts_.batch_count(), coarse_contacts_.batch_count(), articulations_.batch_count()}));

    problem_ = {.mobility = mobility_.data(),
                .velocity = velocity_.data(),
                .displacement = displacement_.data(),
                .inertia_frames = inertia_frames_.data(),
                .gain = gain_.data(),
                .free_velocity = free_velocity_.data(),
                .body_count = static_cast<Index>(mobility_.size()),
                .contacts = contacts,
                .articulations = articulations,
                .substep = substep,
                .softness = soften(spring_frequency(substep), contact_damping_ratio, substep),
                .bounce_threshold = settings.bounce_threshold,
                .bounces = settings.bounces,
                .flat = settings.flat,
                .carried = settings.carried,
                .instant = instant};
    coarse_problem_ = problem_;
    coarse_problem_.contacts = coarse_contacts, coarse_problem_.substep = coarse_substep;
    coarse_problem_.softness = soften(spring_frequency(coarse_substep), contact_damping_ratio, coarse_substep);
}

void Solver::add_exact_contacts() {
    if (exact_.empty()) return;
    std::ranges::sort(exact_);
    for (Index index = 0; index < contacts_.batch_count(); ++index) {
        const Batch& batch = contacts_.batches()[index];
        for (Index lane = 0; lane < batch.link_count; ++lane) {
            const Link<Manifold>& link = contacts_.links()[batch.first_link + lane];
            if (std::ranges::binary_search(exact_, link.constraint)) articulations_.add(link, {index, lane});
        }
    }
}

void Solver::bounce() {
    run_on_batches(coarse_kernels_->begin_bounce, coarse_problem_, 0, coarse_contacts_.batch_count());
    run_on_batches(kernels_->begin_bounce, problem_, 0, contacts_.batch_count());
    for (int pass = 0; pass < bounce_passes; ++pass) {
        run_by_color(coarse_kernels_->contacts.bounce, coarse_contacts_, coarse_problem_);
        run_in_order(&Stages::bounce);
    }
    run_by_color(coarse_kernels_->end_bounce, coarse_contacts_, coarse_problem_);
    run_by_color(kernels_->end_bounce, contacts_, problem_);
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

    for (const Coloring* contacts : {&contacts_, &coarse_contacts_}) {
        for (const Link<Manifold>& link : contacts->links()) {
            if (overflowed(link.a) || overflowed(link.b)) link.constraint->forget_forces();
        }
    }
    for (const ArticulationLink& link : articulations_.links()) {
        if (link.joint != nullptr && (overflowed(link.a) || overflowed(link.b))) link.joint->forget_forces();
    }
    for (Index body = first; body < mobility_.size(); ++body) {
        if (!overflowed(body)) continue;
        velocity_[body] = displacement_[body] = {};
        if (!inertia_frames_.empty()) inertia_frames_[body].frame = {0, 0, 0, 0};
    }
}

void Solver::run_on_bodies(Kernel kernel, const Problem& problem, std::size_t first, std::size_t last) const {
    workers_->for_even_ranges(last - first, twists_per_job,
                              [&](auto begin, auto end) { kernel(problem, first + begin, first + end); });
}

void Solver::run_on_batches(Kernel kernel, const Problem& problem, std::size_t first, std::size_t last) const {
    if (first == last) return;
    workers_->for_even_ranges(last - first, links_per_job / kernels_->lanes,
                              [&](auto begin, auto end) { kernel(problem, first + begin, first + end); });
}

void Solver::run_on_articulations(Kernel kernel, std::size_t first, std::size_t last) const {
    if (first == last) return;
    const std::size_t links_per_batch = articulations_.links().size() / articulations_.batch_count();
    workers_->for_even_ranges(last - first, 1 + joints_per_job / links_per_batch,
                              [&](auto begin, auto end) { kernel(problem_, first + begin, first + end); });
}

/// Runs a stage without regard to colours or layers. Contacts come first, since articulations take over the rows of
/// some.
void Solver::run_unordered(Kernel Stages::* stage) const {
    run_on_batches(coarse_kernels_->contacts.*stage, coarse_problem_, 0, coarse_contacts_.batch_count());
    run_on_batches(kernels_->contacts.*stage, problem_, 0, contacts_.batch_count());
    run_on_articulations(kernels_->articulations.*stage, 0, articulations_.batch_count());
}

/// Runs a stage colour by colour and then layer by layer. Articulations come last, so that the remaining error is in
/// the contacts, which are soft and tolerate it. A joint corrects its error at once, and would make the contacts around
/// it oscillate.
void Solver::run_in_order(Kernel Stages::* stage) const {
    run_by_color(kernels_->contacts.*stage, contacts_, problem_);
    articulations_.for_each_layer([&](std::size_t first, std::size_t last) {
        run_on_articulations(kernels_->articulations.*stage, first, last);
    });
}

void Solver::run_by_color(Kernel kernel, const Coloring& contacts, const Problem& problem) const {
    contacts.for_each_color([&](std::size_t first, std::size_t last) { run_on_batches(kernel, problem, first, last); });
}

}  // namespace tumble::physics

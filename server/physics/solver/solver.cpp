#include "tumble/physics/solver/solver.hpp"

namespace tumble::physics {
namespace {

/// The angular frequency of the springs in contacts, rad/s.
constexpr float contact_frequency(float substep) { return 1.2F / substep; }

constexpr float contact_damping_ratio = 8;
constexpr int impact_passes = 12;
constexpr int bounce_passes = 6;

// Work smaller than these is not worth handing to another thread.
constexpr std::size_t bodies_per_job = 4096;
constexpr std::size_t links_per_job = 256;

template <class Line>
std::byte* at_least(std::vector<Line>& lines, std::size_t bytes) {
    const std::size_t count = bytes / sizeof(Line) + 1;
    if (lines.size() < count) {
        lines = {};  // Nothing in it is needed, and the old and new blocks need not both be held.
        lines.shrink_to_fit();
        lines.resize(count + count / 8);
    }
    return reinterpret_cast<std::byte*>(lines.data());
}

}  // namespace

void Solver::clear() {
    mobility_.assign(1, {});
    velocity_.assign(1, {});
    gain_.assign(1, {});
    contacts_.clear();
}

Index Solver::add_bodies(std::size_t count) {
    const std::size_t first = mobility_.size();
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

void Solver::add_contact(Index a, Index b, Manifold& manifold) {
    contacts_.add({a, b, &manifold}, static_cast<Index>(manifold.size()), mobility_);
}

void Solver::step(const SolveSettings& settings, Workers& workers) {
    set_up(settings);
    overlaps_.resolve(contacts_.links(), mobility_, contact_frequency(problem_.substep), settings.duration);
    run_on_batches(kernels_->prepare, workers);
    for (int substep = 0; substep < settings.substeps; ++substep) {
        run_on_bodies(kernels_->accelerate, workers);
        if (substep == 0) run_by_color(kernels_->warm_start, workers);
        run_by_color(kernels_->push, workers);
        run_on_bodies(kernels_->advance, workers);
        run_by_color(kernels_->relax, workers);
    }
    run_on_batches(kernels_->store, workers);
    if (settings.bounces) bounce(workers);
}

void Solver::impact(const SolveSettings& settings) {
    Workers alone;
    set_up(settings);
    run_on_batches(kernels_->prepare, alone);
    run_on_bodies(kernels_->accelerate, alone);
    for (int pass = 0; pass < impact_passes; ++pass) run_by_color(kernels_->settle, alone);
    run_on_batches(kernels_->store, alone);
    if (settings.bounces) bounce(alone);
}

void Solver::set_up(const SolveSettings& settings) {
    kernels_ = &best_kernels();
    contacts_.make_batches(static_cast<Index>(kernels_->lanes));

    const float substep = settings.duration / static_cast<float>(settings.substeps);
    for (Twist& gain : gain_) gain.linear *= substep, gain.angular *= substep;
    unbound_ = velocity_;
    displacement_.assign(mobility_.size(), {});
    velocity_.resize(mobility_.size() + contacts_.batches().size());

    problem_ = {.mobility = mobility_.data(),
                .velocity = velocity_.data(),
                .displacement = displacement_.data(),
                .gain = gain_.data(),
                .unbound = unbound_.data(),
                .body_count = static_cast<Index>(mobility_.size()),
                .links = contacts_.links().data(),
                .batches = contacts_.batches().data(),
                .heads = at_least(heads_, contacts_.batches().size() * kernels_->head_size),
                .rows = at_least(rows_, contacts_.row_count() * kernels_->row_size),
                .substep = substep,
                .softness = soften(contact_frequency(substep), contact_damping_ratio, substep),
                .bounce_threshold = settings.bounce_threshold};
}

void Solver::bounce(Workers& workers) {
    run_on_batches(kernels_->begin_bounce, workers);
    for (int pass = 0; pass < bounce_passes; ++pass) run_by_color(kernels_->bounce, workers);
    run_on_batches(kernels_->store_bounce, workers);
}

void Solver::run_on_bodies(Kernel kernel, Workers& workers) const {
    workers.for_ranges(mobility_.size(), bodies_per_job, [&](auto begin, auto end) { kernel(problem_, begin, end); });
}

void Solver::run_on_batches(Kernel kernel, Workers& workers) const {
    workers.for_ranges(contacts_.batches().size(), links_per_job / kernels_->lanes,
                       [&](auto begin, auto end) { kernel(problem_, begin, end); });
}

void Solver::run_by_color(Kernel kernel, Workers& workers) const {
    contacts_.for_each_color([&](std::size_t first, std::size_t last) {
        workers.for_ranges(last - first, links_per_job / kernels_->lanes,
                           [&](auto begin, auto end) { kernel(problem_, first + begin, first + end); });
    });
}

}  // namespace tumble::physics

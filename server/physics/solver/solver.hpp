#pragma once

#include <optional>
#include <vector>

#include "tumble/physics/solver/coloring.hpp"
#include "tumble/physics/solver/overlaps.hpp"
#include "tumble/physics/workers.hpp"

namespace tumble::physics {

/// A body as the solver sees it. Angular parts are in balanced coordinates.
struct SolverBody {
    Mobility mobility;
    Twist velocity;
    Twist acceleration;
};

struct SolveSettings {
    float duration;
    int substeps = 1;
    float bounce_threshold;
    bool bounces;  ///< False if no manifold has an impact with restitution.
};

/// Moves bodies under constraints. It knows nothing of worlds, and keeps only memory from one use to the next.
class Solver {
public:
    /// Stands for every body that does not move.
    static constexpr Index fixed_body = 0;

    void clear();
    /// Returns the first of `count` new bodies, each to be set once.
    Index add_bodies(std::size_t count);
    void set_body(Index index, const SolverBody& body);
    /// `kind` is the constraint's own, which the caller may have nearer at hand.
    void add(Link<Manifold> link, Index kind) { contacts_.add(link, kind, mobility_); }
    void add(Link<Linkage> link, Index kind) { joints_.add(link, kind, mobility_); }

    /// Soft constraints in substeps, each with a pass that pushes and a pass that relaxes.
    void step(const SolveSettings& settings, Workers& workers);
    /// Changes velocities in an instant, so that no gap closes in the duration that follows.
    void impact(const SolveSettings& settings);

    [[nodiscard]] const Mobility& mobility(Index body) const { return mobility_[body]; }
    [[nodiscard]] const Twist& velocity(Index body) const { return velocity_[body]; }
    [[nodiscard]] const Twist& displacement(Index body) const { return displacement_[body]; }
    /// With joints, how a body turned, which the sum of small turns in its displacement only comes near.
    [[nodiscard]] std::optional<Quat> turn(Index body) const {
        return turn_.empty() ? std::nullopt : std::optional(turn_[body]);
    }
    /// A further move out of deep overlap, which leaves no velocity behind.
    [[nodiscard]] const Twist& shove(Index body) const { return overlaps_.shove(body); }

private:
    void set_up(const SolveSettings& settings, Workers& workers);
    void bounce();
    void drop_overflow();
    void run_on_bodies(Kernel kernel) const;
    void run_on_batches(Kernel kernel, std::size_t first, std::size_t last) const;
    void run_unordered(Kernel Stages::* stage) const;
    void run_by_color(Kernel Stages::* stage) const;
    template <class Constraint>
    void run_by_color(const Coloring<Constraint>& coloring, Kernel kernel) const;

    const Kernels* kernels_ = nullptr;
    Workers* workers_ = nullptr;
    Problem problem_{};
    std::vector<Mobility> mobility_;
    std::vector<Twist> velocity_, displacement_, gain_, unbound_;
    std::vector<Quat> turn_;
    Coloring<Manifold> contacts_{Manifold::max_points, true};
    Coloring<Linkage> joints_{joint_form_count, false};
    Overlaps overlaps_;
};

}  // namespace tumble::physics

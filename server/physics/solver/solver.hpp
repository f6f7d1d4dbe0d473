#pragma once

#include <vector>

#include "server/physics/solver/articulations.hpp"
#include "server/physics/solver/coloring.hpp"
#include "server/physics/solver/overlap_solver.hpp"
#include "server/physics/workers.hpp"

namespace tumble::physics {

/// A body as the solver sees it. Angular parts are in inertia-scaled coordinates (see problem.hpp).
struct SolverBody {
    Mobility mobility;
    Twist velocity;
    Twist acceleration;
    InertiaFrame inertia_frame;
};

struct SolveSettings {
    float duration;
    int substeps = 1;
    float bounce_threshold;
    bool bounces;           ///< False if no manifold has an impact with restitution.
    bool flat;              ///< Bodies stay in the XY plane.
    bool carried = false;   ///< Friction follows supports that turn.
    std::size_t lanes = 4;  ///< How many SIMD lanes the constraints can keep busy. It does not affect the result.
    /// The share of one substep's external forces that acts at the end of the solve, and not at its start. It makes
    /// long substeps carry a falling body exactly as far as the usual ones do.
    float delayed_gain = 0;
    /// False if the bodies have nothing but joints that are solved exactly, which need no guess.
    bool warm_starts_joints = true;

    /// Coarse contacts, and the bodies from `first_coarse_body` on, are stepped once in this many substeps. No other
    /// constraint may have one of those bodies.
    int coarse_stride = 1;
    Index first_coarse_body = no_index;
};

/// Constraints that find their own rows in each substep, from the bodies' poses at that time, as wheels do. They need
/// Solver::clear() to have been called with `turning`.
class MovingConstraints {
public:
    /// Runs after the external forces, and before the contacts' and the joints' warm start.
    virtual void warm_start(const Problem& problem, int substep, Workers& workers) = 0;
    /// Runs before their push pass.
    virtual void push(const Problem& problem, int substep, Workers& workers) = 0;
    /// Runs after the bodies have advanced, and before the contacts' and the joints' relax pass.
    virtual void relax(const Problem& problem) = 0;
    virtual void store(const Problem& problem) = 0;

protected:
    ~MovingConstraints() = default;
};

/// Moves bodies under constraints. It knows nothing of worlds, and keeps no state between uses except allocated memory.
class Solver {
public:
    /// Stands for every body that does not move.
    static constexpr Index fixed_body = 0;

    /// With `turning`, rotations are integrated in each substep, not once at the end. Joints and exact contacts need
    /// that. `regions` is how many threads will share the solve. It does not affect the result.
    void clear(bool turning, std::size_t regions = 1);
    /// Returns the first of `count` new bodies, each to be set once.
    Index add_bodies(std::size_t count);
    void set_body(Index index, const SolverBody& body);
    /// `kind` is the manifold's kind(). The caller passes it to save a cache miss.
    void add(Link<Manifold> link, Index kind) { contacts_.add(link, kind, mobility_); }
    /// Like add(), for a contact that needs fewer substeps. See SolveSettings::coarse_stride.
    void add_coarse(Link<Manifold> link, Index kind) { coarse_contacts_.add(link, kind, mobility_); }
    /// Solves the normal impulses of an added manifold exactly, together with the joints and the other exact manifolds.
    /// This costs far more, but makes an impact rigid at any mass ratio.
    void solve_exactly(const Manifold& manifold) { exact_.push_back(&manifold); }
    void add(Link<JointConstraint> link, const JointSummary& summary) { articulations_.add(link, summary); }

    /// Solves exact joints and soft contacts in substeps, each with a push pass and a relax pass.
    void step(const SolveSettings& settings, Workers& workers, MovingConstraints* moving = nullptr);
    /// Solves an instantaneous impact: changes the velocities so that no point penetrates during `settings.duration`.
    void impact(const SolveSettings& settings);

    [[nodiscard]] const Mobility& mobility(Index body) const { return mobility_[body]; }
    [[nodiscard]] const Twist& velocity(Index body) const { return velocity_[body]; }
    [[nodiscard]] const Twist& displacement(Index body) const { return displacement_[body]; }
    /// Valid only with `turning`. Its `frame` is all zeros if the body was stopped after an overflow.
    [[nodiscard]] const InertiaFrame& inertia_frame(Index body) const { return inertia_frames_[body]; }
    /// An extra displacement out of deep overlap, which adds no velocity.
    [[nodiscard]] const Twist& correction(Index body) const { return overlaps_.correction(body); }

private:
    void set_up(const SolveSettings& settings, Workers& workers, bool instant);
    void add_exact_contacts();
    void shift_velocities(float share_of_gain);
    void push_coarse(bool first);
    void relax_coarse();
    template <class Adjust>
    void run_coarse(Kernel kernel, const Adjust& adjust);
    void bounce();
    void drop_overflow();
    void run_on_bodies(Kernel kernel) const { run_on_bodies(kernel, problem_, 0, fine_bodies_); }
    void run_on_bodies(Kernel kernel, const Problem& problem, std::size_t first, std::size_t last) const;
    void run_on_batches(Kernel kernel, const Problem& problem, std::size_t first, std::size_t last) const;
    void run_on_articulations(Kernel kernel, std::size_t first, std::size_t last) const;
    void run_unordered(Kernel Stages::* stage) const;
    void run_in_order(Kernel Stages::* stage) const;
    void run_by_color(Kernel kernel, const Coloring& contacts, const Problem& problem) const;

    const Kernels* kernels_ = nullptr;
    Workers* workers_ = nullptr;
    Problem problem_{};
    std::vector<Mobility> mobility_;
    std::vector<Twist> velocity_, displacement_, gain_, free_velocity_;
    std::vector<InertiaFrame> inertia_frames_;  ///< Empty unless bodies turn in each substep.
    Coloring contacts_;
    std::vector<const Manifold*> exact_;
    Articulations articulations_;
    OverlapSolver overlaps_;

    const Kernels* coarse_kernels_ = nullptr;
    Coloring coarse_contacts_;
    Problem coarse_problem_{};
    float coarse_share_ = 1;       ///< A substep's length over a coarse one's.
    std::size_t fine_bodies_ = 0;  ///< How many bodies move in every substep.
    /// For those bodies: their velocities before a coarse pass, and what the last coarse push added.
    std::vector<Twist> before_coarse_, coarse_push_;
};

}  // namespace tumble::physics

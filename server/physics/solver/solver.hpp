#pragma once

#include <vector>

#include "server/physics/solver/articulations.hpp"
#include "server/physics/solver/coloring.hpp"
#include "server/physics/solver/overlaps.hpp"
#include "server/physics/workers.hpp"

namespace tumble::physics {

/// A body as the solver sees it. Angular parts are in balanced coordinates.
struct SolverBody {
    Mobility mobility;
    Twist velocity;
    Twist acceleration;
    Rotor rotor;
};

struct SolveSettings {
    float duration;
    int substeps = 1;
    float bounce_threshold;
    bool bounces;          ///< False if no manifold has an impact with restitution.
    bool flat;             ///< Bodies stay in the XY plane.
    bool carried = false;  ///< Friction follows supports that turn.
};

/// Moves bodies under constraints. It knows nothing of worlds, and keeps only memory from one use to the next.
class Solver {
public:
    /// Stands for every body that does not move.
    static constexpr Index fixed_body = 0;

    /// With `turning`, bodies turn in each substep, and not once at the end. Joints and exact contacts need that.
    void clear(bool turning);
    /// Returns the first of `count` new bodies, each to be set once.
    Index add_bodies(std::size_t count);
    void set_body(Index index, const SolverBody& body);
    /// `kind` is the manifold's own, which the caller may have nearer at hand.
    void add(Link<Manifold> link, Index kind) { contacts_.add(link, kind, mobility_); }
    /// Has the normal impulses of a manifold that was added solved exactly, together with the joints and the other such
    /// manifolds. That costs far more, and takes an impact rigidly at any ratio of masses.
    void solve_exactly(const Manifold& manifold) { exact_.push_back(&manifold); }
    void add(Link<Linkage> link) { articulations_.add(link); }

    /// Exact joints and soft contacts in substeps, each with a pass that pushes and a pass that relaxes.
    void step(const SolveSettings& settings, Workers& workers);
    /// Changes velocities in an instant, so that no gap closes in the duration that follows.
    void impact(const SolveSettings& settings);

    [[nodiscard]] const Mobility& mobility(Index body) const { return mobility_[body]; }
    [[nodiscard]] const Twist& velocity(Index body) const { return velocity_[body]; }
    [[nodiscard]] const Twist& displacement(Index body) const { return displacement_[body]; }
    /// Only if bodies turn in each substep. Its frame is all zeros if the body was stopped where it was.
    [[nodiscard]] const Rotor& rotor(Index body) const { return rotors_[body]; }
    /// A further move out of deep overlap, which leaves no velocity behind.
    [[nodiscard]] const Twist& shove(Index body) const { return overlaps_.shove(body); }

private:
    void set_up(const SolveSettings& settings, Workers& workers, bool instant);
    void add_exact_contacts();
    void bounce();
    void drop_overflow();
    void run_on_bodies(Kernel kernel) const;
    void run_on_batches(Kernel kernel, std::size_t first, std::size_t last) const;
    void run_on_articulations(Kernel kernel, std::size_t first, std::size_t last) const;
    void run_unordered(Kernel Stages::* stage) const;
    void run_in_order(Kernel Stages::* stage) const;
    void run_by_color(Kernel kernel) const;

    const Kernels* kernels_ = nullptr;
    Workers* workers_ = nullptr;
    Problem problem_{};
    std::vector<Mobility> mobility_;
    std::vector<Twist> velocity_, displacement_, gain_, unbound_;
    std::vector<Rotor> rotors_;  ///< Empty unless bodies turn in each substep.
    Coloring contacts_;
    std::vector<const Manifold*> exact_;
    Articulations articulations_;
    Overlaps overlaps_;
};

}  // namespace tumble::physics

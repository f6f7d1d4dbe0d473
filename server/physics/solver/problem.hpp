#pragma once

#include <cstddef>
#include <span>

#include "server/physics/math/rotation.hpp"
#include "server/physics/solver/joint_constraint.hpp"
#include "server/physics/solver/manifold.hpp"
#include "server/physics/solver/plan.hpp"

// The data that the solver passes to its SIMD kernels.
//
// Angular quantities are in each body's inertia-scaled coordinates. With S the symmetric square root of the inverse
// inertia, a spin w is stored as w' where w = S w', and an angular Jacobian j as S j. One vector then serves both to
// read a speed and to apply an impulse, which halves the size of a contact. It also makes w'.w' twice the rotational
// energy, however far the body has rotated since its Jacobians were computed.
namespace tumble::physics {

/// A velocity or a displacement, as two groups of four floats.
struct alignas(32) Twist {
    Vec3 linear;
    float unused_a = 0;
    Vec3 angular;
    float unused_b = 0;
};

/// A body's inverse mass and the columns of S. For a static or kinematic body, S is the identity and `movable` is 0
/// instead of 1.
struct alignas(16) Mobility {
    Vec3 x{1, 0, 0};
    float inverse_mass = 0;
    Vec3 y{0, 1, 0};
    float movable = 0;
    Vec3 z{0, 0, 1};
    float position_locks = 0;  ///< The sum of 1, 2 and 4 for each of X, Y and Z along which it cannot move.

    [[nodiscard]] Mat3 matrix() const { return {x, y, z}; }
    /// Without the components along which the body cannot move.
    [[nodiscard]] Vec3 free_part(Vec3 v) const { return without_axes(v, static_cast<unsigned>(position_locks)); }
    /// The change of velocity that an impulse gives.
    [[nodiscard]] Vec3 velocity_from(Vec3 impulse) const { return free_part(impulse) * inverse_mass; }
};

/// A body's principal axes, which turn with it in each substep. Its middle moment of inertia is about Y.
struct alignas(16) InertiaFrame {
    Quat frame;
    Vec3 sqrt_inverse_inertia{1, 1, 1};  ///< S along each axis.
    float unused = 0;
};

/// A contact as a stiff, heavily damped spring, stated by its effect in one substep (Catto, "Solver2D", 2024).
struct Softness {
    float bias_rate = 0;
    float mass_scale = 1;
    float impulse_scale = 0;
};

/// `frequency` is angular, rad/s.
constexpr Softness soften(float frequency, float damping_ratio, float substep) {
    const float damping = 2 * damping_ratio + substep * frequency;
    const float stiffness = substep * frequency * damping;
    return {frequency / damping, stiffness / (1 + stiffness), 1 / (1 + stiffness)};
}

/// The highest speed at which overlap is pushed out, m/s.
constexpr float max_push_speed = 3;

template <class Constraint>
struct Link {
    Index a, b;  ///< The solver's own body indices.
    Constraint* constraint;
};

/// Contacts that share no movable body, one for each SIMD lane at most.
struct Batch {
    Index first_link;
    Index link_count;
    Index first_row;
    Index kind;  ///< The Manifold::kind() of its largest manifold.
};

struct ContactBatches {
    const Link<Manifold>* links;
    const Batch* batches;
    std::byte* heads;  ///< In the kernels' own layout: one for each batch.
    std::byte* rows;   ///< In the kernels' own layout: one for each point.
};

struct ContactPlace {
    Index batch = 0, lane = 0;
};

/// A joint, or else a manifold.
struct ArticulationLink {
    Index a, b;
    JointConstraint* joint = nullptr;
    Manifold* manifold = nullptr;
    ContactPlace place;
};

/// One articulation's links and bodies, in the order of its plan.
struct ArticulationLane {
    const ArticulationLink* links;
    const Index* bodies;
};

/// Articulations with the same plan, one for each SIMD lane at most.
struct ArticulationBatch {
    const Plan* plan;
    Index first_lane, lane_count;
    std::size_t first_byte;
    bool is_strand;  ///< Its articulations share bodies with those of other layers.
    bool needs_doubles;
};

struct ArticulationBatches {
    const ArticulationLane* lanes;
    const ArticulationBatch* batches;
    std::byte* memory;  ///< In the kernels' own layout.
};

struct Problem {
    const Mobility* mobility;
    Twist* velocity;  ///< Spare entries follow the bodies, and absorb the writes to immovable bodies.
    Twist* displacement;
    InertiaFrame* inertia_frames;  ///< Only if bodies turn in each substep.
    Twist* gain;                   ///< The velocity that external forces add in one substep.
    Twist* free_velocity;          ///< The velocity in this substep before any constraint acted.
    Index body_count;

    ContactBatches contacts;
    ArticulationBatches articulations;

    float substep;
    Softness softness;
    float bounce_threshold;
    bool bounces;  ///< Some manifold has an impact with restitution.
    bool flat;     ///< Bodies stay in the XY plane.
    bool carried;  ///< Friction follows supports that turn.
    bool instant;  ///< The solve is for an impact, which takes no time.
    bool is_last_substep = true;
};

/// A kernel processes a range of batches or of bodies.
using Kernel = void (*)(const Problem&, std::size_t begin, std::size_t end);

/// The kernels that exist for both contacts and articulations.
struct Stages {
    Kernel prepare;
    Kernel warm_start;
    Kernel push;    ///< Solves for velocities that push errors out.
    Kernel relax;   ///< Measures the errors anew and takes out the speed that pushing added.
    Kernel settle;  ///< Solves rigidly, for an impact.
    Kernel store;
    Kernel bounce;
};

/// Every lane width gives the same bits: lanes never mix, and only exactly rounded operations are used.
struct Kernels {
    std::size_t lanes;
    std::size_t contact_head_bytes, contact_row_bytes;
    std::size_t (*articulation_bytes)(const Plan&);
    Stages contacts, articulations;

    Kernel measure_separations;
    Kernel relax_early;  ///< For articulations with exact contacts.
    Kernel begin_bounce;
    Kernel end_bounce;

    Kernel accelerate;
    Kernel advance;
    Kernel advance_inertia_frames;
};

/// For the widest lanes that this processor has.
const Kernels& best_kernels();
/// The narrowest that have at least this many lanes, if there are any. Idle lanes cost as much as busy ones.
const Kernels& kernels_for(std::size_t lanes);

}  // namespace tumble::physics

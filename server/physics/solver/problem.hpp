#pragma once

#include <cstddef>
#include <span>

#include "tumble/physics/math/rotation.hpp"
#include "tumble/physics/solver/linkage.hpp"
#include "tumble/physics/solver/manifold.hpp"

// What the solver hands its SIMD kernels.
//
// Angular quantities are kept in each body's balanced coordinates. With the inverse inertia written as S^T S, a spin w
// is stored as w' where w = S^T w', and a lever j as S j. Then one vector serves both to read a speed and to apply an
// impulse, which halves the size of a constraint.
namespace tumble::physics {

/// A velocity or a displacement, as two groups of four floats.
struct alignas(32) Twist {
    Vec3 linear;
    float unused_a = 0;
    Vec3 angular;
    float unused_b = 0;
};

/// The columns of S. For a body that nothing can push, S is the identity and `yields` is 0.
struct alignas(16) Mobility {
    Vec3 x{1, 0, 0};
    float inverse_mass = 0;
    Vec3 y{0, 1, 0};
    float yields = 0;
    Vec3 z{0, 0, 1};
    float unused = 0;

    [[nodiscard]] Mat3 matrix() const { return {x, y, z}; }
};

/// A constraint as a stiff, heavily damped spring, stated by its effect in one substep (Catto, "Solver2D", 2024).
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

/// The fastest that overlap is pushed out, m/s.
constexpr float max_push_speed = 3;

template <class Constraint>
struct Link {
    Index a, b;  ///< The solver's own body indices.
    Constraint* constraint;
};

/// Links that share no movable body, one for each SIMD lane at most.
struct Batch {
    Index first_link;
    Index link_count;
    Index first_row;
    Index kind;  ///< A joint's form, or how many points the largest manifold lacks.
};

template <class Constraint>
struct Batches {
    const Link<Constraint>* links;
    const Batch* batches;
    std::byte* heads;  ///< In the kernels' own layout: one for each batch.
    std::byte* rows;   ///< Likewise, as many as its kind has.
};

struct Problem {
    const Mobility* mobility;
    Twist* velocity;  ///< After the bodies come spare ones, which take what is written to immovable bodies.
    Twist* displacement;
    Quat* turn;      ///< Only if there are joints.
    Twist* gain;     ///< What outside forces add in a substep.
    Twist* unbound;  ///< The velocity in this substep before any constraint acted.
    Index body_count;

    Batches<Manifold> contacts;
    Batches<Linkage> joints;

    float duration;
    float substep;
    Softness contact_softness, joint_softness;
    float bounce_threshold;
};

/// Each takes a range of batches, or of bodies.
using Kernel = void (*)(const Problem&, std::size_t begin, std::size_t end);

/// What is done to both contacts and joints.
struct Stages {
    Kernel prepare;
    Kernel warm_start;
    Kernel push;   ///< Solves with springs that push errors out.
    Kernel relax;  ///< Measures the errors anew and takes out the speed that the springs added.
    Kernel store;
    Kernel bounce;
};

/// The memory that kernels need, in bytes.
struct Layout {
    std::size_t head_size, row_size;
    std::array<Index, joint_form_count> rows;  ///< By kind.
};

/// Every lane width gives the same bits: lanes never mix, and only exactly rounded operations are used.
struct Kernels {
    std::size_t lanes;
    Layout contact_layout, joint_layout;
    Stages contacts, joints;

    Kernel settle;  ///< Solves contacts rigidly, for an impact.
    Kernel begin_bounce;
    Kernel end_bounce;

    Kernel accelerate;
    Kernel advance;
    Kernel advance_turns;
};

/// For the widest lanes that this processor has.
const Kernels& best_kernels();

}  // namespace tumble::physics

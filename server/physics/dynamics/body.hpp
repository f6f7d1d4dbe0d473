#pragma once

#include <array>
#include <cstdint>
#include <tuple>

#include "server/physics/body_def.hpp"
#include "server/physics/math/bounds.hpp"
#include "server/physics/support/pool.hpp"

namespace tumble::physics {

/// A contact with a static or kinematic body that bore this body's load in the last step.
struct Support {
    Index body = no_index;
    Vec3 normal;  ///< Toward the supported body.
    float separation = 0;
    float load = 0;

    /// What the cache holds.
    static auto numbers(auto& v) { return std::tie(v.body, v.normal, v.separation, v.load); }
};

/// Each kind of body has its own tree, so that a search skips the kinds it has no use for.
enum class Tree : std::uint8_t { Static, Kinematic, Dynamic, Trigger };

struct Body {
    // The members that queries read come first, to share a cache line.
    DVec3 center;  ///< The centre of mass.
    Quat rotation;
    std::uint32_t generation = 0;
    std::uint32_t layer = 0;
    std::uint32_t mask = 0;
    std::uint32_t group = 0;
    Motion motion = Motion::Static;
    bool alive = false;
    bool trigger = false;
    bool bullet = false;

    DVec3 velocity;
    Vec3 spin;

    float mass = 0;             ///< 0 unless dynamic.
    Vec3 sqrt_inverse_inertia;  ///< 1 / sqrt(moment of inertia) about each principal axis, or 0 if that axis is locked.
    Vec3 force;                 ///< Summed for the current step.
    Vec3 torque;

    float friction = 0;
    float restitution = 0;
    float linear_damping = 0;
    float angular_damping = 0;
    float gravity_scale = 1;

    /// Its inertia depends on its rotation. If false, `sqrt_inverse_inertia` is in the world's axes.
    bool anisotropic = false;
    bool flying = false;             ///< No constraint acted on it in the last step.
    bool leans = false;              ///< It pressed on another dynamic body in the last step.
    bool enabled = true;             ///< A disabled body is in no tree, has no contacts, and is never awake.
    bool changed = false;            ///< It is in the world's list of changed bodies.
    std::uint8_t substep_level = 0;  ///< How many times its island's substeps were doubled in the last step.

    std::uint8_t position_locks = 0, rotation_locks = 0;  ///< A bit for each of the world's axes.
    /// It has rolling resistance, a surface velocity, a one-way side or materials. See surfaces.hpp.
    bool special_surface = false;
    bool afloat = false;   ///< Water acted on it in its last step.
    bool wheeled = false;  ///< It has an entry in the world's vehicles.

    float still_time = 0;  ///< How long it has been slow enough to sleep, s.
    std::uint64_t birth = 0;
    /// The tick of the first state after its last teleport, or 0. Only History reads it.
    std::uint64_t teleported = 0;
    Index first_edge = no_index;  ///< The head of its linked list of contacts.
    Index first_joint = no_index;
    std::array<Support, 2> supports;

    Bounds box;         ///< Its enlarged bounding box in the broad phase.
    Bounds paired_box;  ///< `box` as it was when pairs were last found.

    float rolling_resistance = 0;
    Vec3 surface_velocity;  ///< In its own axes.
    Vec3 one_way;           ///< In its own axes. Zero unless the body is solid from only that side.

    /// What the cache holds.
    static auto numbers(auto& v) {
        return std::tie(v.sqrt_inverse_inertia, v.force, v.torque, v.flying, v.leans, v.afloat, v.substep_level,
                        v.still_time, v.supports, v.box, v.paired_box);
    }

    [[nodiscard]] bool is_dynamic() const { return motion == Motion::Dynamic; }
    [[nodiscard]] bool can_move() const { return enabled && motion != Motion::Static; }

    [[nodiscard]] Tree tree() const {
        if (trigger) return Tree::Trigger;
        if (motion == Motion::Static) return Tree::Static;
        return is_dynamic() ? Tree::Dynamic : Tree::Kinematic;
    }
};

/// Whether the layers, masks and groups of two bodies let them collide.
constexpr bool layers_meet(const Body& a, const Body& b) {
    return (a.layer & b.mask) != 0 && (b.layer & a.mask) != 0 && (a.group == 0 || a.group != b.group);
}

/// The per-body data that every contact reads in every step. It is kept apart from Body so that it stays in cache.
struct Activity {
    Vec3 moved;          ///< Its translation in the last step.
    float turned = 0;    ///< How far turning moved its outline in the last step, m.
    Vec3 expected_move;  ///< The translation expected in the next step.
    float turning = 0;   ///< How far rotation is expected to move its outline in the next step, m.

    Index awake_index = no_index;
    bool dynamic = false;  ///< False for a disabled body.
    /// It moved differently from the solver's result, so its manifolds' separations are out of date.
    bool jumped = false;
    bool box_changed = false;  ///< Its box changed since pairs were last found.
    bool in_heap = false;      ///< Its island had more than `heap_size` bodies in the last step.

    /// What the cache holds.
    static auto numbers(auto& v) {
        return std::tie(v.moved, v.turned, v.expected_move, v.turning, v.jumped, v.box_changed, v.in_heap);
    }

    [[nodiscard]] bool awake() const { return awake_index != no_index; }
    [[nodiscard]] bool asleep() const { return dynamic && !awake(); }
};

}  // namespace tumble::physics

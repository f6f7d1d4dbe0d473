#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <vector>

#include "server/physics/broadphase/spatial_index.hpp"
#include "server/physics/character/state.hpp"
#include "server/physics/collide/witness.hpp"
#include "server/physics/dynamics/body.hpp"
#include "server/physics/event.hpp"
#include "server/physics/field.hpp"
#include "server/physics/joints/joint.hpp"
#include "server/physics/shapes/placed_shape.hpp"
#include "server/physics/solver/manifold.hpp"
#include "server/physics/vehicle/state.hpp"
#include "server/physics/world_settings.hpp"

namespace tumble::physics {

class WorkMeter;

/// Two bodies that may collide. A contact exists exactly while their boxes overlap, their layers match and one is
/// dynamic.
struct Contact {
    /// A link in a body's list of contacts. An edge's number is twice its contact's index, plus one for b's side.
    struct Edge {
        Index previous = no_index, next = no_index;
    };

    Index a = no_index;  ///< The older body, or `no_index` once the contact is removed.
    Index b = no_index;
    Index first_manifold = no_index;
    float valid_for = 0;  ///< The manifolds can be reused until the pair has moved this far, m.
    bool stale = true;    ///< Recompute the manifolds in the next step, even if nothing has moved.
    bool listed = false;  ///< It is in the world's list of active contacts.
    bool touching = false;
    bool joined = false;  ///< A joint keeps the two from colliding.
    /// An impact in this step is left to continuous collision, and hidden from the solver.
    bool left_to_sweep = false;
    Witness witness;
    std::array<Edge, 2> edges;

    /// What the cache holds.
    static auto numbers(auto& v) { return std::tie(v.valid_for, v.stale, v.left_to_sweep, v.witness); }
};

constexpr double substep_rate = 360;  // The minimum number of substeps per second.

inline int substeps_in(double duration) {
    return std::max(static_cast<int>(std::ceil(duration * substep_rate - 1e-6)), 1);
}

struct BodyPair {
    Index a, b;
    auto operator<=>(const BodyPair&) const = default;
};

/// A force or a torque that has steps left to act.
struct Push {
    Index body;
    Vec3 force;
    Vec3 torque;
    Vec3 point;  ///< From the centre of mass, in the body's axes.
    std::uint32_t ticks;
};

/// A kinematic body on its way to a pose.
struct Journey {
    Index body;
    DVec3 position;  ///< Of the body's origin.
    Quat rotation;
    std::uint32_t ticks;  ///< The steps that are left.
};

/// The whole state of a world. It consists of arrays and indices, so a plain copy continues bit for bit like the
/// original. Only shapes are shared, and they are immutable.
struct WorldState {
    WorldSettings settings;
    std::uint64_t tick = 0;
    std::uint64_t births = 0;

    // `bodies`, `activity` and `shapes` are indexed by a body's slot.
    std::vector<Body> bodies;
    std::vector<Activity> activity;
    std::vector<ShapeRef> shapes;
    std::vector<Index> free_slots;
    std::vector<Index> awake;  ///< Dynamic bodies that do not sleep, and kinematic ones that move.

    std::array<SpatialIndex, 4> trees;
    std::vector<Index> box_changed;

    Pool<Contact> contacts;
    Pool<Manifold> manifolds;
    std::vector<Index> active_contacts;  ///< Includes every contact that has an awake body or is stale.
    /// Sorted. Pairs that collided in the last step's sweeps and have no Contact.
    std::vector<BodyPair> swept_touches;
    std::vector<BodyPair> in_triggers;  ///< Sorted, the trigger first.

    std::vector<Joint> joints;
    std::vector<Index> free_joints;

    std::vector<CharacterState> characters;  ///< Sorted by slot.
    Vehicles vehicles;
    std::vector<Push> pushes;
    std::vector<Journey> journeys;  ///< Sorted by slot.
    std::vector<Attractor> attractors;
    std::vector<Spring> springs;  ///< Sorted by slot.
    std::vector<Water> waters;
    std::vector<Drag> named_drags;
    double drag = 0;  ///< The sum of the drags that have no name.

    std::vector<Event> events, pending_events;
    std::vector<BodyId> changed, pending_changed;

    WorkMeter* meter = nullptr;  ///< Set only during a step that is metered.

    [[nodiscard]] double tick_length() const { return 1 / settings.tick_rate; }
    [[nodiscard]] int min_substeps() const { return substeps_in(tick_length()); }
    [[nodiscard]] bool flat() const { return settings.dimensions == 2; }
    [[nodiscard]] const Shape& shape(Index slot) const { return *shapes[slot]; }
    [[nodiscard]] BodyId id(Index slot) const { return {slot, bodies[slot].generation}; }
    SpatialIndex& tree(Tree kind) { return trees[static_cast<std::size_t>(kind)]; }
    [[nodiscard]] const SpatialIndex& tree(Tree kind) const { return trees[static_cast<std::size_t>(kind)]; }

    [[nodiscard]] bool contains(BodyId body) const {
        return body.slot < bodies.size() && bodies[body.slot].alive && bodies[body.slot].generation == body.generation;
    }

    [[nodiscard]] bool simulates(BodyId body) const { return contains(body) && bodies[body.slot].enabled; }

    [[nodiscard]] bool contains(JointId joint) const {
        return joint.slot < joints.size() && joints[joint.slot].alive &&
               joints[joint.slot].generation == joint.generation;
    }

    [[nodiscard]] BodyPair by_age(Index a, Index b) const {
        return bodies[a].birth < bodies[b].birth ? BodyPair{a, b} : BodyPair{b, a};
    }

    [[nodiscard]] PlacedShape placed(Index slot, DVec3 origin) const {
        return {shape(slot), bodies[slot].center - origin, bodies[slot].rotation, flat()};
    }

    /// An upper bound on how fast a spin moves the outline of a body with this rotation, m/s.
    [[nodiscard, gnu::always_inline]] float outline_speed(Index slot, const Quat& rotation, const Vec3& spin) const {
        const Shape& own = shape(slot);
        if (own.turn_radius == 0) return 0;
        if (!own.rolls) return length(spin) * own.turn_radius;
        // A lone capsule or cylinder.
        if (own.is_centered_convex())
            return length(cross(spin, rotate(rotation, own.parts[0].axes.y))) * own.turn_radius;
        return own.outline_speed(unrotate(rotation, spin));
    }

    /// The smaller of two bodies. Its centre is the origin of the pair's local frame.
    [[nodiscard]] Index smaller(Index a, Index b) const {
        return shape(a).outer_radius <= shape(b).outer_radius ? a : b;
    }

    void report(EventKind kind, BodyPair pair) { pending_events.push_back({kind, id(pair.a), id(pair.b)}); }

    void mark_changed(Index slot) {
        if (!bodies[slot].changed) pending_changed.push_back(id(slot));
        bodies[slot].changed = true;
    }
};

}  // namespace tumble::physics

#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "server/physics/character.hpp"
#include "server/physics/collide/triangle_planes.hpp"
#include "server/physics/shapes/convex.hpp"
#include "server/physics/support/pool.hpp"

// Positions here are relative to the character's centre at the start of the step.
namespace tumble::physics {

struct Body;

/// A piece of a body near a character, where it will be when the step ends.
struct Obstacle {
    Convex piece;
    Bounds bounds;
    TrianglePlanes planes;  ///< If it is a triangle.
    Index body = no_index;
    Vec3 shift;           ///< How far it moves in the step, where the character is.
    bool moving = false;  ///< It moves during the step.
    bool dynamic = false;
    bool firm = true;       ///< The character gives way to it, from whichever side it comes.
    bool loose = false;     ///< The character pushes it aside and does not climb it.
    bool debris = false;    ///< It is too small and light to carry or lift the character.
    bool bears = true;      ///< It can be stood on, which debris in the air cannot.
    bool pushable = false;  ///< It is a pushable character.
    /// For a one-way body: the body, and the deepest overlap at which it is still solid, m.
    const Body* one_way = nullptr;
    float solid_depth = 0;
};

/// Which obstacles a cast ignores.
struct CastFilter {
    Index body = no_index;
    Index all_but = no_index;
    bool moving = false;
    bool movable = false;    ///< Ignore dynamic bodies and pushable characters, except as floors.
    bool embedding = false;  ///< Ignore everything that the capsule starts inside, except ceilings.
};

struct ObstacleHit {
    const Obstacle* obstacle;
    Vec3 point;
    Vec3 normal;   ///< Toward the character.
    float amount;  ///< For a cast, the fraction that was free. For a contact, the separation.
};

/// Something to stand on.
struct GroundContact {
    Index body;
    Vec3 point;
    Vec3 normal;  ///< The surface's own normal, even if the capsule rests only on its edge.
};

/// A character's collision queries against the obstacles around it.
class CharacterQueries {
public:
    /// A character keeps this far from everything, m. It is near enough to count as touching.
    static constexpr float skin = 0.0006F;

    /// How far to the side of the capsule the queries look, m.
    static float look_distance(float radius, float step_height) { return std::max(radius, 1.3F * step_height) + 0.01F; }

    CharacterQueries(const Convex& capsule, const Character& settings, Vec3 up, bool flat,
                     std::span<const Obstacle> obstacles);

    [[nodiscard]] Vec3 up() const { return up_; }
    [[nodiscard]] bool pushable() const { return pushable_; }
    [[nodiscard]] float radius() const { return capsule_.radius; }
    [[nodiscard]] float step_height() const { return step_height_; }
    /// The cosine of the steepest walkable slope.
    [[nodiscard]] float min_up_cosine() const { return min_up_cosine_; }
    [[nodiscard]] Vec3 level(Vec3 v) const { return v - up_ * dot(v, up_); }

    /// The first thing in the way of a move. What the capsule already overlaps only stops it from going deeper.
    [[nodiscard]] std::optional<ObstacleHit> cast(Vec3 at, Vec3 move, CastFilter filter = {}) const;
    /// The first moving obstacle that the capsule meets if it goes straight to `at` while they make their moves.
    [[nodiscard]] std::optional<ObstacleHit> first_moving_obstacle(Vec3 at, Index ignored) const;
    [[nodiscard]] bool has_moving_obstacles() const { return std::ranges::any_of(obstacles_, &Obstacle::moving); }
    /// How far the capsule must rise to be out of a floor that its axis passes through, or 0.
    [[nodiscard]] float depth_in_floor(Vec3 at) const;
    /// The deepest overlap that the character must move out of. Dynamic bodies that do not carry it are left out, since
    /// the solver pushes those away.
    [[nodiscard]] std::optional<ObstacleHit> deepest_overlap(Vec3 at) const;

    /// The best ground that the capsule touches. If `base` is given, the ground must be at most one step above it.
    [[nodiscard]] std::optional<GroundContact> ground_contact(Vec3 at, const std::optional<GroundContact>& base) const;
    [[nodiscard]] std::optional<GroundContact> ground_contact_on(const ObstacleHit& contact, Vec3 at,
                                                                 const std::optional<GroundContact>& base) const;

private:
    [[nodiscard]] Convex capsule_at(Vec3 at) const;
    [[nodiscard]] Vec3 in_plane(Vec3 normal) const;
    [[nodiscard]] bool is_walkable(Vec3 normal) const { return dot(normal, up_) >= min_up_cosine_; }
    [[nodiscard]] bool is_too_high(Vec3 point, const std::optional<GroundContact>& base) const;
    [[nodiscard]] std::optional<GroundContact> surface_behind(const ObstacleHit& contact, float inset) const;
    [[nodiscard]] std::optional<GroundContact> ledge_at(const ObstacleHit& contact, Vec3 at,
                                                        const std::optional<GroundContact>& base) const;
    [[nodiscard]] bool ends_within_a_step(const ObstacleHit& contact, const std::optional<GroundContact>& base) const;
    [[nodiscard]] std::optional<GroundContact> first_surface(Vec3 from, Vec3 move) const;
    [[nodiscard]] std::optional<GroundContact> wedge_between(std::span<const ObstacleHit> contacts) const;
    template <class Visit>
    void for_contacts(Vec3 at, float separation_limit, Visit&& visit) const;

    Convex capsule_;  ///< Inflated by `skin`.
    Vec3 up_;
    float step_height_;
    float min_up_cosine_;
    bool flat_;
    bool pushable_;
    std::span<const Obstacle> obstacles_;
};

}  // namespace tumble::physics

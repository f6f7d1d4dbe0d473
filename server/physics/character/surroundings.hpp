#pragma once

#include <optional>
#include <span>

#include "tumble/physics/character.hpp"
#include "tumble/physics/shapes/convex.hpp"
#include "tumble/physics/support/pool.hpp"

// Places here are relative to where the character's centre was when the step began.
namespace tumble::physics {

/// A piece of a body near a character, where it will be when the step ends.
struct Obstacle {
    Convex piece;
    Bounds bounds;
    Index body;
    bool dynamic;
    bool loose;  ///< Lighter than the character, which pushes it aside and does not climb it.
};

struct Meeting {
    const Obstacle* obstacle;
    Vec3 point;
    Vec3 normal;   ///< Toward the character.
    float amount;  ///< The fraction of a cast that was free, or the gap of a touch.
};

/// Something to stand on.
struct Footing {
    Index body;
    Vec3 point;
    Vec3 normal;  ///< Of the surface there, even if the capsule only rests on its edge.
};

/// The questions that a character asks of what is around it.
class Surroundings {
public:
    /// A character keeps this far from everything, m. It is near enough to count as a touch.
    static constexpr float skin = 0.0006F;

    Surroundings(const Convex& capsule, const Character& settings, Vec3 up, bool flat,
                 std::span<const Obstacle> obstacles);

    [[nodiscard]] Vec3 up() const { return up_; }
    [[nodiscard]] float radius() const { return capsule_.radius; }
    [[nodiscard]] float step_height() const { return step_height_; }
    /// The upward part of the normal of the steepest ground.
    [[nodiscard]] float least_upness() const { return least_upness_; }
    [[nodiscard]] Vec3 level(Vec3 v) const { return v - up_ * dot(v, up_); }

    /// The first thing in the way of a move. What the capsule already overlaps only stops it from going deeper.
    [[nodiscard]] std::optional<Meeting> cast(Vec3 at, Vec3 move, Index ignored = no_index) const;
    /// Leaves out dynamic bodies, which the solver pushes off the character.
    [[nodiscard]] std::optional<Meeting> deepest_overlap(Vec3 at) const;

    /// The best footing that the capsule touches. Coming from `base`, it must be no more than a step higher.
    [[nodiscard]] std::optional<Footing> footing(Vec3 at, const std::optional<Footing>& base) const;
    [[nodiscard]] std::optional<Footing> footing_on(const Meeting& touch, Vec3 at,
                                                    const std::optional<Footing>& base) const;

private:
    [[nodiscard]] Convex capsule_at(Vec3 at) const;
    [[nodiscard]] Vec3 in_plane(Vec3 normal) const;
    [[nodiscard]] bool is_walkable(Vec3 normal) const { return dot(normal, up_) >= least_upness_; }
    [[nodiscard]] bool is_too_high(Vec3 point, const std::optional<Footing>& base) const;
    [[nodiscard]] std::optional<Footing> surface_behind(const Meeting& touch, float inset) const;
    [[nodiscard]] std::optional<Footing> ledge_at(const Meeting& touch, Vec3 at,
                                                  const std::optional<Footing>& base) const;
    [[nodiscard]] std::optional<Footing> wedge_between(std::span<const Meeting> touches) const;
    template <class Visit>
    void for_touches(Vec3 at, Visit&& visit) const;

    Convex capsule_;  ///< With its skin.
    Vec3 up_;
    float step_height_;
    float least_upness_;
    bool flat_;
    std::span<const Obstacle> obstacles_;
};

}  // namespace tumble::physics

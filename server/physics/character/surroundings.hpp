#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "server/physics/character.hpp"
#include "server/physics/shapes/convex.hpp"
#include "server/physics/support/pool.hpp"

// Places here are relative to where the character's centre was when the step began.
namespace tumble::physics {

/// A piece of a body near a character, where it will be when the step ends.
struct Obstacle {
    Convex piece;
    Bounds bounds;
    Index body = no_index;
    Vec3 shift;           ///< How far it moves in the step, where the character is.
    bool moving = false;  ///< It is not where it was when the step began.
    bool dynamic = false;
    bool firm = true;     ///< The character gives way to it, from whichever side it comes.
    bool loose = false;   ///< The character pushes it aside and does not climb it.
    bool debris = false;  ///< It is too small and light to carry or lift the character.
    bool bears = true;    ///< It can be stood on, which debris in the air cannot.
};

/// What a cast passes through.
struct Ignored {
    Index body = no_index;
    Index all_but = no_index;
    bool moving = false;
    bool embedding = false;  ///< All that the capsule starts in, but for ceilings.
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

    /// How far to the side of the capsule its questions look, m.
    static float look_distance(float radius, float step_height) { return std::max(radius, 1.3F * step_height) + 0.01F; }

    Surroundings(const Convex& capsule, const Character& settings, Vec3 up, bool flat,
                 std::span<const Obstacle> obstacles);

    [[nodiscard]] Vec3 up() const { return up_; }
    [[nodiscard]] float radius() const { return capsule_.radius; }
    [[nodiscard]] float step_height() const { return step_height_; }
    /// The upward part of the normal of the steepest ground.
    [[nodiscard]] float least_upness() const { return least_upness_; }
    [[nodiscard]] Vec3 level(Vec3 v) const { return v - up_ * dot(v, up_); }

    /// The first thing in the way of a move. What the capsule already overlaps only stops it from going deeper.
    [[nodiscard]] std::optional<Meeting> cast(Vec3 at, Vec3 move, Ignored ignored = {}) const;
    /// The first moving obstacle that the capsule meets if it goes straight to `at` while they make their moves.
    [[nodiscard]] std::optional<Meeting> first_mover(Vec3 at, Index ignored) const;
    [[nodiscard]] bool has_movers() const { return std::ranges::any_of(obstacles_, &Obstacle::moving); }
    /// How far the capsule must rise to be out of a floor that its axis passes through, or 0.
    [[nodiscard]] float depth_in_floor(Vec3 at) const;
    /// Leaves out the dynamic bodies that do not carry the character, since the solver pushes those off it.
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
    [[nodiscard]] bool ends_within_a_step(const Meeting& touch, const std::optional<Footing>& base) const;
    [[nodiscard]] std::optional<Footing> first_surface(Vec3 from, Vec3 move) const;
    [[nodiscard]] std::optional<Footing> wedge_between(std::span<const Meeting> touches) const;
    template <class Visit>
    void for_touches(Vec3 at, float gap_limit, Visit&& visit) const;

    Convex capsule_;  ///< With its skin.
    Vec3 up_;
    float step_height_;
    float least_upness_;
    bool flat_;
    std::span<const Obstacle> obstacles_;
};

}  // namespace tumble::physics

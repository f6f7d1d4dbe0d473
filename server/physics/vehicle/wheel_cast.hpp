#pragma once

#include <array>

#include "server/physics/shapes/placed_shape.hpp"

// Casts a wheel, which is a cylinder, down its suspension. The axle is at right angles to the cast, so against a flat
// face this is a circle against the part of the face that lies within the wheel's width, and has a closed form.
namespace tumble::physics {

/// A surface whose normal has less than this along the suspension is a wall, and wheels ignore it.
constexpr float min_ground_cosine = 0.3F;

/// From this sine of camber on, a wheel stands on its rim. Below it the tread counts as crowned, so that the point of
/// contact moves smoothly from one side to the other.
constexpr float rim_camber = 0.2F;

/// How far the point of contact is from the middle of the tread, in half widths. `camber` is a sine.
inline float tread_offset(float camber) { return std::clamp(camber * (1 / rim_camber), -1.0F, 1.0F); }

/// How much lower than the middle of the tread that point is, in half widths.
inline float tread_drop(float camber) {
    const float offset = tread_offset(camber);
    return offset * (camber - offset * (rim_camber / 2));
}

/// A wheel with its spring at full length.
struct WheelPose {
    Vec3 center;
    Vec3 forward, up, side;
    float radius = 0, half_width = 0;
    float ceiling = 0;  ///< It ignores what it would touch higher than this above `center`, m.

    /// Encloses everything that the wheel can stand on.
    [[nodiscard]] Bounds bounds() const {
        return bounds_around(center + up * ((ceiling - radius) / 2),
                             turned_half_size({forward, up, side}, {radius, (ceiling + radius) / 2, half_width}));
    }

    /// How far the wheel reaches from its centre against a unit normal.
    [[nodiscard]] float extent(Vec3 normal) const {
        const float sideways = dot(normal, side);
        return radius * std::sqrt(std::max(1 - sideways * sideways, 0.0F)) + half_width * tread_drop(sideways);
    }
};

/// A triangle of the ground.
struct Facet {
    std::array<Vec3, 3> corners;
    Vec3 normal;   ///< Toward the wheel.
    float offset;  ///< Of its plane from the origin, along the normal.

    /// Whether the line through a point along `direction` passes through it.
    [[nodiscard]] bool is_under(Vec3 point, Vec3 direction) const {
        const Vec3 a = corners[0] - point, b = corners[1] - point, c = corners[2] - point;
        const Vec3 beside_a = cross(direction, a);
        const float ab = dot(beside_a, b), ca = -dot(beside_a, c), bc = dot(cross(direction, b), c);
        return std::min({ab, bc, ca}) >= 0 || std::max({ab, bc, ca}) <= 0;
    }
};

struct WheelHit {
    float travel = 0;  ///< How far the spring must be compressed. It is negative if the wheel is clear of the ground.
    Vec3 normal;       ///< Points out of the ground.
    bool on_face = false;  ///< The ground is flat there, and no edge or curve.
};

/// Each replaces `highest` if the wheel meets the ground at a greater travel, and then returns true.
bool cast_wheel(const WheelPose& wheel, const Facet& facet, WheelHit& highest);
bool cast_wheel(const WheelPose& wheel, const Convex& round, WheelHit& highest);

/// Receives the pieces of ground that a wheel may meet.
class GroundVisitor {
public:
    virtual void visit(const Facet& facet) = 0;
    /// A sphere, a capsule or a cylinder.
    virtual void visit(const Convex& round) = 0;

protected:
    ~GroundVisitor() = default;
};

/// Visits the pieces of a shape that are in a region and may face `up`, until the budget is spent.
void visit_ground(const PlacedShape& shape, const Bounds& region, Vec3 up, const WorkBudget& budget,
                  GroundVisitor& visitor);

}  // namespace tumble::physics

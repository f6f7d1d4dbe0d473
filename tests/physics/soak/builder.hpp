#pragma once

#include <cstdint>

#include "tests/physics/rng.hpp"
#include "tests/physics/soak/scene.hpp"

namespace tumble::physics::soak {

/// Makes the random parts that the families of scenes share. In a 2D scene they all stay in the XY plane. C++ does not
/// fix the order in which arguments and operands are evaluated, so a call or an operator may have only one that draws a
/// random number. Otherwise a seed would give a different scene with another compiler.
class Builder {
public:
    /// Draws the tick rate, the dimensions, the scale of the bodies and the ratio of their masses.
    explicit Builder(std::uint32_t seed);

    Vec3 vector(float size);
    Vec3 direction();
    /// A unit vector that a body can turn about.
    Vec3 axis();
    Quat rotation();
    /// A spin of at most `most` rad/s, and often much less.
    Vec3 spin(float most);
    /// From a tenth of `most` to `most`.
    float up_to(float most);
    float mass();

    /// Any shape that a dynamic body can have. All of it is within 3 x `scale` of its origin.
    Geometry solid(bool may_be_aabb = true);
    Geometry convex_solid(bool may_be_aabb = true);
    /// A dynamic body at rest at the origin, with a random rotation, mass and material.
    Body dynamic_body(Geometry geometry);
    Body scenery(Geometry geometry, DVec3 position = {}, Motion motion = Motion::Static);

    /// Adds the body unless it would overlap another, and tells whether it did.
    bool try_add(const Body& body);
    /// Adds up to `count` moving bodies, with their origins within `spread` of `center` on each axis.
    void scatter(int count, DVec3 center, Vec3 spread, float speed, float most_spin);
    /// Adds a static floor of any kind near y = 0, with four planes around it as walls, `half_width` from the origin.
    /// Hills are at most `half_width` / 8 high.
    void add_ground(float half_width, bool hilly);
    /// Gives every body restitution 1 and no friction, and lets the slowest impacts bounce.
    void make_elastic();
    /// Gives the bodies the friction and the damping that must bring them to rest.
    void make_settle();
    void run_for(double seconds);
    [[nodiscard]] int ticks(double seconds) const;

    Rng rng;
    Scene scene;
    float scale = 1;  ///< The half size of a typical body, m.

private:
    float half_extent(float size);
    Geometry hull(float size);
    Geometry compound();
    Geometry log();
    Geometry floor(float half_width, bool hilly);

    float least_mass_ = 1;
    float mass_decades_ = 0;
};

/// The closed surface of a box.
Mesh box_mesh(Vec3 half_extents);

}  // namespace tumble::physics::soak

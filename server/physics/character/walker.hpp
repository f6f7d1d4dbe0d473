#pragma once

#include "tumble/physics/character/surroundings.hpp"
#include "tumble/physics/support/fixed_vector.hpp"

namespace tumble::physics {

/// A dynamic body that was in the way.
struct Bump {
    Index body;
    Vec3 point;
    Vec3 normal;  ///< Toward the character.
};

/// A character part way through its step. It is a value, so a move can be tried on a copy.
class Walker {
public:
    explicit Walker(const Surroundings& around) : around_(&around) {}

    /// Moves with its ground, as far as other things let it.
    void ride(Vec3 move);
    /// Gets out of what has moved into it, but never through anything else.
    void get_clear();
    /// A level move on the ground: along walls, over slopes and steps, and off the ground if that falls away.
    void walk(Vec3 move);
    /// A move in the air, which may end on the ground.
    void fly(Vec3 move);

    Vec3 at;
    Vec3 drift;  ///< As the character's. What it runs into takes from it.
    std::optional<Footing> ground;
    FixedVector<Bump, 8> bumps;

private:
    template <class Stop>
    void slide(Vec3 move, Index ignored, const Stop& stop_at);
    void slide_level(Vec3 move);
    void stride(Vec3 move);
    void step_over(Vec3 move);
    void come_down(float most);
    void bump(const Meeting& meeting);

    const Surroundings* around_;
};

}  // namespace tumble::physics

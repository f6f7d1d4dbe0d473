#pragma once

#include "server/physics/character/surroundings.hpp"
#include "server/physics/support/fixed_vector.hpp"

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
    Walker(const Surroundings& around, float tick) : around_(&around), tick_(tick) {}

    /// Moves with its ground, as far as the things that stay still let it.
    void ride(Vec3 move);
    /// Is pushed along by the moving things that reach it in this step. Returns whether one came from below.
    bool yield_to_movers(Index ignored);
    /// Gets out of what has moved into it, but never through anything else.
    void get_clear();
    /// A level move on the ground: along walls, over slopes and steps, and off the ground if that falls away.
    void walk(Vec3 move);
    /// A move in the air, which may end on the ground.
    void fly(Vec3 move, Ignored ignored = {});
    /// The same among moving things, which only the `passive` part of the move keeps pace with.
    void fly_among_movers(Vec3 passive, Vec3 walk);
    /// A straight move as far as the first thing in the way that is not a floor.
    void advance(Vec3 move);

    Vec3 at;
    Vec3 drift;  ///< As the character's. What it runs into takes from it.
    std::optional<Footing> ground;
    FixedVector<Bump, 8> bumps;

private:
    template <class Stop>
    void slide(Vec3 move, Ignored ignored, const Stop& stop_at);
    void slide(Vec3 move, Ignored ignored);
    void deflect_drift(const Obstacle& obstacle, Vec3 normal);
    void slide_level(Vec3 move, Ignored ignored = {});
    void stride(Vec3 move);
    void step_over(Vec3 move);
    void come_down(float most);
    void bump(const Meeting& meeting);

    const Surroundings* around_;
    float tick_;
    bool met_climbable_ = false;  ///< Something that might be a step has been in its way.
};

}  // namespace tumble::physics

#pragma once

#include <utility>

#include "server/physics/character/character_mover.hpp"
#include "server/physics/character/character_step.hpp"

namespace tumble::physics {

/// What follows from the things that a character ran into in its move: pushes, events, and lost speed.
class Collisions {
public:
    /// `intent` is its velocity if nothing were in the way. `carrier` supports its ground, or is `no_index`.
    Collisions(WorldState& world, CharacterState& character, CharacterStep& step, Vec3 intent, Index carrier)
        : world_(world),
          character_(character),
          body_(world.bodies[character.body]),
          step_(step),
          tick_(static_cast<float>(world.tick_length())),
          intent_(intent),
          carrier_(carrier) {}

    /// Brings the body up to the character's speed, as far as the push force can. A dynamic carrier takes the reaction,
    /// so a push on the carrier itself does nothing. A pushable character leaves all that to the solver.
    void push(const Bump& bump);
    /// Reports what it met that is not dynamic, for the sake of the speed and the impulse in a begin event.
    void report_touches(const CharacterMover& mover, bool was_grounded);
    /// Takes from its stride and slide what the walls stopped, and gives a pushable character the speed of a kinematic
    /// body that sweeps it. Call it after the pushes.
    void meet_walls(const CharacterMover& mover);

    [[nodiscard]] bool pushes() const { return pushes_; }
    /// `point` is relative to the character's centre.
    [[nodiscard]] float closing_speed(Index slot, Vec3 point, Vec3 direction) const;

private:
    [[nodiscard]] Vec3 arm_of(Index slot, Vec3 point) const;
    [[nodiscard]] float push_force() const;
    void press(Index slot, Vec3 point, Vec3 force);

    WorldState& world_;
    CharacterState& character_;
    const Body& body_;
    CharacterStep& step_;
    float tick_;
    Vec3 intent_;
    Index carrier_;
    bool pushes_ = false;
    FixedVector<std::pair<Index, float>, 8> speed_gains_;  ///< How much faster its push makes each body, m/s.
};

}  // namespace tumble::physics
